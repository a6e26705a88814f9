/** A text as the words and signs that decide what it does: no comments, layout or annotations. It needs no parse. */
import { familyOf } from "../../languages.ts";
import { Page } from "../../symbols/layout.ts";
import { grammarOf, loadGrammar } from "../../symbols/registry.ts";
import { withoutAnnotations } from "./annotations.ts";

export interface Token {
  text: string;
  /** Its line, from 0. */
  row: number;
  /** That of its line. */
  indent: number;
  /** Whether it follows the token before with no space. */
  isJoined: boolean;
}

/** Where indentation makes blocks, these stand for its changes, so that moving a line out of a block is a change. */
const OPEN = "⇥";
const CLOSE = "⇤";
/** A regular expression, whose slashes and quotes start no comment or string. */
const PATTERN = /\/(?<=(?:[(,=:!&|?]|return) ?\/)(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/[\\\n])+\/[a-z]*/;

export async function tokenize(file: string, saved: string): Promise<Token[]> {
  const name = grammarOf(file);
  if (!name) return [];
  const grammar = await loadGrammar(name);
  const whole = saved.replace(/\r\n?/g, "\n");
  const text = grammar.code?.(whole) ?? whole;
  const lines = text.split("\n");
  const indents = lines.map((line) => line.search(/\S/));
  const layout = { ...grammar.layout, ...familyOf(file) === "javascript" && { literal: PATTERN } };
  let row = 0;
  let rowEnd = lines[0].length;
  let lastEnd = -1;
  let tokens = new Page("", layout).tokens(text).map(({ text, index }): Token => {
    while (index > rowEnd) rowEnd += lines[++row].length + 1;
    const isJoined = index === lastEnd;
    lastEnd = index + text.length;
    return { text, row, indent: indents[row], isJoined };
  });
  if (layout.blocks === "indent") tokens = withBlocks(tokens);
  tokens = withoutAnnotations(name, tokens).flatMap(byLine);
  for (const token of tokens) if (/^['"]./.test(token.text)) token.text = inDoubleQuotes(token.text);
  return tokens.filter(({ text }, at) => text !== ";" && (text !== "," || isTellingComma(tokens, at)));
}

/** Commas come and go with layout and with a list's last item. These make a tuple of one, or keep two strings apart. */
function isTellingComma(tokens: Token[], at: number): boolean {
  const [before, { row }, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  return (after?.text === ")" && after.row === row) || (before?.text[0] === '"' && after?.text[0] === '"');
}

export function isOpener(text: string): boolean {
  return text === "(" || text === "[" || text === "{";
}

export function isCloser(text: string): boolean {
  return text === ")" || text === "]" || text === "}" || text === CLOSE;
}

export function isWord(text: string): boolean {
  return /^[\p{L}\d_$"`]/u.test(text);
}

/** A string of many lines, such as a template, is a token to a line, so that each line can be fixed by itself. */
function byLine(token: Token): Token | Token[] {
  if (!token.text.includes("\n")) return token;
  return token.text.split("\n").flatMap((line, at) =>
    line.trim() ? { ...token, text: line.trim(), row: token.row + at, indent: token.indent + Math.min(at, 1) } : []
  );
}

function inDoubleQuotes(text: string): string {
  return text.replace(/\\?['"]/g, '"');
}

/** Marks the blocks, and drops a string that is a statement of its own: a docstring. */
function withBlocks(tokens: Token[]): Token[] {
  const result: Token[] = [];
  const indents = [0];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    const previous = tokens[at - 1];
    if (depth === 0 && (!previous || token.row > lastRowOf(previous))) {
      const string = /^[ru]$/i.test(token.text) && tokens[at + 1]?.isJoined ? at + 1 : at;
      if (/^['"]./.test(tokens[string].text) && !(tokens[string + 1]?.row <= lastRowOf(tokens[string]))) {
        token.text = tokens[string].text = `\0${tokens[string].text}`;
        continue;
      }
      const last = result.at(-1);
      if (last?.text === ":" && token.indent > indents.at(-1)!) {
        indents.push(token.indent);
        result.push({ ...last, text: OPEN });
      }
      for (; token.indent < indents.at(-1)!; indents.pop()) result.push({ ...last!, text: CLOSE });
    }
    if (isOpener(token.text)) depth++;
    else if (isCloser(token.text)) depth = Math.max(depth - 1, 0);
    if (token.text[0] !== "\0") result.push(token);
  }
  return [...result, ...indents.slice(1).map(() => ({ ...result.at(-1)!, text: CLOSE }))];
}

function lastRowOf({ text, row }: Token): number {
  return text.includes("\n") ? row + text.split("\n").length - 1 : row;
}

/** Where each line starts among the tokens, and then their count. The end of a block is a line of its own. */
export function lineStarts(tokens: Token[]): number[] {
  const starts = [];
  for (let at = 0; at < tokens.length; at++) if (startsLine(tokens, at)) starts.push(at);
  return [...starts, tokens.length];
}

export function startsLine(tokens: Token[], at: number): boolean {
  return at <= 0 || at >= tokens.length || tokens[at].row > tokens[at - 1].row || tokens[at].text === CLOSE;
}

export function textsOf(tokens: Token[], start: number, end: number): string[] {
  return tokens.slice(Math.max(start, 0), Math.max(end, 0)).map(({ text }) => text);
}
