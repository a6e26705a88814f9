/**
 * Most edits change code within the bodies of functions. The text alone shows that, and loading tree-sitter would take longer
 * than all the rest of a hook. Wherever the text leaves a doubt, this gives no answer, and the file is parsed.
 */
import type { SourceFile } from "../code/sources.ts";
import { hash } from "../hash.ts";
import { Page } from "../symbols/layout.ts";
import { grammarOf, loadGrammar } from "../symbols/registry.ts";
import type { CodeSymbol, Outline, Range } from "../symbols/types.ts";

/** Tokens that a formatter may add or take away. `u` is Python's old string prefix. */
const COSMETIC = /^(?:[()[\]{},;.|&u]|.*["'`].*)$/is;

interface BodyEdit {
  symbol: CodeSymbol;
  /** The line after those of the old text that it replaces. */
  end: number;
  growth: number;
}

/** The outline after an edit, good for telling which symbols changed: the new fingerprints are only marks. */
export async function outlineAfterBodyEdit(before: SourceFile, text: string): Promise<Outline | undefined> {
  const name = grammarOf(before.file);
  const outline = await before.outline();
  if (!name || outline.broken) return undefined;
  const page = new Page("", (await loadGrammar(name)).layout);
  if (page.layout.blocks === "end") return undefined;
  const old = before.text.split(/\r\n?|\n/);
  const now = text.split("\n");
  const edits: BodyEdit[] = [];
  let shift = 0;
  for (let at = 0;;) {
    while (at < old.length && old[at] === now[at + shift]) at++;
    if (at === old.length && at + shift === now.length) break;
    const symbol = functionAround(outline.symbols, at);
    const edit = symbol && symbol !== edits.at(-1)?.symbol && editOf(symbol, old, at, now.slice(at + shift), page);
    if (!edit) return undefined;
    edits.push(edit);
    [at, shift] = [edit.end, shift + edit.growth];
  }

  const mark = `edited ${hash(text)}`;
  const symbols = outline.symbols.map((other) => ({
    ...other,
    range: shifted(other.range, edits),
    nameRange: shifted(other.nameRange, edits),
    fingerprint: edits.some(({ symbol }) => symbol === other) ? mark : other.fingerprint,
  }));
  return edits.length > 0 ? { symbols, fingerprint: mark, broken: false } : outline;
}

/** What becomes of a function, if its body surely changes and nothing else does. `rest` takes the place of `old` from `start`. */
function editOf(symbol: CodeSymbol, old: string[], start: number, rest: string[], page: Page): BodyEdit | undefined {
  const first = symbol.range.start.line;
  const last = symbol.range.end.line;
  const isInside = (line: string) => line.trim() === "" || indentOf(line) > indentOf(old[first]);
  const whileInside = (lines: string[]) => lines.slice(0, lines.findIndex((line) => !isInside(line)) >>> 0);
  const [removed, added] = [old.slice(start), rest].map(whileInside);
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) [removed, added].forEach((lines) => lines.pop());
  const end = start + removed.length;
  // Lines that are added after its last one belong to it only where no closing line has ended it.
  if (end > last + 1 || (start > last && !isInside(old[last]))) return undefined;

  const tokensOf = (lines: string[]) => page.tokens(lines.join("\n")).map(({ text }) => text);
  if (!opensBody(tokensOf(old.slice(first, start)), page.layout.blocks === "indent" ? ":" : "{")) return undefined;
  const was = tokensOf(old.slice(first, last + 1));
  const is = tokensOf([...old.slice(first, start), ...added, ...old.slice(end, last + 1)]);
  // A block with nothing left in it is a syntax error, which may reach other symbols.
  if (is.at(-1) === ":" || !isBalanced(was) || !isBalanced(is) || !surelyDiffer(was, is)) return undefined;
  return { symbol, end, growth: added.length - removed.length };
}

/** The one function that holds a line below its name, or ends just above it, if it shares its own lines with no other symbol. */
function functionAround(symbols: CodeSymbol[], line: number): CodeSymbol | undefined {
  const symbol = symbols.findLast(({ nameRange, range }) => nameRange.start.line < line && line <= range.end.line + 1);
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

/** Moves what lies below each edited function, and what ends with it. */
function shifted({ start, end }: Range, edits: BodyEdit[]): Range {
  const growthAbove = (line: number) =>
    edits.reduce((sum, { symbol, growth }) => symbol.range.end.line < line ? sum + growth : sum, 0);
  return {
    start: { ...start, line: start.line + growthAbove(start.line) },
    end: { ...end, line: end.line + growthAbove(end.line + 1) },
  };
}
