import { git, gitFields } from "./run.ts";

/** From the first line to the last, counted from 1. Where lines were only deleted, the last comes before the first. */
export type LineRange = [first: number, last: number];

/** The lines that are new or edited in the later of two commits, by file below `cwd`. A file that only moved has none. */
export async function changedLines(cwd: string, from: string, to: string): Promise<Map<string, LineRange[]>> {
  const diff = ["diff-tree", "-r", "--find-renames", "--relative", "--diff-filter=AMR"];
  const commits = [from, to, "--"];
  const [fields, patch] = await Promise.all([
    gitFields(cwd, [...diff, "-z", ...commits]),
    git(cwd, [...diff, "-U0", "--full-index", "--ignore-space-at-eol", ...commits]),
  ]);
  // A patch quotes its files' names, so they are told apart by their blobs.
  const ranges = new Map(
    patch.split("\ndiff --git ").map((part) => [/^index (\w+\.\.\w+)/m.exec(part)?.[1], rangesIn(part)]),
  );
  const changed = new Map<string, LineRange[]>();
  for (let at = 0; at < fields.length;) {
    const [, , before, after, status] = fields[at].split(" ");
    at += status.startsWith("R") ? 3 : 2;
    const found = ranges.get(`${before}..${after}`);
    if (found?.length) changed.set(fields[at - 1], found);
  }
  return changed;
}

function rangesIn(patch: string): LineRange[] {
  return [...patch.matchAll(/\n@@ \S+ \+(\d+)(?:,(\d+))? @@/g)].map(([, start, count = "1"]) =>
    count === "0" ? [+start + 1, +start] : [+start, +start + +count - 1]
  );
}

/** Whether some lines hold a change. They hold a deletion if they lie on both sides of it. */
export function touches(changed: LineRange[], [first, last]: LineRange): boolean {
  return changed.some(([start, end]) => start <= last && first <= end);
}
