/** Whether an edit undoes a fix: its old code is back in its place, or what it added is gone with nothing in its stead. */
import type { Range } from "../../symbols/types.ts";
import { linesOf, type SourceFile } from "../sources.ts";
import { type Difference, differences, occurrences, pairsOf, shareIn, type Span, without } from "./compare.ts";
import { CONTEXT_TOKENS, type Hunk, hunksBetween, lineAround } from "./hunks.ts";
import { locate } from "./locate.ts";
import { isCloser, isWord, startsLine, textsOf, type Token, tokenize } from "./tokens.ts";

export interface Edit {
  before: SourceFile;
  after: SourceFile;
}

/** Code that turns up elsewhere with this share of itself has moved. */
const MOVED = 0.6;
/** Shorter code turns up anywhere by chance, so it is looked for only within so many tokens. */
const SHORT = 6;
const NEAR = 60;
/** With so many words that neither the fix nor the code that goes has, and half as many as it added, code is reworked. */
const REWORKED = 6;

const tokenized = new WeakMap<SourceFile, Promise<Token[]>>();
const located = new WeakMap<Token[], WeakMap<Hunk, Span | null>>();

export function tokensIn(source: SourceFile): Promise<Token[]> {
  if (!tokenized.has(source)) tokenized.set(source, tokenize(source.file, source.text));
  return tokenized.get(source)!;
}

/** An editor holds every keystroke against one text, in which each hunk is looked for once. */
export function spanOf(hunk: Hunk, tokens: Token[]): Span | null {
  const spans = located.get(tokens) ?? located.set(tokens, new WeakMap()).get(tokens)!;
  if (!spans.has(hunk)) spans.set(hunk, locate(hunk, tokens));
  return spans.get(hunk)!;
}

/**
 * The fixes that an edit undoes, each with the lines of `after` where it first does. `others` are the edits to other
 * files that come with it, to which code may have moved.
 */
export async function undoneBy<Fix extends { hunks: Hunk[] }>(
  fixes: Fix[],
  edit: Edit,
  others: () => Edit[] | Promise<Edit[]> = () => [],
): Promise<{ fix: Fix; range: Range }[]> {
  if (fixes.length === 0 || edit.before.text === edit.after.text) return [];
  const before = await tokensIn(edit.before);
  const [first, last] = changedRows(edit);
  const isReached = ([start, end]: Span) => (before[start - 1]?.row ?? 0) <= last && !(before[end]?.row < first);
  const reached = fixes.flatMap((fix) =>
    fix.hunks.filter(({ isAside }) => !isAside).flatMap((hunk) => {
      const span = spanOf(hunk, before);
      return span && isReached(span) ? [{ fix, hunk, span }] : [];
    })
  );
  if (reached.length === 0) return [];
  const change = await Change.of(edit);
  const found = new Map<Fix, Range>();
  let elsewhere: Change[] | undefined;
  for (const { fix, hunk, span } of reached) {
    const place = found.has(fix) ? null : change.undoes(hunk, span);
    if (!place || change.reworks(hunk, span, fix.hunks)) continue;
    if (hunk.added.length >= SHORT) {
      elsewhere ??= await Promise.all((await others()).map(Change.of));
      if (elsewhere.some((other) => other.gains(hunk, other.all))) continue;
    }
    found.set(fix, rangeOf(edit.after, change.after, place));
  }
  return Array.from(found, ([fix, range]) => ({ fix, range }));
}

/** The lines on which an edit brings back code that `fix` took away, or deletes code that it added; else null. */
export async function bringsBack(fix: Edit, edit: Edit): Promise<Range | null> {
  const hunks = hunksBetween(await tokensIn(fix.before), await tokensIn(fix.after));
  return (await undoneBy([{ hunks }], edit))[0]?.range ?? null;
}

/** An edit, as tokens. */
class Change {
  readonly all: Difference[];

  constructor(readonly before: Token[], readonly after: Token[]) {
    this.all = differences(before, after);
  }

  static async of({ before, after }: Edit): Promise<Change> {
    return new Change(await tokensIn(before), await tokensIn(after));
  }

  /** Where in `after` it undoes a hunk that stands at a span of `before`. */
  undoes(hunk: Hunk, span: Span): Span | null {
    const within = (reach: number) => this.#within(span, reach);
    // A diff may slide a run of lines past equal ones, by as much as its length.
    const touching = within(0).length > 0 ? within(0) : within(hunk.removed.length);
    if (touching.length === 0) return null;
    const was: Span = [touching[0].was[0], touching.at(-1)!.was[1]];
    const is: Span = [touching[0].is[0], touching.at(-1)!.is[1]];
    const isInsertion = hunk.removed.length + hunk.left.length + hunk.right.length === 0;
    const place = isInsertion ? this.#deletion(span, was, is) : this.#restoration(hunk, span, was, is);
    return place && !this.gains(hunk, hunk.added.length < SHORT ? within(NEAR) : this.all) ? place : null;
  }

