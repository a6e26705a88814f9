import type { Node } from "web-tree-sitter";
import type { Modules } from "./imports.ts";
import type { Layout } from "./layout.ts";
import type { Dialect, Wire } from "./splice.ts";
import type { CodeSymbol } from "./types.ts";

/** A copy of a syntax node that can be rewritten. It is a token when it has no children and some text. */
export interface Syntax {
  type: string;
  start: number;
  end: number;
  text: string;
  children: Syntax[];
}

/** Where a statement stands. */
export interface Scope {
  /** The dotted name of the enclosing type. */
  owner: string | null;
  /** Functions here are methods. */
  inType: boolean;
  /** Inside a callback, where nothing is a symbol. */
  local?: boolean;
  /** The callback wraps a module, so its locals are secondary symbols. */
  exposed?: boolean;
  secondary?: boolean;
}

/** Something that a statement holds: a symbol, a block of further statements, or (as a class does) both. */
export interface Entry {
  name?: Node;
  /** The name, where it is not the text of its node. */
  label?: string;
  kind?: string;
  /** A type that the statement itself names as the owner: a Go receiver, the target of a Rust `impl`. */
  owner?: string;
  /** What the body calls its own object, where the author chooses that. */
  receiver?: string;
  /** The definition, where it is only a part of the statement. */
  node?: Node;
  /** Where the definition starts, if that is before `node`. */
  first?: Node;
  body?: Node | null;
  /** The node whose children are read as statements. */
  block?: Node | null;
  /** The block is no type's, so its functions are not methods. */
  namespace?: boolean;
  /** The block holds only locals. It is read apart so that an edit in a long callback costs little. */
  local?: boolean;
  exposed?: boolean;
}

/** All that differs between languages. */
export interface Grammar {
  /** The npm package, and the grammar's file in it. */
  wasm: [from: string, file: string];
  /** Looks at one statement of a file or of a block. It never looks inside a function, so locals are not found. */
  read(node: Node, scope: Scope): Entry[];
  /** What a statement holds besides. Unlike `read`, this and `scan` can gain symbols without changing any fingerprint. */
  readSecondary?(node: Node, scope: Scope): Entry[];
  /** Finds secondary symbols where the grammar misreads the text. `parse` gives those of a text with the same offsets. */
  scan?(source: string, known: CodeSymbol[], parse: (text: string) => CodeSymbol[]): CodeSymbol[];
  /** Blanks out the part of a file that is not in this language. */
  code?(text: string): string;
  /** Matches the name of each namespace that a file declares or uses. */
  namespaces?: RegExp;
  /** Types of node that belong to the statement after them, such as attributes. */
  prefixes?: string[];
  /** By type of node: rewrites that undo what a formatter may do. Children are rewritten first. */
  tidy?: Record<string, (node: Syntax) => void>;
  /** Types of node that look like literals by name, but hold code. */
  templates?: string[];
  /** Semicolons carry meaning, so they stay in the fingerprint. */
  semicolons?: boolean;
  /** A method can call itself by its bare name. */
  implicitSelf?: boolean;
  layout: Layout;
  /** Blanks out what the grammar cannot parse, and moves nothing. Fingerprints still see the hidden text. */
  mask?(source: string): string;
  /** A statement that adds nothing to its block's fingerprint, such as a docstring. */
  isInert?(node: Syntax): boolean;
  /** The project's files that a text imports. */
  imports?(text: string, modules: Modules): string[];
  /** Without one, evidence cannot show that a probe reached a function. */
  wire?: Wire;
  dialect?: Dialect;
}

export function bundled(name: string): Grammar["wasm"] {
  return ["@vscode/tree-sitter-wasm", `wasm/tree-sitter-${name}.wasm`];
}

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function child(node: Node | null | undefined, ...types: string[]): Node | null {
  return node?.children.find((each) => types.includes(each.type)) ?? null;
}

export function children(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((each) => types.includes(each.type)) ?? [];
}

/** A symbol with no members. The kind `function` becomes `method` inside a type. */
export function leaf(kind: string, name: Node | null, more: Entry = {}): Entry[] {
  return name && !name.isMissing ? [{ kind, name, ...more }] : [];
}

/** A function with the usual `name` and `body` fields. */
export function callable(node: Node, more: Entry = {}): Entry[] {
  return leaf("function", field(node, "name"), { body: field(node, "body"), ...more });
}

export function container(kind: string, node: Node, block = field(node, "body"), name = field(node, "name")): Entry[] {
  return leaf(kind, name, { block, body: block });
}

/** A block that is no symbol, such as a namespace. With an owner, its functions are that type's methods. */
export function group(block: Node | null, owner?: string): Entry[] {
  return block ? [{ block, owner }] : [];
}

/** Reads each part of a statement such as `const a = 1, b = 2`. A sole part takes the whole statement as its range. */
export function parts(nodes: Node[], read: (node: Node) => Entry[]): Entry[] {
  return nodes.flatMap((node) => read(node).map((entry) => nodes.length > 1 ? { node, ...entry } : entry));
}

/** `a::B<T>` as `a.B`. */
export function dotted(text: string): string {
  let plain = text;
  for (let before = ""; before !== plain;) [before, plain] = [plain, plain.replace(/<[^<>]*>|\[[^[\]]*\]/g, "")];
  return plain.replace(/\s+/g, "").replace(/::?/g, ".").replace(/^\./, "");
}

/** Spaces of the same length, on the same lines. */
export function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (line) => " ".repeat(line.length));
}

export function isUpperCase(name: string): boolean {
  return /^_*\p{Lu}[\p{Lu}\d_]*$/u.test(name);
}
