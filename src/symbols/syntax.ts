import type { Node, TreeCursor } from "web-tree-sitter";
import type { Syntax } from "./grammar.ts";
import type { Loaded } from "./parser.ts";

export type { Syntax };

/** The type of a node that stands for a block which is read apart. */
export const HOLE = "(hole)";
/** The first character of a token that is no source text, but closes a node and counts its children. */
export const SHAPE = "\u0001";

const CLOSERS = new Set([")", "]", "}", ">"]);
const PARENTHESIZED = /^parenthesized_(expression|type)$/;
/** Nodes that a trailing comma turns from one value into a tuple of one. */
const TUPLE = /^(tuple|tuple_(pattern|expression|type)|expression_list|pattern_list|subscript)$/;
const FOR_HEADER = /^(for_statement|for_clause|c_style_for_statement)$/;

/** Copies a node without its comments and without what formatters change. It loops, since trees can be very deep. */
export function copySyntax(node: Node, source: string, language: Loaded, holes: Set<number>): Syntax {
  const cursor = node.walk();
  const top: Syntax = { type: "", start: node.startIndex, end: node.endIndex, text: "", children: [] };
  const open = [top];
  // How far into the source the copy has come.
  let reached = top.start;
  const addUnnamedText = (parent: Syntax, end: number) => {
    if (end > reached && !isBlank(source, reached, end)) {
      const text = source.slice(reached, end).replace(/\\\r?\n|;/g, "").replace(/\s+/g, " ").trim();
      if (text) parent.children.push({ type: "", start: reached, end, text, children: [] });
    }
    if (end > reached) reached = end;
  };
  try {
    while (true) {
      const id = cursor.nodeTypeId;
      const start = cursor.startIndex;
      const role = language.roles[id];
      const parent = open[open.length - 1];
      // Some grammars hide tokens, which then lie between the children of a node.
      addUnnamedText(parent, start);
      const copy: Syntax = { type: language.types[id] ?? "ERROR", start, end: cursor.endIndex, text: "", children: [] };
      if (isHole(cursor, holes)) {
        copy.type = copy.text = HOLE;
        parent.children.push(copy);
      } else if (role !== "comment") {
        parent.children.push(copy);
        if (role !== "literal" && cursor.gotoFirstChild()) {
          open.push(copy);
          continue;
        }
        copy.text = source.slice(start, copy.end);
        if (copy.text.includes("\r")) copy.text = copy.text.replaceAll("\r", "");
        if (role !== "literal") copy.text = copy.text.trim();
        language.grammar.tidy?.[copy.type]?.(copy);
      }
      if (copy.end > reached) reached = copy.end;
      while (!cursor.gotoNextSibling()) {
        if (!cursor.gotoParent()) return top;
        const done = open.pop()!;
        addUnnamedText(done, done.end);
        tidy(done, language);
      }
    }
  } finally {
    cursor.delete();
  }
}

function isHole(cursor: TreeCursor, holes: Set<number>): boolean {
  return holes.size > 0 && holes.has(cursor.nodeId);
}

function isBlank(source: string, from: number, to: number): boolean {
  for (let i = from; i < to; i++) if (source.charCodeAt(i) > 32) return false;
  return true;
}

function tidy(node: Syntax, { grammar }: Loaded): void {
  const { children } = node;
  if (!grammar.semicolons && children.some(isSemicolon) && !FOR_HEADER.test(node.type)) drop(node, ";");
  dropTrailingComma(node);
  if (children[0]?.type === "(" && PARENTHESIZED.test(node.type)) unwrap(node);
  grammar.tidy?.[node.type]?.(node);
}

function isSemicolon(node: Syntax): boolean {
  return node.type === ";";
}

function dropTrailingComma({ type, children }: Syntax): void {
  let last = children.length - 1;
  if (last < 1) return;
  if (children[last].type !== "," && children[last - 1].type === "," && CLOSERS.has(children[last].type)) last--;
  if (last === 0 || children[last].type !== ",") return;
  // In `[a, , ]` the comma makes a gap.
  if (children[last - 1].type === "," || children[last - 1].type === "[") return;
  // TypeScript's `[T]` is a tuple without one.
  const needsComma = TUPLE.test(type) && children[0].type !== "[";
  if (needsComma && children.findIndex((each) => each.type === ",") === last) return;
  children.splice(last, 1);
}

/** Removes the children of these types. */
export function drop(node: Syntax, ...types: string[]): void {
  node.children = node.children.filter((each) => !types.includes(each.type));
}

/** Removes a node's brackets. Around a single child, the node becomes that child. */
export function unwrap(node: Syntax): void {
  const inner = node.children.slice(1, -1);
  if (inner.length !== 1) node.children = inner;
  else Object.assign(node, { type: inner[0].type, text: inner[0].text, children: inner[0].children });
}

/** Turns a node into one token, or with no text into nothing. */
export function replace(node: Syntax, text: string): void {
  node.text = text;
  node.children = [];
}

/** A string's content as a token that is the same whichever quotes were round it. */
export function quoted(content: string): string {
  return `"${
    content.includes("\\") ? content.replace(/\\(.)/gs, (all, c) => c === '"' || c === "'" ? c : all) : content
  }"`;
}

/** Spells `0XFF`, `1.50`, `.5` and `1E+3` in one way each. A float stays apart from the equal integer. */
export function tidyNumber(node: Syntax): void {
  const text = node.text.toLowerCase();
  node.text = text.startsWith("0x")
    ? text
    : text.replace(/^\./, "0.").replace(/(\.\d*?)0+(?![\d_])/, "$1").replace(/e\+?(-?)0*(?=\d)/, "e$1");
}

/**
 * Lists a tree's tokens in order. Each node of several children ends in a `SHAPE` token, so that the list keeps
 * precedence and block structure although it has lost parentheses and indentation.
 */
export function flatten(root: Syntax, tokens: Syntax[]): void {
  const open = [{ node: root, next: 0, count: 0 }];
  while (open.length > 0) {
    const top = open[open.length - 1];
    const node = top.node.children[top.next++];
    if (!node) {
      open.pop();
      if (top.count > 1) {
        tokens.push({ type: SHAPE, start: top.node.start, end: top.node.end, text: SHAPE + top.count, children: [] });
      }
      if (top.count > 0 && open.length > 0) open[open.length - 1].count++;
    } else if (node.children.length > 0) open.push({ node, next: 0, count: 0 });
    else if (node.text) {
      tokens.push(node);
      top.count++;
    }
  }
}
