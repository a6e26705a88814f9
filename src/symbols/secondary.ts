/** The last steps of an outline, which need the whole file. */
import type { Grammar } from "./grammar.ts";
import { bySource } from "./reader.ts";
import type { CodeSymbol } from "./types.ts";

/** Stands before a secondary symbol's name where that name already means another. */
export const APART = "inner.";

export function completed(
  read: CodeSymbol[],
  grammar: Grammar,
  source: string,
  parse: (text: string) => CodeSymbol[],
): CodeSymbol[] {
  const symbols = keptApart(withScanned(read, grammar.scan?.(source, read, parse) ?? []));
  const names = grammar.namespaces && source.match(grammar.namespaces)?.flatMap((name) => name.split(/[.:]+/));
  if (!names) return symbols;
  const namespaces = [...new Set(names)].join(" ");
  return symbols.map((symbol) => ({ ...symbol, namespaces }));
}

function withScanned(read: CodeSymbol[], scanned: CodeSymbol[]): CodeSymbol[] {
  if (scanned.length === 0) return read;
  const placeOf = ({ nameRange: { start } }: CodeSymbol) => `${start.line} ${start.character}`;
  const known = new Set(read.map(placeOf));
  const added = scanned.filter((symbol) => !known.has(placeOf(symbol)));
  return read.concat(added.map((symbol) => ({ ...symbol, secondary: true }))).sort(bySource);
}

function keptApart(symbols: CodeSymbol[]): CodeSymbol[] {
  if (!symbols.some(({ secondary }) => secondary)) return symbols;
  const taken = new Set(
    symbols.flatMap(({ name, secondary }) =>
      secondary ? [] : name.split(".").map((_, index, parts) => parts.slice(index).join("."))
    ),
  );
  return symbols.map((symbol) => {
    let { name } = symbol;
    while (symbol.secondary && taken.has(name)) name = APART + name;
    return name === symbol.name ? symbol : { ...symbol, name };
  });
}
