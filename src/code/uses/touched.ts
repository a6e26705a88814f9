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

/** False where no touched line has a call on it, or lies within the brackets of one. */
export function mayTouchCall(old: string[], now: string[]): boolean {
  const touched = touchedLines(old, now);
  const end = now.length - sharedEnds(old, now).tail;
  if (touched.some((line) => line < end && /[()@`]|<[A-Z]|\bnew\b|\w!/.test(now[line]))) return true;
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
