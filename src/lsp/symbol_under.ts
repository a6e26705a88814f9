import { symbolAt } from "../code/locate.ts";
import type { Grammar } from "../symbols/grammar.ts";
import type { CodeSymbol, Outline, Position, Range, Reference } from "../symbols/types.ts";

const OWN = new Set(["self", "this", "cls", "Self", "static"]);
/** A comment, a decorator or an attribute; not `#include`, `#field`, `#!` or Rust's `//!`. */
const ABOVE_A_DEFINITION = /^\s*(?:#(?![\w!])|\/\/(?!!)|--|@)/;

export function holds({ start, end }: Range, { line, character }: Position): boolean {
  return (start.line < line || (start.line === line && start.character <= character)) &&
    (line < end.line || (line === end.line && character <= end.character));
}

/** The symbol that the user means with the cursor here. */
export function symbolMeant(outline: Outline, lines: string[], position: Position): CodeSymbol | null {
  return symbolDocumentedAt(outline, lines, position.line) ?? symbolAt(outline, position);
}

/** The definition that a line's comment or decorator stands directly above. `known` lines from there are a comment. */
export function symbolDocumentedAt(outline: Outline, lines: string[], line: number, known = 0): CodeSymbol | null {
  const below = outline.symbols.find(({ range }) => range.start.line >= line + known);
  if (!below || below.range.start.line === line || line >= lines.length) return null;
  const next = below.range.start.line;
  let top = next;
  while (top > line + known) {
    const text = lines[top - 1];
    const opening = /\*\/\s*$/.test(text) ? lines.findLastIndex((each, at) => at < top && each.includes("/*")) : -1;
    if (opening >= 0 && /^\s*\/\*/.test(lines[opening])) top = opening;
    else if (ABOVE_A_DEFINITION.test(text)) top--;
    else return null;
  }
  const indentOf = (at: number) => lines[at].search(/\S/);
  return indentOf(next) >= indentOf(Math.min(top, line)) ? below : null;
}

/** The symbol of the same file that a use of a name means. With no types to go by, `kiln.fire` is only a guess. */
export function symbolUsed(
  outline: Outline,
  { name, qualifier, range }: Reference,
  { implicitSelf }: Grammar,
): { symbol: CodeSymbol; isGuess: boolean } | null {
  const alike = outline.symbols.filter((symbol) => symbol.name === name || symbol.name.endsWith(`.${name}`));
  const within = (scope: string) => alike.find((symbol) => symbol.name === (scope ? `${scope}.${name}` : name));
  const parts = symbolAt(outline, range.start)?.name.split(".") ?? [];
  const scopes = parts.map((_, index) => parts.slice(0, parts.length - index).join("."));
  const member = scopes.map(within).find(Boolean);
  const certain = qualifier === null
    ? (implicitSelf ? member : undefined) ?? within("")
    : OWN.has(qualifier)
    ? member
    : within(qualifier);
  if (certain) return { symbol: certain, isGuess: false };
  const members = alike.filter((symbol) => symbol.name !== name);
  const isUnique = qualifier !== null && members.length > 0 && members.every((other) => other.name === members[0].name);
  return isUnique ? { symbol: members[0], isGuess: true } : null;
}
