import { Buffer, isUtf8 } from "node:buffer";
import type { Project } from "../../notes/project.ts";

export function redactText({ plugins }: Project, text: string): Promise<string> {
  return plugins.sequence("redact", text);
}

/** Changes the text in some bytes, and no other byte, whatever their encoding. */
export async function editBytes(bytes: Uint8Array, edit: (text: string) => Promise<string>): Promise<Uint8Array> {
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const text = Buffer.from(bytes).toString(encoding);
  const edited = await edit(text);
  return edited === text ? bytes : Buffer.from(edited, encoding);
}

export function redactBytes(project: Project, bytes: Uint8Array): Promise<Uint8Array> {
  return editBytes(bytes, (text) => redactText(project, text));
}

/** Redacts each string of a JSON value by itself, since JSON's escapes would hide a secret that spans lines. */
export async function redactValue<T>(project: Project, value: T): Promise<T> {
  const strings = new Set<string>();
  const json = JSON.stringify(value, (_, part) => (typeof part === "string" && strings.add(part), part));
  const redacted = new Map<string, string>();
  for (const text of strings) redacted.set(text, await redactText(project, text));
  return JSON.parse(json, (_, part) => typeof part === "string" ? redacted.get(part) : part);
}
