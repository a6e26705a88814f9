import { hash } from "../hash.ts";
import { HOLE, type Syntax } from "./syntax.ts";

/** Stands for a symbol's own name. */
export const OWN_NAME = "\u0002";
const ACCESS = new Set([".", "?.", "->", "?->", "::", "&."]);
const SELF = new Set(["self", "this", "cls", "Self", "$this", "static", "exports"]);

export interface Span {
  start: number;
  end: number;
}

/** How to know a symbol's own name among its tokens. */
export interface OwnName {
  text: string;
  /** Where it is declared. */
  at?: Span;
  /** It means the symbol also with nothing before it. */
  bare: boolean;
  /** Besides `self` and its like, what may stand before the dot. */
  qualifiers: (string | undefined)[];
}

/** The tokens inside a span. Tokens are in order of their ends. */
export function within(tokens: Syntax[], { start, end }: Span): Syntax[] {
  let low = 0;
  for (let high = tokens.length; low < high;) {
    const middle = (low + high) >> 1;
    if (tokens[middle].end <= start) low = middle + 1;
    else high = middle;
  }
  const result = [];
  for (let i = low; i < tokens.length && tokens[i].end <= end; i++) {
    if (tokens[i].start >= start) result.push(tokens[i]);
  }
  return result;
}

/** The tokens that are in none of the spans, which are in order. */
export function outside(tokens: Syntax[], spans: Span[]): Syntax[] {
  let next = 0;
  return tokens.filter((token) => {
    while (next < spans.length && spans[next].end < token.end) next++;
    return next === spans.length || token.start < spans[next].start;
  });
}

/** The tokens' texts, with the own name masked and each hole filled. */
export function spell(tokens: Syntax[], own: OwnName | null, fill: (hole: Syntax) => string): string[] {
  return tokens.map((token, i) => {
    if (token.type === HOLE) return fill(token);
    return own && isOwnName(tokens, i, own) ? OWN_NAME : token.text;
  });
}

function isOwnName(tokens: Syntax[], index: number, own: OwnName): boolean {
  const token = tokens[index];
  if (own.at && token.start >= own.at.start && token.end <= own.at.end) return true;
  if (token.text !== own.text) return false;
  const before = tokens[index - 1]?.text;
  if (!ACCESS.has(before) && !(before === ":" && tokens[index - 2]?.text === "self")) return own.bare;
  // `cache.get()` inside `get` is someone else's, and stays when `get` is renamed. PHP's `$this` is two tokens and a shape.
  const qualifier = tokens[index - (tokens[index - 4]?.text === "$" ? 3 : 2)]?.text;
  return SELF.has(qualifier) || own.qualifiers.includes(qualifier);
}

export function digest(words: string[]): string {
  return words.length === 0 ? "" : hash(words.join("\0"));
}
