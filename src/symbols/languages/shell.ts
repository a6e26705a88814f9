import type { Node } from "web-tree-sitter";
import {
  bundled,
  callable,
  children,
  type Entry,
  field,
  type Grammar,
  group,
  isUpperCase,
  leaf,
  parts,
} from "../grammar.ts";
import { quotedImports } from "../imports.ts";
import { around, firstIn, type Wire, withoutDollars } from "../splice.ts";
import { drop, quoted, replace, type Syntax } from "../syntax.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_definition":
      return callable(node);
    case "variable_assignment":
      return assigned(node, false);
    case "declaration_command":
      return parts(
        children(node, "variable_assignment"),
        (each) => assigned(each, /^(readonly|\w+ +-\w*r)/.test(node.text)),
      );
    case "list":
    case "redirected_statement":
      return node.namedChildren.flatMap(read);
    case "compound_statement":
    case "if_statement":
    case "elif_clause":
    case "else_clause":
    case "case_statement":
    case "case_item":
      return group(node);
    default:
      return [];
  }
}

function assigned(node: Node, readonly: boolean): Entry[] {
  const name = field(node, "name");
  return name?.type === "variable_name" && (readonly || isUpperCase(name.text)) ? leaf("constant", name) : [];
}

/** Quotes are alike only round text in which nothing expands. */
function tidyString(node: Syntax): void {
  if (/^['"][^$`\\]*$/.test(node.text)) replace(node, quoted(node.text.slice(1, -1)));
}

const wire: Wire = {
  enter(body, { head, tail, name }) {
    const file = withoutDollars(head + tail).replaceAll("`", "\\`");
    // The function may start by reading `$?`, and `&& :` keeps a failure in it from tripping `set -e`.
    const text = `${name}=$?; command printf '%s\\n' "\${BASH_SOURCE-}" >>${file}; (exit $${name}) && :;`;
    return /^(?:compound_statement|subshell)$/.test(body.type)
      ? firstIn(body, text)
      : around(body, `{ ${text} `, "; }");
  },
};

export const grammar: Grammar = {
  wasm: bundled("bash"),
  read,
  wire,
  imports: (text, modules) => quotedImports(text, /^\s*source/, modules),
  templates: ["heredoc_redirect", "herestring_redirect"],
  layout: { comment: /(?<!\S)#.*/, literal: /<<-? ?['"\\]?(?<tag>\w+)\b[^]*?^[ \t]*\k<tag>$/, strings: ['"', "'"] },
  tidy: {
    string: tidyString,
    raw_string: tidyString,
    function_definition: (node) => drop(node, "function", "(", ")"),
    command_substitution: (node) => drop(node, "`", "$(", ")"),
  },
};
