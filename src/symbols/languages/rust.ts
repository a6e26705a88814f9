import type { Node } from "web-tree-sitter";
import { bundled, callable, container, dotted, type Entry, field, type Grammar, group, leaf } from "../grammar.ts";
import { drop, type Syntax, unwrap } from "../syntax.ts";

const KINDS: Record<string, string> = {
  struct_item: "struct",
  union_item: "union",
  enum_item: "enum",
  type_item: "type",
  associated_type: "type",
  const_item: "constant",
  static_item: "constant",
  macro_definition: "macro",
};

function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_item":
    case "function_signature_item":
      return callable(node);
    case "trait_item":
      return container("trait", node);
    case "impl_item":
      return group(field(node, "body"), typeName(field(node, "type")));
    // A test is often named as the function that it tests, so an inline module is part of its items' names.
    case "mod_item":
      return field(node, "body") ? container("module", node).map((entry) => ({ ...entry, namespace: true })) : [];
    case "foreign_mod_item":
      return group(field(node, "body"));
    default: {
      const name = KINDS[node.type] ? field(node, "name") : null;
      return name?.text === "_" ? [] : leaf(KINDS[node.type], name);
    }
  }
}

/** `&'a mut a::B<T>` as `B`. */
function typeName(type: Node | null): string {
  for (let inner = type; inner; inner = field(type, "type") ?? field(type, "trait") ?? field(type, "name")) {
    type = inner;
  }
  return type ? dotted(type.text.replace(/^\[([^;]*).*\]$/s, "$1")) : "";
}

/** rustfmt puts braces round the value of a closure or a match arm when it is long, and takes them off when it is short. */
function dropLoneBraces(node: Syntax): void {
  const value = node.children.at(-1);
  while (value?.type === "block" && value.children.length === 3) unwrap(value);
}

/** After `return`, `break` and `continue` a semicolon means nothing, and rustfmt adds one. */
function dropIdleSemicolon(node: Syntax): void {
  if (/^(return|break|continue|while|for)_expression$/.test(node.children[0]?.type)) drop(node, ";");
}

export const grammar: Grammar = {
  wasm: bundled("rust"),
  read,
  layout: { terminated: true, literal: /\bb?r(?<hashes>#*)"[^]*?"\k<hashes>|'\w+\b(?!')/, strings: ['"'] },
  prefixes: ["attribute_item"],
  semicolons: true,
  tidy: {
    closure_expression: dropLoneBraces,
    match_arm: dropLoneBraces,
    expression_statement: dropIdleSemicolon,
  },
};
