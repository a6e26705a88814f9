/** Edits to an agent's JSON settings that keep the rest of the file, comments included. */
import { applyEdits, type JSONPath, modify, parse, type ParseError } from "jsonc-parser";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../../errors.ts";
import type { Layout } from "../../../agents/agent.ts";

const OUR_COMMAND = /\bshadow-ls hook\b/;

class JsonFile {
  #text: string;

  constructor(private name: string, private original: string) {
    this.#text = original.trim() === "" ? "{}\n" : original;
    const errors: ParseError[] = [];
    parse(this.#text, errors, { allowTrailingComma: true });
    if (errors.length === 0) return;
    const line = this.#text.slice(0, errors[0].offset).split("\n").length;
    throw new UserError(`${name}:${line} is not valid JSON; correct it, and run this again.`);
  }

  /** Empty where nothing is left in it. */
  get text(): string {
    const isBare = (text: string) => /^\s*\{\s*\}\s*$/.test(text);
    return !isBare(this.#text) ? this.#text : isBare(this.original) ? this.original : "";
  }

  object(path: string[]): Record<string, unknown> {
    const value = path.length === 0 ? parse(this.#text) : this.object(path.slice(0, -1))[path.at(-1)!];
    if (value === undefined) return {};
    if (typeof value !== "object" || value === null || Array.isArray(value)) throw this.#misshapen(path, "an object");
    return value;
  }

  list(path: string[]): unknown[] {
    const value = this.object(path.slice(0, -1))[path.at(-1)!];
    if (value !== undefined && !Array.isArray(value)) throw this.#misshapen(path, "a list");
    return value ?? [];
  }

  /** `undefined` takes the value out. */
  set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }));
  }

  #misshapen(path: string[], shape: string): UserError {
    const what = path.length > 0 ? `"${path.join(".")}"` : "its content";
    return new UserError(`${this.name}: ${what} is not ${shape}; correct it, and run this again.`);
  }
}

export function withHooks(text: string, { hooksFile, hooksHeader = {}, hooks }: Layout, remove: boolean): string {
  const json = new JsonFile(hooksFile, text);
  for (const [key, value] of Object.entries(hooksHeader)) {
    if (!remove && !(key in json.object([]))) json.set([key], value);
  }
  let removedAny = false;
  for (const [event, entry] of Object.entries(hooks)) {
    const path = ["hooks", event];
    if (!remove && json.list(path).some((other) => isDeepStrictEqual(other, entry))) continue;
    const ours = ourHooksIn(json.list(path));
    for (const place of ours.toReversed()) json.set([...path, ...place], undefined);
    if (!remove) json.set([...path, -1], entry);
    else if (ours.length > 0 && json.list(path).length === 0) json.set(path, undefined);
    removedAny ||= remove && ours.length > 0;
  }
  if (removedAny && Object.keys(json.object(["hooks"])).length === 0) {
    for (const key of ["hooks", ...Object.keys(hooksHeader)]) json.set([key], undefined);
  }
  return json.text;
}

/** Where our hooks are in an event's list. A user may have put their own in the same group. */
function ourHooksIn(entries: unknown[]): JSONPath[] {
  const isOurs = (hook: unknown) => OUR_COMMAND.test(JSON.stringify(hook));
  return entries.flatMap((entry, index) => {
    const inner = Object(entry).hooks;
    if (!Array.isArray(inner) || inner.every(isOurs)) return isOurs(entry) ? [[index]] : [];
    return inner.flatMap((hook, at) => isOurs(hook) ? [[index, "hooks", at]] : []);
  });
}

/** An entry of our name that is there already is the user's to adjust, and is kept. */
export function withServer(text: string, { mcpFile, mcpKey = "mcpServers", server }: Layout, remove: boolean): string {
  const json = new JsonFile(mcpFile, text);
  const names = Object.keys(json.object([mcpKey]));
  if (!names.includes("shadow-ls") && !remove) json.set([mcpKey, "shadow-ls"], server);
  if (names.includes("shadow-ls") && remove) {
    json.set(names.length > 1 ? [mcpKey, "shadow-ls"] : [mcpKey], undefined);
  }
  return json.text;
}

export function withValue(text: string, file: string, path: string[], value: unknown): string {
  const json = new JsonFile(file, text);
  // This refuses a parent that is no object.
  json.object(path.slice(0, -1));
  json.set(path, value);
  return json.text;
}
