/** A file's syntax as plain objects that know their parents, with its blocks of definitions marked. */
import type { Node } from "web-tree-sitter";
import { digest } from "../fingerprint.ts";
import type { Entry, Scope } from "../grammar.ts";
import { asInEditor, codeOf, load, type Loaded } from "../parser.ts";
import { FILE_SCOPE, scopeInside } from "../reader.ts";
import { copySyntax, flatten, type Syntax } from "../syntax.ts";

export interface Twig {
  type: string;
  field: string | null;
  start: number;
  end: number;
  parent: Twig | null;
  children: Twig[];
  /** For a leaf, the leaf before it. */
  before?: Twig;
  /** Set on the file, a type's body and any other block whose statements define things. */
  scope?: Scope;
}

export interface Statement {
  /** With its attributes first. */
  nodes: Node[];
  scope: Scope;
  entries: Entry[];
  /** The statement whose block holds it. */
  outer: Statement | null;
}

export interface ParsedFile {
  /** The name of its grammar. */
  dialect: string;
  language: Loaded;
  source: string;
  root: Node;
  /** Those of the file and of every block of definitions, outer ones first. */
  statements: Statement[];
  leaves: Twig[];
}

export interface ParseOptions {
  /** Leaves out what is inside functions, which is most of a file. */
  shallow?: boolean;
  /** Finds a further block of statements to read, such as that of a suite of tests. */
  blockOf?(statement: Node): Node | null;
}

const MAX_DEPTH = 200;

/** Lends out a parsed file, which is valid until `use` returns. */
export async function withParsed<T>(
  dialect: string,
  text: string,
  { shallow, blockOf }: ParseOptions,
  use: (file: ParsedFile) => T,
): Promise<T> {
  const language = await load(dialect);
  const source = codeOf(language, asInEditor(text));
  const tree = language.parse(source);
  const root = tree.rootNode;
  const statements: Statement[] = [];
  const scopes = new Map<number, Scope>();
  const skipped = new Set<number>();

  function read(block: Node, scope: Scope, outer: Statement | null, depth: number): void {
    scopes.set(block.id, scope);
    let nodes: Node[] = [];
    for (const node of block.namedChildren) {
      if (language.roles[node.typeId] === "comment") continue;
      nodes.push(node);
      if (language.grammar.prefixes?.includes(node.type)) continue;
      const further = node.isError ? node : blockOf?.(node);
      const entries = depth > MAX_DEPTH
        ? []
        : further
        ? [{ block: further }]
        : language.grammar.read(node, scope).filter(({ local }) => !local || !blockOf);
      const statement = { nodes, scope, entries, outer };
      statements.push(statement);
      nodes = [];
      for (const entry of entries) {
        // A wrapped module keeps its values in a callback, which is one statement only among tests.
        if (entry.block) read(entry.block, scopeInside(entry, scope), statement, depth + 1);
        else if (shallow && entry.body) skipped.add(entry.body.id);
      }
    }
  }

  try {
    read(root, FILE_SCOPE, null, 0);
    return use({ dialect, language, source, root, statements, leaves: leavesOf(root, language, scopes, skipped) });
  } finally {
    tree.delete();
  }
}

/** It loops, since trees can be very deep. */
function leavesOf(root: Node, language: Loaded, scopes: Map<number, Scope>, skipped: Set<number>): Twig[] {
  const cursor = root.walk();
  const leaves: Twig[] = [];
  let parent: Twig | null = null;
  try {
    while (true) {
      const { nodeId, nodeTypeId, startIndex: start, endIndex: end, currentFieldName: field } = cursor;
      if (language.roles[nodeTypeId] !== "comment" && !skipped.has(nodeId)) {
        const type = language.types[nodeTypeId] ?? "ERROR";
        const twig: Twig = { type, field, start, end, parent, children: [], scope: scopes.get(nodeId) };
        parent?.children.push(twig);
        // PHP's `$x` is one name.
        if (type !== "variable_name" && cursor.gotoFirstChild()) {
          parent = twig;
          continue;
        }
        twig.before = leaves.at(-1);
        leaves.push(twig);
      }
      while (!cursor.gotoNextSibling()) {
        if (!cursor.gotoParent()) return leaves;
        parent = parent!.parent;
      }
    }
  } finally {
    cursor.delete();
  }
}

/** A hash of some syntax, as blind to layout as a fingerprint. It leaves out `holes`, and words such as `private`. */
export function hashOf({ source, language }: ParsedFile, nodes: Node[], holes = new Set<number>()): string {
  const tokens: Syntax[] = [];
  for (const node of nodes) {
    const copy = copySyntax(node, source, language, holes);
    const [top] = copy.children;
    if (!top || language.grammar.isInert?.(top)) continue;
    top.children = top.children.filter(({ type, start, end }) =>
      !type.includes("modifier") || source.slice(start, end).includes("@")
    );
    flatten(copy, tokens);
  }
  return digest(tokens.map(({ text }) => text));
}

/** Those of some things, which are in order, that start within a stretch of the text. */
export function startingIn<T extends { start: number }>(things: T[], start: number, end: number): T[] {
  const firstFrom = (offset: number) => {
    let low = 0;
    for (let high = things.length; low < high;) {
      const middle = (low + high) >> 1;
      if (things[middle].start < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return things.slice(firstFrom(start), firstFrom(end));
}
