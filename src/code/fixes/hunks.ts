/** What a fix changed in one file, in a form that can be found again after the code round it has moved and changed. */
import { type Difference, differences, pairsOf, sharedEnds, shareIn, type Span } from "./compare.ts";
import { isCloser, isWord, lineStarts, startsLine, textsOf, type Token } from "./tokens.ts";

/** One change, cut down to the tokens that differ. Plain data, so that it can be cached. */
export interface Hunk {
  removed: string[];
  added: string[];
  /** The tokens just before and just after, once fixed. */
  lead: string[];
  trail: string[];
  /** The rest of the first and of the last line that it changed. */
  left: string[];
  right: string[];
  /** The names in the lines that it is indented under, outermost first. */
  headings: string[];
  /** It adds or removes a definition that the fix's other hunks use, so undoing it alone brings no bug back. */
  isAside?: true;
}

export const CONTEXT_TOKENS = 16;

const IMPORT =
  /^(?:import |from \S.* import |(?:pub )?use |using (?!\()(?!var )|package |# include |require(?:_relative)? "|export (?:\*|\{)|(?:const|var|let|local) .* = require \()/;
const DEFINITION =
  /^(?:[@#] |(?:\w+ ){0,3}(?:def|func|function|fn|fun|class|struct|const|var|static|final|private|protected) )/;

/**
 * The hunks between two versions, less those that only touch imports or a file's own tests. `isWhole` says that the fix
 * changed no other source file, so that definitions alone, such as a missing override, must be the fix itself.
 */
export function hunksBetween(before: Token[], after: Token[], isWhole = true): Hunk[] {
  const found = withMovesJoined(before, after).flatMap((difference) => byLine(before, after, difference));
  const hunks = found.flatMap(({ was, is }): Hunk[] => {
    const [old, now] = [textsOf(before, ...was), textsOf(after, ...is)];
    const [head, tail] = sharedEnds(old, now);
    const [removed, added] = [old, now].map((texts) => texts.slice(head, texts.length - tail));
    if (removed.length + added.length === 0) return [];
    const [start, end] = [is[0] + head, is[1] - tail];
    const [tokens, at] = added.length > 0 ? [after, start] : [before, was[0] + head];
    const lines = enclosingLines(tokens, at);
    if (IMPORT.test(lines[0].join(" ")) || lines.some((line) => /^(?:pub )?mod tests? /.test(line.join(" ")))) {
      return [];
    }
    return [{
      removed,
      added,
      lead: textsOf(after, start - CONTEXT_TOKENS, start),
      trail: textsOf(after, end, end + CONTEXT_TOKENS),
      left: old.length > 0 ? textsOf(before, lineAround(before, was[0] + head, was)[0], was[0] + head) : [],
      right: old.length > 0 ? textsOf(before, was[1] - tail, lineAround(before, was[1] - tail, was)[1]) : [],
      headings: lines.slice(0, 4).flatMap(namesDeclared),
      ...old.length * now.length === 0 && isDefinition(lines) && { isAside: true },
    }];
  });
  return isWhole && hunks.every(({ isAside }) => isAside) ? hunks.map(({ isAside: _, ...hunk }) => hunk) : hunks;
}

/** A line that moves a little way, as out of a block or past another, is one change: neither half alone is the fix. */
function withMovesJoined(before: Token[], after: Token[]): Difference[] {
  const isMove = (from: Difference, to: Difference) =>
    from.is[0] === from.is[1] && textsOf(before, ...from.was).join() === textsOf(after, ...to.is).join();
  const joined: Difference[] = [];
  for (const next of differences(before, after)) {
    const last = joined.at(-1);
    if (last && next.was[0] - last.was[1] <= CONTEXT_TOKENS && (isMove(last, next) || isMove(next, last))) {
      joined[joined.length - 1] = { was: [last.was[0], next.was[1]], is: [last.is[0], next.is[1]] };
    } else joined.push(next);
  }
  return joined;
}

/** Lines that were each edited a little are a hunk each, so that one can be undone, or rewritten, without the rest. */
function byLine(before: Token[], after: Token[], whole: Difference): Difference[] {
  const spans = (tokens: Token[], [start, end]: Span) => {
    const starts = lineStarts(tokens.slice(start, end));
    return starts.slice(1).map((stop, line): Span => [start + starts[line], start + stop]);
  };
  const [old, now] = [spans(before, whole.was), spans(after, whole.is)];
  if (old.length !== now.length) return [whole];
  const pairs = old.map((was, line) => ({ was, is: now[line] }));
  const isEdited = ({ was, is }: Difference) =>
    shareIn(pairsOf(textsOf(before, ...was)), pairsOf(textsOf(after, ...is))) >= 0.5;
  return pairs.every(isEdited) ? pairs : [whole];
}

/** From the start of the line in which a boundary between tokens lies to its end, but no further than `within`. */
export function lineAround(tokens: Token[], at: number, within: Span = [0, tokens.length]): Span {
  let [start, end] = [at, at];
  while (start > within[0] && !startsLine(tokens, start)) start--;
  while (end < within[1] && !startsLine(tokens, end)) end++;
  return [start, end];
}

/** The lines that a token's line is indented under, outermost first, and then that line. */
function enclosingLines(tokens: Token[], at: number): string[][] {
  const lines: string[][] = [];
  let indent = Infinity;
  // A hunk may start with the end of the block before it.
  while (at < tokens.length - 1 && tokens[at].text === "⇤") at++;
  for (let start = at; start >= 0 && indent > 0; start--) {
    const { text } = tokens[start];
    if (!startsLine(tokens, start) || tokens[start].indent >= indent) continue;
    if (lines.length > 0 && (isCloser(text) || text === "{")) continue;
    indent = tokens[start].indent;
    lines.unshift(textsOf(tokens, start, lineAround(tokens, start + 1)[1]));
  }
  return lines;
}

function isDefinition(lines: string[][]): boolean {
  const texts = lines.map((line) => line.join(" "));
  const isInType = texts.slice(0, -1).every((text) => /\b(?:class|struct|impl|module|namespace|object) /.test(text));
  return isInType && (lines.length === 1 || DEFINITION.test(texts.at(-1)!));
}

/** The words of a line up to its parameters. A Go method's receiver stands in brackets before its name. */
function namesDeclared(line: string[]): string[] {
  const end = line.findIndex((text, at) => text === "=" || (text === "(" && line[at - 1] !== "func"));
  return line.slice(0, end < 0 ? 8 : end).filter((text) => isWord(text) && text[0] !== '"');
}
