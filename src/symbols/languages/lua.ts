import type { Node } from "web-tree-sitter";
import { child, children, dotted, type Entry, field, type Grammar, group, isUpperCase, leaf } from "../grammar.ts";
import { quotedImports } from "../imports.ts";
import { type Wire } from "../splice.ts";
import { drop, quoted } from "../syntax.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_declaration":
      return bound(field(node, "name"), node);
    case "variable_declaration":
      return children(node, "assignment_statement").flatMap(read);
    case "assignment_statement": {
      const values = child(node, "expression_list")?.childrenForFieldName("value") ?? [];
      return child(node, "variable_list")?.childrenForFieldName("name").flatMap((name, i) => bound(name, values[i])) ??
        [];
    }
    case "return_statement":
      return group(child(child(node, "expression_list"), "table_constructor"));
    case "field": {
      const value = field(node, "value");
      return value?.type === "function_definition" || value?.type === "table_constructor"
        ? bound(field(node, "name"), value)
        : [];
    }
    case "if_statement":
    case "elseif_statement":
    case "else_statement":
    case "do_statement":
      return node.namedChildren.flatMap((each) => each.type === "block" ? group(each) : read(each));
    default:
      return [];
  }
}

function bound(target: Node | null, value: Node | null | undefined): Entry[] {
  if (!target || !value || !/^(identifier|(dot|method)_index_expression)$/.test(target.type)) return [];
  const name = field(target, "field") ?? field(target, "method") ?? target;
  const owner = dotted(field(target, "table")?.text ?? "");
  if (/^function_(definition|declaration)$/.test(value.type)) {
    return leaf("function", name, { owner, body: field(value, "body") });
  }
  const block = value.type === "table_constructor" ? value : null;
  if (isUpperCase(name.text) && name.text.length > 1) return leaf("constant", name, { owner, block });
  return group(block, dotted(target.text));
}

const wire: Wire = {
  enter: (body, { head, tail, name }) => [{
    at: body.startIndex,
    text:
      `do local s = _G.debug.getinfo(1, "S").source; if _G.rawget(_G, "${name}") ~= s then _G.rawset(_G, "${name}", s); ` +
      `local f = _G.io.open(${head} .. ${tail}, "a"); f:write(s:match("^@(.*)") or "<string>", "\\n"); f:close() end end; `,
  }],
};

export const grammar: Grammar = {
  wasm: ["@tree-sitter-grammars/tree-sitter-lua", "tree-sitter-lua.wasm"],
  read,
  wire,
  imports: (text, modules) => quotedImports(text, /\brequire/, modules),
  layout: {
    blocks: "end",
    comment: /--\[(?<depth>=*)\[[^]*?\]\k<depth>\]|--.*/,
    literal: /\[(?<level>=*)\[[^]*?\]\k<level>\]/,
  },
  tidy: {
    string(node) {
      if (!node.text.startsWith("[")) node.text = quoted(node.text.slice(1, -1));
    },
    arguments: (node) => drop(node, "(", ")"),
    table_constructor: (node) => drop(node, ","),
  },
};
