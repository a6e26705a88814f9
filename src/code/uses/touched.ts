/** What an edit touches, from its text alone. The hook asks this before it loads anything else. */

const LOOK_BACK = 300;

/**
 * The lines of `now` that are new, or follow another line than they did, in order. This costs far less than a diff,
 * and may name a few lines too many.
 */
export function touchedLines(old: string[], now: string[]): number[] {
  const { start, tail } = sharedEnds(old, now);
  const endOf = (lines: string[]) => Math.min(lines.length - tail + 1, lines.length);
  // By a line and the one before it: how often the old text has that pair.
  const known = new Map<string, Map<string, number>>();
  for (let at = start; at < endOf(old); at++) {
    const counts = known.get(old[at]) ?? known.set(old[at], new Map()).get(old[at])!;
    counts.set(old[at - 1], (counts.get(old[at - 1]) ?? 0) + 1);
  }
  const touched: number[] = [];
  for (let at = start; at < endOf(now); at++) {
    const counts = known.get(now[at]);
    const count = counts?.get(now[at - 1]);
    if (count) counts!.set(now[at - 1], count - 1);
    else touched.push(at);
  }
  return touched;
}

/** The lines that one text has more often than another. */
export function surplusLines(lines: string[], others: string[]): Set<string> {
  const { start, tail } = sharedEnds(lines, others);
  const counts = new Map<string, number>();
  for (const line of others.slice(start, others.length - tail)) counts.set(line, (counts.get(line) ?? 0) + 1);
  const isSpare = (line: string) => counts.set(line, (counts.get(line) ?? 0) - 1).get(line)! < 0;
  return new Set(lines.slice(start, lines.length - tail).filter(isSpare));
}

/** Tells whether a touched line may be new code, rather than an old line with a new neighbour. */
export function newLineTest(old: string[], now: string[]): (line: number) => boolean {
  const endsComment = surplusLines(old, now).values().some((line) => /^\s*(?:\/\*+|"""|''')\s*$/.test(line));
  const gained = surplusLines(now, old);
  return (line) => endsComment || gained.has(now[line]);
}

/** False where no touched line has a call on it, or lies within the brackets of one. */
export function mayTouchCall(old: string[], now: string[]): boolean {
  const touched = touchedLines(old, now);
  const isNew = newLineTest(old, now);
  if (touched.some((line) => isNew(line) && /[()@`]|<[A-Z]|\bnew\b|\w!/.test(now[line]))) return true;
  return touched.some((line, at) => {
    if (touched[at - 1] === line - 1) return false;
    const above = now.slice(Math.max(line - LOOK_BACK, 0), line).join("\n");
    const marks = above.replace(/"[^"\n]*"|'[^'\n]*'|(?:#|\/\/) .*/g, "").match(/[()]|<[A-Z][^<>]*$/g) ?? [];
    let depth = 0;
    return marks.reverse().some((mark) => (depth += mark === ")" ? -1 : 1) > 0);
  });
}

function sharedEnds(old: string[], now: string[]): { start: number; tail: number } {
  let start = 0;
  let tail = 0;
  const shorter = Math.min(old.length, now.length);
  while (start < shorter && old[start] === now[start]) start++;
  while (start + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { start, tail };
}
