/** Where a fix's code stands in a later version of its file. */
import { occurrences, pairsOf, shareIn, type Span } from "./compare.ts";
import { CONTEXT_TOKENS, type Hunk } from "./hunks.ts";
import { textsOf, type Token } from "./tokens.ts";

/** The share of a hunk's tokens and context that a place must have. Below it, the same line elsewhere would do. */
const LEAST_LIKENESS = 0.5;
/** Added code of this length that the file has only once needs less of its context. */
const DISTINCT = 5;
/** Added code of this length is still known after a later commit has reworded some of it. */
const LONG = 8;
const LEAST_KEPT = 0.7;
const ANCHOR = 2;
/** A common token stands in a thousand places. Only those whose next neighbours fit best are looked at closely. */
const MOST_PLACES = 4;

/** Null where the fix has been reverted, rewritten or removed. The span is empty for a hunk that only deletes. */
export function locate(hunk: Hunk, tokens: Token[]): Span | null {
  const { added, removed, lead, trail } = hunk;
  const spanAt = (start: number): Span => [start, start + added.length];
  const exact = added.length > 0 ? occurrences(tokens, added) : seams(hunk, tokens);
  const candidates = exact.map(spanAt);
  if (added.length >= LONG && removed.length === 0) candidates.push(...reworded(hunk, tokens));
  // The old code competes too: where it fits the context best, the fix is gone and the best place is a lookalike.
  const old = removed.length > 0 ? occurrences(tokens, removed).map((at): Span => [at, at + removed.length]) : [];
  const [leadPairs, trailPairs] = [pairsOf(lead), pairsOf(trail)];
  const adjacent = ([start, end]: Span) => {
    let count = 0;
    for (let at = 1; at <= lead.length && tokens[start - at]?.text === lead.at(-at); at++) count++;
    for (let at = 0; at < trail.length && tokens[end + at]?.text === trail[at]; at++) count++;
    return count;
  };
  const near = ([start, end]: Span) =>
    shareIn(leadPairs, pairsOf(textsOf(tokens, start - 2 * CONTEXT_TOKENS, start))) * lead.length +
    shareIn(trailPairs, pairsOf(textsOf(tokens, end, end + 2 * CONTEXT_TOKENS))) * trail.length;
  const bestOf = (spans: Span[]) =>
    spans.map((span) => ({ span, count: adjacent(span) })).sort((a, b) => b.count - a.count).slice(0, MOST_PLACES)
      .map(({ span, count }) => ({ span, fit: (2 * near(span) + count) / 3 }))
      .reduce((best, one) => one.fit > best.fit ? one : best, { span: [0, 0], fit: -Infinity });
  const best = bestOf(candidates);
  const least = exact.length === 1 && added.length >= DISTINCT ? LEAST_LIKENESS / 2 : LEAST_LIKENESS;
  if ((best.fit + added.length) / (lead.length + trail.length + added.length) < least) return null;
  const isOutside = ([start, end]: Span) => start < best.span[0] || end > best.span[1];
  return bestOf(old.filter(isOutside)).fit > best.fit ? null : best.span;
}

/** The places where deleted code may have been. */
function seams({ lead, trail }: Hunk, tokens: Token[]): number[] {
  const end = lead.slice(-ANCHOR);
  return [...occurrences(tokens, end).map((at) => at + end.length), ...occurrences(tokens, trail.slice(0, ANCHOR))];
}

/** Runs between the hunk's neighbours that are much like what it added. */
function reworded({ added, lead, trail }: Hunk, tokens: Token[]): Span[] {
  const pairs = pairsOf(added);
  const edge = lead.slice(-2 * ANCHOR);
  return occurrences(tokens, edge).flatMap((at) => {
    const start = at + edge.length;
    const ends = occurrences(tokens, trail.slice(0, ANCHOR), [start + LONG, start + 2 * added.length]);
    return ends.map((end): Span => [start, end]).filter((span) => {
      const found = pairsOf(textsOf(tokens, ...span));
      return Math.min(shareIn(pairs, found), shareIn(found, pairs)) >= LEAST_KEPT;
    });
  });
}
