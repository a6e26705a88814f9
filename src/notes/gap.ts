/** Where in a symbol a gap in the tests is. */
import { linesOf, type SourceFile } from "../code/sources.ts";
import type { Range } from "../symbols/types.ts";
import type { Note } from "./freshness/assess.ts";

/** Whether `mutate` made a note, whose receipt then has a change and the tests that let it through. */
export function isGap({ history }: Note): boolean {
  return history.receipt?.tripwire === "not-needed";
}

/** The line of a note's gap, from where the changed code starts. Null where that code is not in `within` any more. */
export function rangeOfGap({ history }: Note, source: SourceFile, within?: Range): Range | null {
  const { code, occurrence = 0, line: below = 0 } = history.receipt?.gap ?? {};
  if (typeof code !== "string" || code.trim() === "") return null;
  const lines = linesOf(source);
  const first = within?.start.line ?? 0;
  const text = lines.slice(first, within && within.end.line + 1).join("\n");
  const pattern = new RegExp(code.trim().split(/\s+/).map((word) => RegExp.escape(word)).join("\\s*"), "g");
  const match = [...text.matchAll(pattern)][occurrence];
  if (!match) return null;
  const before = text.slice(0, match.index).split("\n");
  const line = first + before.length - 1 + below;
  if (typeof lines[line] !== "string") return null;
  const start = below === 0 ? before.at(-1)!.length : Math.max(0, lines[line].search(/\S/));
  const end = below === 0 && !match[0].includes("\n") ? start + match[0].length : lines[line].trimEnd().length;
  return { start: { line, character: start }, end: { line, character: end } };
}
