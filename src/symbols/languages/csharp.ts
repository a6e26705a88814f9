import type { Node } from "web-tree-sitter";
import {
  blank,
  bundled,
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
  parts,
} from "../grammar.ts";
import { dottedImports } from "../imports.ts";
import { around, firstIn, type Signal, type Splice, statementsOf, type Wire } from "../splice.ts";
import { replace } from "../syntax.ts";
import { type Layout, pastCloser } from "../layout.ts";
import type { CodeSymbol } from "../types.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "method_declaration":
    case "constructor_declaration":
    case "local_function_statement":
      return callable(node);
    case "destructor_declaration":
      return callable(node, { label: `~${field(node, "name")?.text}` });
    case "operator_declaration":
    case "conversion_operator_declaration": {
      const what = field(node, "operator")?.text ?? ` ${dotted(field(node, "type")?.text ?? "")}`;
      return leaf("function", child(node, "operator"), { label: `operator${what}`, body: field(node, "body") });
    }
    case "property_declaration":
    case "indexer_declaration":
    case "event_declaration":
      return property(node);
    case "class_declaration":
    case "record_declaration":
      return container(child(node, "struct") ? "struct" : "class", node);
    case "struct_declaration":
      return container("struct", node);
    case "interface_declaration":
      return container("interface", node);
    case "enum_declaration":
      return leaf("enum", field(node, "name"));
    case "delegate_declaration":
      return leaf("type", field(node, "name"));
    case "field_declaration":
      return parts(
        children(child(node, "variable_declaration"), "variable_declarator"),
        (each) => declared(each, node),
      );
    case "global_statement":
      return node.namedChildren.flatMap(read);
    case "namespace_declaration":
      return group(field(node, "body"));
    case "preproc_if":
    case "preproc_elif":
    case "preproc_else":
      return group(node);
    default:
      return [];
  }
}

/** A property with no code of its own is a field. */
function property(node: Node): Entry[] {
  const accessors = field(node, "accessors");
  const body = accessors?.namedChildren.some((each) => field(each, "body"))
    ? accessors
    : child(node, "arrow_expression_clause");
  return body ? leaf("property", field(node, "name") ?? child(node, "this"), { body }) : [];
}

function declared(declarator: Node, statement: Node): Entry[] {
  const name = field(declarator, "name");
  const value = child(declarator, "lambda_expression", "anonymous_method_expression");
  if (value) return leaf("function", name, { body: field(value, "body") ?? child(value, "block") });
  const words = children(statement, "modifier").map((each) => each.text);
  return words.includes("const") || words.includes("static") && words.includes("readonly")
    ? leaf("constant", name)
    : [];
}

const layout: Layout = { terminated: true, directives: true, literal: /@\$?"(?:[^"]|"")*"/, strings: ['"""'] };
const EXTENSION = /(?<=^|[{};])[ \t]*extension\s*(?:<[^(]*>\s*)?\((?:[^{;/]|\/\/.*\n)*\{/gm;

/** The grammar lacks C# 14's extension blocks. Without its header and braces, a block's members are its class's. */
function scan(source: string, _known: CodeSymbol[], parse: (text: string) => CodeSymbol[]): CodeSymbol[] {
  let text = "";
  for (const { index, 0: header } of source.matchAll(EXTENSION)) {
    const start = index + header.length;
    const end = pastCloser(source, start - 1, layout);
    if (end < 0) break;
    if (index < text.length) continue;
    text += `${source.slice(text.length, index)}${blank(header)}${source.slice(start, end - 1)} `;
  }
  return text ? parse(text + source.slice(text.length)) : [];
}

const wire: Wire = { enter: enterCsharp };

function enterCsharp(body: Node, signal: Signal): Splice[] {
  const path = `string.Concat(${signal.head}, ${signal.tail})`;
  const owner = body.parent!;
  const text = `if (!global::System.IO.File.Exists(${path})) { ` +
    `try { global::System.IO.File.WriteAllText(${path}, ""); } catch (global::System.IO.IOException) {} }`;
  if (body.type === "block") return firstIn(body, text);
  if (body.type === "accessor_list") {
    return statementsOf(body).flatMap((accessor) => accessor.childForFieldName("body") ?? [])
      .flatMap((each) => enterCsharp(each, signal));
  }
  if (owner.type === "lambda_expression") {
    const action = /\b(?:Action|EventHandler)\b/.test(owner.parent?.parent?.firstChild?.text ?? "");
    return around(body, `{ ${text} ${action ? "" : "return "}`, "; }");
  }
  const [value] = statementsOf(body);
  const semicolon = owner.lastChild;
  if (body.type !== "arrow_expression_clause" || !value || semicolon?.type !== ";") return [];
  const header = owner.text.slice(0, body.startIndex - owner.startIndex);
  const givesNothing = /structor/.test(owner.type) || value.type === "throw_expression" ||
    /\bvoid\s+[^(]*\(|\basync\s+[\w.]*Task\s|\b(?:set|init|add|remove)\s*$/.test(header);
  const getter = /^(?:property|indexer)_/.test(owner.type);
  return [
    {
      at: body.startIndex,
      end: value.startIndex,
      text: `{ ${getter ? "get { " : ""}${text} ${givesNothing ? "" : "return "}`,
    },
    { at: semicolon.endIndex, text: getter ? " } }" : " }" },
  ];
}

export const grammar: Grammar = {
  wasm: bundled("c-sharp"),
  read,
  wire,
  imports: (text, modules) => dottedImports(text, "using", modules),
  implicitSelf: true,
  templates: ["interpolated_string_expression"],
  layout,
  scan,
  namespaces: /(?<=\bnamespace[ \t]{1,4})[\w.]+/g,
  tidy: {
    preproc_region: (node) => replace(node, ""),
    preproc_endregion: (node) => replace(node, ""),
  },
};
