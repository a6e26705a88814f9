/** Symbols as the matcher sees them. */
import { lazy } from "../../lazy.ts";
import { lastPart } from "../../code/renames/words.ts";
import type { SourceFile } from "../../code/sources.ts";
import { type Bag, bagOf } from "./likeness.ts";

/** One name in one version of a file, with all its overloads. */
export interface Piece {
  file: string;
  name: string;
  /** Its name without its parent's. */
  short: string;
  parent: string | null;
  /** A symbol can change its kind within a group, as from function to method, and hardly ever leaves it. */
  group: "code" | "type" | "value";
  readonly bag: Bag;
  /** The line that names it, without the name. */
  signature: string;
  /** Its lines, trimmed. */
  lines: Set<string>;
  /** The last symbol before it that is in both versions of the file. */
  follows: string | null;
  /** It is in both versions of the file. */
  lasts: boolean;
}

const GROUPS: Record<string, Piece["group"]> = {
  function: "code",
  method: "code",
  macro: "code",
  constant: "value",
  variable: "value",
  property: "code",
};
/** Stands for the name of a member's type, so that renaming the type leaves the member as it was. */
const PARENT_NAME = "\u0003";

/** A version's symbols, given the other version of its file. Where it has none of its own, nothing is worked out. */
export async function piecesOf(source: SourceFile, other: SourceFile | null): Promise<Piece[]> {
  const { symbols } = await source.outline();
  const shared = new Set((await other?.outline())?.symbols.map(({ name }) => name));
  if (symbols.every(({ name }) => shared.has(name))) return [];
  const { tokensOf } = await lazy<typeof import("../../symbols/mod.ts")>("../../symbols/mod.ts", import.meta);
  const tokens = await tokensOf(source.file, source.text);
  const lines = source.text.split(/\r\n?|\n/);
  const pieces = new Map<string, Piece>();
  let follows: string | null = null;
  for (const { name, kind, parent, range, nameRange, fingerprint } of symbols) {
    if (pieces.has(name)) continue;
    const owner = parent && lastPart(parent);
    // A plugin's symbols have no tokens, and match only where they are the same.
    const words = tokens.get(name)?.map((token) => token === owner ? PARENT_NAME : token) ?? [fingerprint];
    const heading = lines[nameRange.start.line] ?? "";
    let bag: Bag | undefined;
    pieces.set(name, {
      file: source.file,
      name,
      short: parent !== null && name.startsWith(`${parent}.`) ? name.slice(parent.length + 1) : lastPart(name),
      parent,
      group: GROUPS[kind] ?? "type",
      get bag() {
        return bag ??= bagOf(words);
      },
      signature: (heading.slice(0, nameRange.start.character) + heading.slice(nameRange.end.character)).trim(),
      lines: new Set(lines.slice(range.start.line, range.end.line + 1).map((line) => line.trim())),
      follows,
      lasts: shared.has(name),
    });
    if (shared.has(name)) follows = name;
  }
  return [...pieces.values()];
}
