import type { Node } from "web-tree-sitter";
import {
  bundled,
  callable,
  container,
  type Entry,
  field,
  type Grammar,
  group,
  isUpperCase,
  leaf,
  type Scope,
} from "../grammar.ts";
import { drop, quoted, replace, type Syntax, tidyNumber, unwrap } from "../syntax.ts";

function read(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "function_definition":
      return callable(node);
    case "class_definition":
      return container("class", node);
    case "decorated_definition": {
      const definition = field(node, "definition");
      return definition ? read(definition, scope) : [];
    }
    case "expression_statement":
      return assigned(node.firstChild, scope);
    case "type_alias_statement":
      return leaf("type", field(node, "left")?.descendantsOfType("identifier")[0] ?? null);
    case "if_statement":
    case "try_statement":
    case "with_statement":
    case "for_statement":
    case "while_statement":
    case "match_statement":
    case "case_clause":
      return blocksOf(node);
    default:
      return [];
  }
}

function blocksOf(node: Node): Entry[] {
  return node.namedChildren.flatMap((each) => {
    if (each.type === "block") return group(each);
    return each.type.endsWith("_clause") ? blocksOf(each) : [];
  });
}

function assigned(node: Node | null, scope: Scope): Entry[] {
  const targets: Node[] = [];
  let value = node;
  for (; value?.type === "assignment"; value = field(value, "right")) targets.push(field(value, "left")!);
  while (value?.type === "parenthesized_expression") value = value.namedChildren.find((each) => !each.isExtra) ?? null;
  if (!value) return [];
  const body = value.type === "lambda" ? field(value, "body") : null;
  if (body) return targets.flatMap((name) => name.type === "identifier" ? leaf("function", name, { body }) : []);
  if (scope.inType) return [];
  return targets.flatMap(namesIn).flatMap((name) => isUpperCase(name.text) ? leaf("constant", name) : []);
}

function namesIn(target: Node): Node[] {
  if (target.type === "identifier") return [target];
  return target.type.includes("pattern") ? target.namedChildren.flatMap(namesIn) : [];
}

/** A string on its own does nothing, wherever it stands. */
function isDocstring({ type, children }: Syntax): boolean {
  return type === "expression_statement" && children.length === 1 && children[0].type === "string" &&
    !!children[0].text;
}

function tidyString(node: Syntax): void {
  const prefix = node.children[0]?.text.replace(/['"u]/gi, "").toLowerCase();
  if (prefix === undefined) return;
  const inner = node.children.slice(1, -1);
  const spell = (text: string) => prefix.includes("r") ? `r"${text}"` : quoted(text);
  if (inner.every((each) => each.type === "string_content")) {
    return replace(node, (prefix.includes("b") ? "b" : "") + spell(inner.map((each) => each.text).join("")));
  }
  for (const each of inner) if (each.type === "string_content") each.text = spell(each.text);
  node.children[0].text = prefix;
  node.children.pop();
}

/** Formatters join `"a" "b"` when it fits on a line. */
function joinStrings(node: Syntax): void {
  if (!node.children.every((each) => each.text.startsWith('"'))) return;
  node.type = "string";
  replace(node, `"${node.children.map((each) => each.text.slice(1, -1)).join("")}"`);
}

function dropTupleParentheses(node: Syntax): void {
  if (node.children.length > 2) unwrap(node);
}

function dropListParentheses(node: Syntax): void {
  drop(node, "(", ")");
}

export const grammar: Grammar = {
  wasm: bundled("python"),
  read,
  layout: { blocks: "indent", comment: /#.*/, strings: ['"""', "'''"] },
  templates: ["string", "concatenated_string"],
  isInert: isDocstring,
  tidy: {
    string: tidyString,
    concatenated_string: joinStrings,
    integer: tidyNumber,
    float: tidyNumber,
    tuple: dropTupleParentheses,
    tuple_pattern: dropTupleParentheses,
    import_from_statement: dropListParentheses,
    future_import_statement: dropListParentheses,
    with_clause: dropListParentheses,
    block: (node) => node.children = node.children.filter((each) => !isDocstring(each)),
    class_definition(node) {
      node.children = node.children.filter((each) => each.type !== "argument_list" || each.children.length > 2);
    },
  },
};
