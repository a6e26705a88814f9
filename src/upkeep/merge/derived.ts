/** Merges the indexes and `state.json`. They can be worked out again, so they never clash. */
import { linesOf } from "../../format/lines.ts";
import { align, keyed, mapSides, pickOr, type Sides } from "./three_way.ts";

/** A count that both branches changed gets both changes; with no ancestor, the higher stands. */
function mergeCount({ base, ours = 0, theirs = 0 }: Sides<number>): number {
  return base === undefined ? Math.max(ours, theirs) : Math.max(0, ours + theirs - base);
}

/** A table whose rows are named by their first cell: `_index.md`, or that of the dreams. */
export function mergeTable(sides: Sides<string>): string[] {
  const nameOf = (line: string) => /^\|(?:\\\||[^|])*|^>[^\d]*/.exec(line)?.[0].trim() ?? line;
  const lines = align(mapSides(sides, (text) => keyed(linesOf(text), nameOf))).flatMap((line) =>
    pickOr(line, () => line.ours && line.theirs ? mergeLine(line) : line.ours ?? line.theirs) ?? []
  );
  const rows = lines.filter((line) => /\| \d+ \|$/.test(line));
  const sum = (pattern: RegExp) => rows.reduce((total, row) => total + Number(pattern.exec(row)?.[1] ?? 0), 0);
  const totals = `> Total files: ${rows.length} | Symbols: ${sum(/\| (\d+)(?: \(.*\))? \| \d+ \|$/)}` +
    ` | Discoveries: ${sum(/(\d+) \|$/)}`;
  return lines.map((line) => line.replace(/^> Total files: \d+ \| Symbols: \d+ \| Discoveries: \d+/, totals));
}

function mergeLine(sides: Sides<string>): string {
  const COUNT = /(?<=\| |: )\d+(?= \||$| \()/g;
  const counts = mapSides(sides, (line) => line.match(COUNT)?.map(Number) ?? []);
  let at = 0;
  return sides.ours!.replace(COUNT, () => {
    const index = at++;
    const count = mapSides(counts, (numbers) => numbers[index]);
    return `${mergeCount(count)}`;
  });
}

export function mergeState(sides: Sides<string>): string[] {
  const states = mapSides(sides, readObject);
  const { ours = {}, theirs = {} } = states;
  // Either `last_commit` will do, since the next `update` looks at all that differs from it.
  const later = Date.parse(`${theirs.last_update_at}`) > Date.parse(`${ours.last_update_at}`) ? theirs : ours;
  const merged = Object.keys({ ...ours, ...theirs }).map((key) => {
    const values = mapSides(
      { ...states, ours: states.ours ?? theirs, theirs: states.theirs ?? ours },
      (state) => state[key],
    );
    const isCount = /^total_|^dream_cycles/.test(key) && typeof ours[key] === "number" &&
      typeof theirs[key] === "number";
    if (isCount) return [key, mergeCount(mapSides(values, Number))];
    return [key, pickOr(values, () => later[key] ?? ours[key] ?? theirs[key])];
  });
  return linesOf(JSON.stringify(Object.fromEntries(merged), null, 2));
}

function readObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.trim());
    return typeof value === "object" && !Array.isArray(value) ? value ?? undefined : undefined;
  } catch {
    return undefined;
  }
}
