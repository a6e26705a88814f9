import { linesOf, type SourceFile } from "../sources.ts";

/**
 * The lines of `after` that are new, or follow another line than they did, in order. This costs far less than a diff,
 * and may name a few lines too many.
 */
export function touchedLines(before: SourceFile, after: SourceFile): number[] {
  const old = linesOf(before);
  const now = linesOf(after);
  let start = 0;
  let tail = 0;
  const shorter = Math.min(old.length, now.length);
  while (start < shorter && old[start] === now[start]) start++;
  while (start + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const pairsOf = (lines: string[]) =>
    lines.slice(start, lines.length - tail + 1).map((line, at) => `${lines[start + at - 1]}\n${line}`);
  const known = Map.groupBy(pairsOf(old), (pair) => pair);
  return pairsOf(now).flatMap((pair, at) => known.get(pair)?.pop() === undefined ? start + at : []);
}
