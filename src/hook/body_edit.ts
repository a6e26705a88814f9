/**
 * Most edits change code within one function's body. The text alone shows that, and loading tree-sitter would take longer
 * than all the rest of a hook. Wherever the text leaves a doubt, this gives no answer, and the file is parsed.
 */
import type { SourceFile } from "../code/sources.ts";
import { hash } from "../hash.ts";
import { Page } from "../symbols/layout.ts";
import { grammarOf, loadGrammar } from "../symbols/registry.ts";
import type { CodeSymbol, Outline, Range } from "../symbols/types.ts";

/** Tokens that a formatter may add or take away. `u` is Python's old string prefix. */
const COSMETIC = /^(?:[()[\]{},;.|&u]|.*["'`].*)$/is;

/** The outline after an edit, good for telling which symbols changed: the new fingerprints are only marks. */
export async function outlineAfterBodyEdit(before: SourceFile, text: string): Promise<Outline | undefined> {
  const name = grammarOf(before.file);
  const outline = await before.outline();
  if (!name || outline.broken) return undefined;
  const old = before.text.split(/\r\n?|\n/);
  const now = text.split("\n");
  const growth = now.length - old.length;
  const [start, end] = differingLines(old, now);
  const symbol = functionAround(outline.symbols, start, end);
  if (!symbol) return undefined;

  const first = symbol.range.start.line;
  const last = symbol.range.end.line;
  const isInside = (line: string) => line.trim() === "" || indentOf(line) > indentOf(old[first]);
  // Lines that are added after its last one belong to it only where no closing line has ended it.
  const touched = [...old.slice(Math.min(start, last), end), ...now.slice(start, end + growth)];
  if (!touched.every(isInside)) return undefined;

  const page = new Page("", (await loadGrammar(name)).layout);
  const opener = page.layout.blocks === "indent" ? ":" : "{";
  const tokensOf = (lines: string[]) => page.tokens(lines.join("\n")).map(({ text }) => text);
  if (page.layout.blocks === "end" || !opensBody(tokensOf(old.slice(first, start)), opener)) return undefined;
  const was = tokensOf(old.slice(first, last + 1));
  const is = tokensOf(now.slice(first, last + 1 + growth));
  // A block with nothing left in it is a syntax error, which may reach other symbols.
  if (is.at(-1) === ":") return undefined;
  if (!isBalanced(was) || !isBalanced(is) || !surelyDiffer(was, is)) return undefined;

  const mark = `edited ${hash(text)}`;
  const symbols = outline.symbols.map((other) => ({
    ...other,
    range: shifted(other.range, last, growth),
    nameRange: other.range.start.line > last ? shifted(other.nameRange, last, growth) : other.nameRange,
    fingerprint: other === symbol ? mark : other.fingerprint,
  }));
  return { symbols, fingerprint: mark, broken: false };
}

/** The lines of `old` that were replaced, as arguments for `slice`. */
function differingLines(old: string[], now: string[]): [number, number] {
  const shorter = Math.min(old.length, now.length);
  let start = 0;
  let tail = 0;
  while (start < shorter && old[start] === now[start]) start++;
  while (tail < shorter - start && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [start, old.length - tail];
}

/** The one function that holds some lines below its name, if it shares its own lines with no other symbol. */
function functionAround(symbols: CodeSymbol[], start: number, end: number): CodeSymbol | undefined {
  const symbol = symbols.findLast(({ nameRange, range }) => nameRange.start.line < start && end <= range.end.line + 1);
  // The fingerprint of an object or a macro takes in the bodies of the functions in it.
  if (!symbol || symbol.secondary || !["function", "method"].includes(symbol.kind)) return undefined;
  const { start: from, end: to } = symbol.range;
  const overlapping = symbols.filter(({ range }) => range.start.line <= to.line && from.line <= range.end.line);
  const holdsIt = ({ name, range }: CodeSymbol) => symbol.name.startsWith(`${name}.`) && range.start.line < from.line;
  return overlapping.every((other) => other === symbol || holdsIt(other)) ? symbol : undefined;
}

function indentOf(line: string): number {
  return line.search(/\S/);
}

/** Whether the signature ends within these tokens. It is part of the class's fingerprint too. */
function opensBody(tokens: string[], opener: string): boolean {
  let depth = 0;
  for (const token of tokens) {
    if (token === opener && depth === 0) return true;
    if ("([".includes(token)) depth++;
    if (")]".includes(token)) depth--;
  }
  return false;
}

/** Brackets pair up, and no quote is left open. */
function isBalanced(tokens: string[]): boolean {
  const open: number[] = [];
  for (const token of tokens) {
    if (/^(["'`])(?:\1\1)?$/.test(token)) return false;
    if ("([{".includes(token)) open.push("([{".indexOf(token));
    else if (")]}".includes(token) && open.pop() !== ")]}".indexOf(token)) return false;
  }
  return open.length === 0;
}

/** Outside strings, since one may be a docstring; and also with their quotes off, since `"a":` may have become `a:`. */
function surelyDiffer(was: string[], is: string[]): boolean {
  const spell = (tokens: string[]) => tokens.join("").toLowerCase();
  const code = (tokens: string[]) => spell(tokens.filter((token) => !COSMETIC.test(token) && !/^0+$/.test(token)));
  const unquoted = (tokens: string[]) => spell(tokens).replace(/["'`()[\]{},;]/g, "");
  return code(was) !== code(is) && unquoted(was) !== unquoted(is);
}

/** Moves what lies on or below a line. */
function shifted({ start, end }: Range, line: number, by: number): Range {
  return {
    start: start.line > line ? { ...start, line: start.line + by } : start,
    end: end.line >= line ? { ...end, line: end.line + by } : end,
  };
}
