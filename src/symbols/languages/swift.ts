import type { Node } from "web-tree-sitter";
import {
  blank,
  callable,
  child,
  children,
  container,
  dotted,
  type Entry,
  field,
  type Grammar,
  group,
  leaf,
  type Scope,
} from "../grammar.ts";

function read(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "function_declaration":
    case "protocol_function_declaration":
      return callable(node, { label: field(node, "name")?.text.replaceAll("`", "") });
    case "init_declaration":
    case "deinit_declaration":
    case "subscript_declaration":
      return leaf("function", child(node, "init", "deinit", "subscript"), {
        body: child(node, "function_body", "computed_property"),
      });
    case "class_declaration":
    case "protocol_declaration": {
      const kind = field(node, "declaration_kind")?.text ?? "class";
      if (kind === "extension") return group(field(node, "body"), dotted(field(node, "name")?.text ?? ""));
      return container(kind === "actor" ? "class" : kind, node);
    }
    case "typealias_declaration":
    case "associatedtype_declaration":
      return leaf("type", field(node, "name"));
    case "macro_declaration":
      return leaf("macro", child(node, "simple_identifier"));
    case "property_declaration":
      return children(node, "pattern").flatMap((pattern) => property(pattern, node, scope));
    default:
      return [];
  }
}

function property(pattern: Node, statement: Node, { inType }: Scope): Entry[] {
  const name = field(pattern, "bound_identifier");
  for (let next = pattern.nextNamedSibling; next && next.type !== "pattern"; next = next.nextNamedSibling) {
    if (next.type === "lambda_literal") return leaf("function", name, { body: next });
    if (/^(computed_property|willset_didset_block)$/.test(next.type)) return leaf("property", name, { body: next });
  }
  const isShared = !inType || child(statement, "modifiers")?.namedChildren.some((each) => each.text === "static");
  return isShared && child(statement, "value_binding_pattern")?.text === "let" ? leaf("constant", name) : [];
}

/** This build of the grammar fails at `#if`, at `#macro` and at `@Attribute()`. */
function mask(source: string): string {
  return source.replace(/^[ \t]*#(?:if|elseif|else|endif)\b[^/\r\n]*|(?<=@\w+)\(\)/gm, blank)
    .replace(/(?<!["#\\])#(?=[a-zA-Z])(?!(?:un)?available|selector)/g, "_");
}

export const grammar: Grammar = {
  wasm: ["@repomix/tree-sitter-wasms", "out/tree-sitter-swift.wasm"],
  read,
  implicitSelf: true,
  mask,
  layout: { strings: ['"""'] },
};
