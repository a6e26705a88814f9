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
import { dottedImports } from "../imports.ts";
import { afterToken, type Signal, type Splice, statementsOf, type Wire } from "../splice.ts";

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

const wire: Wire = {
  enter: enterSwift,
  support: (_root, _signal, source) => [{ at: source.length, text: "\nimport Foundation\n" }],
};

function enterSwift(body: Node, signal: Signal): Splice[] {
  const accessors = body.namedChildren.filter((node) => /^computed_|^(?:will|did)set_clause$/.test(node.type));
  if (accessors.length > 0) return accessors.flatMap((accessor) => enterSwift(accessor, signal));
  const text = `_ = FileManager.default.createFile(atPath: ${signal.head} + ${signal.tail}, contents: nil);`;
  const edits = afterToken(body, body.children.some((node) => node.type === "in") ? "in" : "{", text);
  // A lone expression is returned without the word, but only while it is alone.
  const list = body.namedChildren.find((node) => node.type === "statements");
  const all = list ? statementsOf(list) : [];
  const returns = /^(?:computed_property|computed_getter|lambda_literal)$/.test(body.type) ||
    body.parent!.children.some((node) => node.type === "->");
  const lone = all.length === 1 && !/\b(?:return|throw)\b|^(?:for|while|repeat|do)\b/.test(all[0].text);
  return returns && lone ? [...edits, { at: all[0].startIndex, text: "return " }] : edits;
}

export const grammar: Grammar = {
  wasm: ["@repomix/tree-sitter-wasms", "out/tree-sitter-swift.wasm"],
  read,
  wire,
  imports: (text, modules) => dottedImports(text, "import", modules),
  implicitSelf: true,
  mask,
  layout: { strings: ['"""'] },
};
