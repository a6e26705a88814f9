import type { Node } from "web-tree-sitter";
import { OWN_NAME } from "./fingerprint.ts";
import { Page } from "./layout.ts";
import { asInEditor, load, type Loaded, withoutLoneReturns } from "./parser.ts";
import { FILE_SCOPE, Reader } from "./reader.ts";
import { outlineOf } from "./recovery.ts";
import type { CodeSymbol, Outline } from "./types.ts";

/** A symbol with its nodes, which are valid only while their tree is. */
export interface Definition {
  symbol: CodeSymbol;
  /** The whole statement, or the symbol's own part of one that defines several. */
  node: Node;
  /** A block, or the expression of a function that has only that. */
  body: Node | null;
}

async function parsed<T>(
  grammar: string,
  text: string,
  use: (root: Node, language: Loaded, source: string) => T,
): Promise<Awaited<T>> {
  const language = await load(grammar);
  const source = withoutLoneReturns(text);
  const tree = language.parse(source);
  try {
    return await use(tree.rootNode, language, source);
  } finally {
    tree.delete();
  }
}

export async function outline(grammar: string, text: string, fingerprints: boolean): Promise<Outline> {
  const language = await load(grammar);
  const source = asInEditor(text);
  const tree = language.tryParse(source);
  try {
    return outlineOf(tree, language, source, { fingerprints });
  } finally {
    tree?.delete();
  }
}

export async function tokensOf(grammar: string, text: string): Promise<Map<string, string[]>> {
  const language = await load(grammar);
  const source = asInEditor(text);
  const result = new Map<string, string[]>();
  const tree = language.tryParse(source);
  try {
    const { symbols, broken } = outlineOf(tree, language, source, {
      fingerprints: true,
      visit: ({ name }, _node, _body, tokens) => result.set(name, result.get(name)?.concat(tokens) ?? tokens),
    });
    if (!broken) return result;
    // A symbol with a syntax error in it has no tree, so its text is cut into words.
    const page = new Page(source, language.grammar.layout);
    const lines = source.split("\n");
    for (const { name, range: { start, end } } of symbols.filter(({ name }) => !result.has(name))) {
      const words = page.tokens(lines.slice(start.line, end.line + 1).join("\n"));
      const own = name.split(".").pop();
      result.set(name, words.map(({ text }) => text === own ? OWN_NAME : text));
    }
    return result;
  } finally {
    tree?.delete();
  }
}

export function withTree<T>(grammar: string, text: string, use: (root: Node, definitions: Definition[]) => T) {
  return parsed(grammar, text, (root, language, source) => {
    const found = new Map<CodeSymbol, Definition>();
    const pieces = new Reader(language, source, {
      fingerprints: true,
      visit: (symbol, node, body) => found.set(symbol, { symbol, node, body }),
    }).block(root, FILE_SCOPE);
    return use(root, pieces.flatMap((piece) => piece.symbols).map((symbol) => found.get(symbol)!));
  });
}
