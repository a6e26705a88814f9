import type { Node } from "web-tree-sitter";
import {
  bundled,
  callable,
  child,
  children,
  container,
  type Entry,
  field,
  type Grammar,
  group,
  leaf,
  parts,
} from "../grammar.ts";
import { dottedImports } from "../imports.ts";
import { firstIn, type Wire } from "../splice.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "method_declaration":
    case "constructor_declaration":
    case "compact_constructor_declaration":
    case "annotation_type_element_declaration":
      return callable(node);
    case "class_declaration":
    case "record_declaration":
      return container("class", node);
    case "interface_declaration":
    case "annotation_type_declaration":
      return container("interface", node);
    case "enum_declaration":
      return container("enum", node);
    case "enum_body_declarations":
      return group(node);
    case "enum_constant":
      return field(node, "body") ? container("constant", node) : [];
    case "field_declaration":
    case "constant_declaration":
      return parts(children(node, "variable_declarator"), (each) => declared(each, isConstant(node)));
    default:
      return [];
  }
}

function isConstant(node: Node): boolean {
  const modifiers = child(node, "modifiers");
  return node.type === "constant_declaration" || !!(child(modifiers, "static") && child(modifiers, "final"));
}

function declared(declarator: Node, constant: boolean): Entry[] {
  const name = field(declarator, "name");
  const value = field(declarator, "value");
  if (value?.type === "lambda_expression") return leaf("function", name, { body: field(value, "body") });
  return constant ? leaf("constant", name) : [];
}

const wire: Wire = {
  enter(body, { head, tail, name }) {
    if (!body.text.startsWith("{")) return [];
    const text =
      `if (java.lang.System.getProperty("${name}") == null) { java.lang.System.setProperty("${name}", ""); ` +
      `try { new java.io.File(${head}.concat(${tail})).createNewFile(); } catch (java.io.IOException ${name}) {} }`;
    return firstIn(body, text, (node) => node.type === "explicit_constructor_invocation");
  },
};

export const grammar: Grammar = {
  wasm: bundled("java"),
  read,
  wire,
  imports: (text, modules) => dottedImports(text, "import(?: static)?", modules),
  implicitSelf: true,
  layout: { strings: ['"""'], terminated: true },
  // A text block's indentation is not part of its value.
  tidy: { string_literal: (node) => node.text = node.text.replace(/\n[ \t]+/g, "\n") },
};