  /** Whether enough new code comes in round a hunk to do its job another way. The fix's own old code is not new. */
  reworks(hunk: Hunk, span: Span, ofFix: Hunk[]): boolean {
    const near = this.#within(span, CONTEXT_TOKENS);
    const known = new Set([
      ...near.flatMap(({ was }) => textsOf(this.before, ...was)),
      ...ofFix.flatMap(({ removed, left, right }) => [...left, ...removed, ...right]),
    ]);
    const fresh = near.flatMap(({ is }) => textsOf(this.after, ...is)).filter((text) =>
      isWord(text) && !known.has(text)
    );
    return fresh.length >= Math.max(REWORKED, hunk.added.filter(isWord).length / 2);
  }

  #within(span: Span, reach: number): Difference[] {
    return this.all.filter(({ was }) => was[0] <= span[1] + reach && was[1] >= span[0] - reach);
  }

  /** Whether one of some differences brings in the code that a hunk added. Its own place has lost that code. */
  gains({ added, removed }: Hunk, among: Difference[]): boolean {
    const own = without(pairsOf(added), pairsOf(removed));
    return own.length > 0 && among.some(({ was, is }) => {
      const gained = without(pairsOf(textsOf(this.after, ...is)), pairsOf(textsOf(this.before, ...was)));
      return shareIn(own, gained) >= MOVED;
    });
  }

  /** The old lines are back: as they were, or as the present lines are without the fix. */
  #restoration({ removed, added, left, right }: Hunk, span: Span, was: Span, is: Span): Span | null {
    const { before, after } = this;
    const [start, end] = [lineAround(before, span[0])[0], lineAround(before, span[1])[1]];
    const forms = [[left, right], [textsOf(before, start, span[0]), textsOf(before, span[1], end)]];
    for (const [head, tail] of forms) {
      // What is left of a line must not be taken for the whole of it.
      if (head.length + removed.length + tail.length === 0) continue;
      const old = [...head, ...removed, ...tail];
      const find = (tokens: Token[], run: string[], [from, to]: Span) =>
        occurrences(tokens, run, [from - run.length, to + run.length]).filter((at) =>
          (isBreak(tokens, at) || tokens[at - 1].text === before[start - 1]?.text) &&
          (isBreak(tokens, at + run.length) || tokens[at + run.length].text === before[end]?.text)
        );
      const back = find(after, old, is);
      if (back.length <= find(before, old, was).length) continue;
      if (added.length > 0 && find(after, added, is).length >= Math.max(find(before, added, was).length, 1)) {
        const fixed = textsOf(before, start, end);
        if (find(after, fixed, is).length >= find(before, fixed, was).length) continue;
      }
      const at = back.find((at) => at + old.length > is[0]) ?? back[0];
      return [at, at + old.length];
    }
    return null;
  }

  /** The added lines are gone, nothing new stands in their stead, and the code that they served is still there. */
  #deletion(span: Span, was: Span, is: Span): Span | null {
    const { before, after } = this;
    const own = textsOf(before, ...span);
    const [old, now] = [textsOf(before, ...was), textsOf(after, ...is)];
    const lost = without(old, now);
    if (!own.some(isWord) || shareIn(own, lost) < 0.9) return null;
    const neighbours = without(old, own);
    if (shareIn(now.filter(isWord), neighbours) < 0.7) return null;
    const alsoLost = without(lost, own).filter(isWord);
    if (alsoLost.length > 2) {
      // Other fixes may go with this one, but then the lines on both sides of them all must be this fix's own.
      const { indent } = before[span[0]];
      const isContainerGone = before.slice(was[0], span[0]).some((token) =>
        token.indent < indent && isWord(token.text)
      );
      const isRestGone = was[1] > span[1] && !(after[is[1]]?.indent >= indent && !isCloser(after[is[1]].text));
      if (isContainerGone || isRestGone || alsoLost.length > 2 * own.length) return null;
    }
    return is;
  }
}

/** Whether a statement may end here. A line that starts with a dot or an operator carries on the one before. */
function isBreak(tokens: Token[], at: number): boolean {
  return startsLine(tokens, at) && !/^[.?|&+]$/.test(tokens[at]?.text);
}

/** The first and last row of `before` that an edit may have changed. */
function changedRows({ before, after }: Edit): [number, number] {
  const [old, now] = [linesOf(before), linesOf(after)];
  let first = 0;
  let kept = 0;
  while (first < old.length && old[first] === now[first]) first++;
  while (kept < old.length && old.at(-1 - kept) === now.at(-1 - kept)) kept++;
  const last = old.length - kept;
  return [Math.min(first, last) - 1, Math.max(first, last)];
}

/** Where code is only deleted, the line that now follows. */
function rangeOf(source: SourceFile, tokens: Token[], [start, end]: Span): Range {
  const lines = linesOf(source);
  const first = (tokens[start] ?? tokens.at(-1))?.row ?? 0;
  const last = Math.max(tokens[end - 1]?.row ?? 0, first);
  return {
    start: { line: first, character: Math.max(lines[first].search(/\S/), 0) },
    end: { line: last, character: lines[last].length },
  };
}
