import type { Node } from "web-tree-sitter";
import { UserError } from "../errors.ts";
import { lazy } from "../lazy.ts";
import { LARGE_SOURCE } from "../limits.ts";
import type { Definition } from "./engine.ts";
import type { NamesRequest } from "./names/mod.ts";
import { plainOutline } from "./plain.ts";
import { grammarOf } from "./registry.ts";
import { runOnThread } from "./thread.ts";
import type { Outline } from "./types.ts";

const engine = () => lazy<typeof import("./engine.ts")>("./engine.ts", import.meta);

/** Whether parsing a text here would keep the process from answering anything else. A Worker has `postMessage`. */
function needsThread(text: string): boolean {
  return text.length > LARGE_SOURCE && !("postMessage" in globalThis);
}

/**
 * A file's symbols and fingerprints. A file with no grammar has no symbols, and a fingerprint of its text.
 * `isVersion` says that other versions of the text are likely to be read too.
 */
export async function outline(
  path: string,
  text: string,
  { fingerprints = true, isVersion = false } = {},
): Promise<Outline> {
  const grammar = grammarOf(path);
  if (grammar && needsThread(text)) {
    return (await runOnThread<Outline[]>({ job: "outlines", files: [{ path, text }], fingerprints }))[0];
  }
  if (!grammar) return plainOutline(text, fingerprints);
  const { outline, outlineOfVersion } = await engine();
  return isVersion && fingerprints ? outlineOfVersion(grammar, text) : outline(grammar, text, { fingerprints });
}

/** Each symbol's tokens as its fingerprint sees them, but a container's with its members. Overloads are joined. */
export async function tokensOf(path: string, text: string): Promise<Map<string, string[]>> {
  const grammar = grammarOf(path);
  if (grammar && needsThread(text)) {
    return new Map(await runOnThread<[string, string[]][]>({ job: "tokens", file: { path, text } }));
  }
  return grammar ? (await engine()).tokensOf(grammar, text) : new Map();
}

export async function namesOf(request: NamesRequest): Promise<unknown[]> {
  if (needsThread(request.text)) return await runOnThread(request);
  return (await lazy<typeof import("./names/mod.ts")>("./names/mod.ts", import.meta)).analyse(request);
}

/** Lends out a file's syntax tree, and deletes it once `use` is done. The file must have a grammar. */
export async function withTree<T>(
  path: string,
  text: string,
  use: (root: Node, definitions: Definition[]) => T,
): Promise<Awaited<T>> {
  const grammar = grammarOf(path);
  if (!grammar) throw new UserError(`${path} is in no language that shadow-ls can parse; choose a source file.`);
  return await (await engine()).withTree(grammar, text, use);
}
