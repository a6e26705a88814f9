/** How two runs of tokens differ, and how alike they are. */
import { diffArrays } from "diff";
import { lineStarts, textsOf, type Token } from "./tokens.ts";

/** Indexes of tokens, as arguments for `slice`. */
export type Span = [start: number, end: number];

/** Whole lines that stand in the place of others. One side may be empty. */
export interface Difference {
  was: Span;
  is: Span;
}

/** Past so many changed lines a file is rewritten, and all from the first change to the last is one difference. */
const MOST_CHANGED_LINES = 1000;

export function differences(before: Token[], after: Token[]): Difference[] {
  const [oldStarts, newStarts] = [lineStarts(before), lineStarts(after)];
  const linesOf = (tokens: Token[], starts: number[]) =>
    starts.slice(1).map((end, line) => textsOf(tokens, starts[line], end).join(" "));
  const [old, now] = [linesOf(before, oldStarts), linesOf(after, newStarts)];
  const [head, tail] = sharedEnds(old, now);
  const [removed, added] = [old, now].map((lines) => lines.slice(head, lines.length - tail));
  const parts = diffArrays(removed, added, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) {
    return [{ was: [oldStarts[head], oldStarts.at(-1 - tail)!], is: [newStarts[head], newStarts.at(-1 - tail)!] }];
  }
  const found: Difference[] = [];
  let [was, is] = [head, head];
  let open: Difference | null = null;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = null;
    else if (!open) found.push(open = { was: [oldStarts[was], 0], is: [newStarts[is], 0] });
    if (!added) was += count;
    if (!removed) is += count;
    if (open) [open.was[1], open.is[1]] = [oldStarts[was], newStarts[is]];
  }
  return found;
}

/** How many items two lists share at their starts, and then at their ends. */
export function sharedEnds(a: string[], b: string[]): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** Each token with the next. Single tokens are too common to tell one piece of code from another. */
export function pairsOf(texts: string[]): string[] {
  return texts.slice(1).map((text, at) => `${texts[at]} ${text}`);
}

/** The items that `others` does not have, each as often as it has fewer. */
export function without(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item)! < 0);
}

/** The share of `items` that `others` has too; 1 where there are none. */
export function shareIn(items: string[], others: string[]): number {
  return items.length === 0 ? 1 : 1 - without(items, others).length / items.length;
}

const indexes = new WeakMap<Token[], Map<string, number[]>>();

/** Each index within a span at which a run of texts starts. It goes by the places of the run's rarest token. */
export function occurrences(tokens: Token[], run: string[], [start, end]: Span = [0, tokens.length]): number[] {
  if (!indexes.has(tokens)) indexes.set(tokens, Map.groupBy(tokens.keys(), (at) => tokens[at].text));
  const places = run.map((text) => indexes.get(tokens)!.get(text) ?? []);
  const rarest = places.reduce((best, { length }, at) => length < places[best].length ? at : best, 0);
  return (places[rarest] ?? []).map((at) => at - rarest).filter((at) =>
    at >= start && at + run.length <= end && run.every((text, offset) => tokens[at + offset]?.text === text)
  );
}
