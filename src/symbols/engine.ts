import type { Node, Tree } from "web-tree-sitter";
import { OWN_NAME } from "./fingerprint.ts";
import { Page } from "./layout.ts";
import { asInEditor, codeOf, load, withoutLoneReturns } from "./parser.ts";
import { PassCache } from "./pass_cache.ts";
import { FILE_SCOPE, type Piece, Reader } from "./reader.ts";
import { outlineOf, type RecoveryOptions } from "./recovery.ts";
import { APART, completed } from "./secondary.ts";
import type { CodeSymbol, Outline, Range } from "./types.ts";

/** A symbol with its nodes, which are valid only while their tree is. */
export interface Definition {
  symbol: CodeSymbol;
  /** The whole statement, or the symbol's own part of one that defines several. */
  node: Node;
  /** A block, or the expression of a function that has only that. */
  body: Node | null;
}

/** By grammar: what was read from the statements of recent texts. */
const statements = new Map<string, PassCache<Piece>>();

/** As `outline`, for a text that may share most of its statements with one that was read before. */
export async function outlineOfVersion(grammar: string, text: string): Promise<Outline> {
  const memo = statements.get(grammar) ?? statements.set(grammar, new PassCache()).get(grammar)!;
  const read = await outline(grammar, text, { fingerprints: true, memo });
  memo.endPass();
  // Callers tell the symbols of two versions apart by identity.
  return { ...read, symbols: read.symbols.map((symbol) => ({ ...symbol })) };
}

export async function outline(grammar: string, saved: string, options: RecoveryOptions): Promise<Outline> {
  const language = await load(grammar);
  const text = asInEditor(saved);
  const source = codeOf(language, text);
  const tree = language.tryParse(source);
  try {
    return outlineOf(tree, language, { text, source }, options);
  } finally {
    tree?.delete();
  }
}

export async function tokensOf(grammar: string, text: string): Promise<Map<string, string[]>> {
  const keyOf = ({ name, secondary }: CodeSymbol) => secondary ? `\0${name.replace(APART, "")}` : name;
  const seen = new Map<string, string[]>();
  const { symbols } = await outline(grammar, text, {
    fingerprints: true,
    visit: (symbol, _node, _body, tokens) => seen.set(keyOf(symbol), seen.get(keyOf(symbol))?.concat(tokens) ?? tokens),
  });
  const page = new Page("", (await load(grammar)).grammar.layout);
  let lines: string[] | undefined;
  // A symbol with a syntax error in it has no tree, so its text is cut into words.
  const wordsOf = ({ name, range: { start, end } }: CodeSymbol) => {
    lines ??= asInEditor(text).split("\n");
    const own = name.split(".").pop();
    const words = page.tokens(lines.slice(start.line, end.line + 1).join("\n"));
    return words.map(({ text }) => text === own ? OWN_NAME : text);
  };
  return new Map(symbols.map((symbol) => [symbol.name, seen.get(keyOf(symbol)) ?? wordsOf(symbol)]));
}

export async function withTree<T>(
  grammar: string,
  text: string,
  use: (root: Node, definitions: Definition[]) => T,
): Promise<Awaited<T>> {
  const language = await load(grammar);
  const trees: Tree[] = [];
  const nodes = new Map<Range, Omit<Definition, "symbol">>();
  const parse = (source: string) => {
    const tree = language.parse(source);
    trees.push(tree);
    return new Reader(language, source, {
      fingerprints: true,
      visit: ({ nameRange }, node, body) => nodes.set(nameRange, { node, body }),
    }).block(tree.rootNode, FILE_SCOPE).flatMap((piece) => piece.symbols);
  };
  try {
    const source = codeOf(language, withoutLoneReturns(text));
    const symbols = completed(parse(source), language.grammar, source, parse);
    const root = trees[0].rootNode;
    return await use(
      root,
      symbols.map((symbol) => ({ symbol, node: root, body: null, ...nodes.get(symbol.nameRange) })),
    );
  } finally {
    for (const tree of trees) tree.delete();
  }
}
