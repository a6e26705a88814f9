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
import { dottedImports, quotedImports } from "../imports.ts";
import { firstIn, type Wire, withoutDollars } from "../splice.ts";
import { drop, quoted } from "../syntax.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_definition":
    case "method_declaration":
      return callable(node);
    case "class_declaration":
    case "interface_declaration":
    case "trait_declaration":
    case "enum_declaration":
      return container(node.type.split("_")[0], node);
    case "const_declaration":
      return parts(children(node, "const_element"), (each) => leaf("constant", child(each, "name")));
    case "expression_statement":
    case "namespace_definition":
    case "if_statement":
    case "else_if_clause":
    case "else_clause":
      return node.namedChildren.flatMap(read);
    case "compound_statement":
    case "colon_block":
      return group(node);
    case "assignment_expression": {
      const value = field(node, "right");
      if (value?.type !== "arrow_function" && value?.type !== "anonymous_function") return [];
      const target = field(node, "left");
      return target?.type === "variable_name"
        ? leaf("function", child(target, "name"), { body: field(value, "body") })
        : [];
    }
    case "function_call_expression": {
      if (!/^\\?define$/.test(field(node, "function")?.text ?? "")) return [];
      const name = child(child(field(node, "arguments"), "argument"), "string", "encapsed_string");
      return name?.namedChildCount === 1 ? leaf("constant", child(name, "string_content")) : [];
    }
    default:
      return [];
  }
}

const wire: Wire = {
  enter(body, { head, tail, name }) {
    if (body.type !== "compound_statement") return [];
    const write = `\\file_put_contents(${withoutDollars(`${head} . ${tail}`)}, __FILE__ . "\\n", \\FILE_APPEND)`;
    return firstIn(body, `if (!isset($GLOBALS["${name}"][__FILE__])) { $GLOBALS["${name}"][__FILE__] = ${write}; }`);
  },
};

export const grammar: Grammar = {
  wasm: bundled("php"),
  read,
  wire,
  imports: (
    text,
    modules,
  ) => [...quotedImports(text, /\brequire(?:_once)?/, modules), ...dottedImports(text, "use", modules)],
  layout: {
    prologue: "<?php\n",
    terminated: true,
    comment: /\/\/.*|#(?!\[).*|\/\*[^]*?\*\//,
    literal: /<<< *['"]?(?<tag>\w+)\b[^]*?^[ \t]*\k<tag>\b/,
    strings: ['"', "'"],
  },
  tidy: {
    string(node) {
      // The type `string` has this name too. Between single quotes, `$` and `\` are plain characters.
      if (node.text.startsWith("'")) node.text = quoted(node.text.slice(1, -1)).replace(/[\\$]/g, "\\$&");
    },
    encapsed_string: (node) => node.text = quoted(node.text.slice(1, -1)),
    array_creation_expression: (node) => drop(node, "array", "(", ")", "[", "]"),
    object_creation_expression(node) {
      node.children = node.children.filter((each) => each.type !== "arguments" || each.children.length > 2);
    },
  },
};
