import type { Grammar } from "../grammar.ts";
import { drop, quoted, replace, type Syntax, tidyNumber, unwrap } from "../syntax.ts";

/** Formatters add and drop the quotes round a property's name. */
function unquoteKey(node: Syntax): void {
  const key = node.children.find((each) => each.type === "string");
  const separator = node.children.findIndex((each) => /^(:|=|type_annotation|formal_parameters)$/.test(each.type));
  if (key && (separator < 0 || node.children.indexOf(key) < separator)) key.text = key.text.slice(1, -1);
}

/** `a && (b && c)` is printed as `a && b && c`, and a long union starts with a bar. */
function flattenChain(node: Syntax, operator: string): void {
  const continues = (each: Syntax) => each.type === node.type && each.children[1]?.text === operator;
  const [first, ...rest] = node.children[0].text === operator ? node.children.slice(1) : node.children;
  if (rest.length === 0) {
    return void Object.assign(node, { type: first.type, text: first.text, children: first.children });
  }
  // The list on the left is extended in place, since copying it at each link would be quadratic.
  node.children = continues(first) ? first.children : [first];
  for (const each of rest) for (const part of continues(each) ? each.children : [each]) node.children.push(part);
}

/** Some formatters put braces round the lone statement of an `if` or a loop. */
function dropLoneBraces(node: Syntax): void {
  for (const each of node.children) if (each.type === "statement_block" && each.children.length === 3) unwrap(each);
}

/** Text between tags is wrapped anew, with `{" "}` for a space at the end of a line. Only its words count. */
function tidyElement(node: Syntax): void {
  node.children = node.children.flatMap((each) => {
    if (each.type === "jsx_text") return each.text.split(/\s+/).map((text) => ({ ...each, text }));
    const inner = each.type === "jsx_expression" ? each.children.slice(1, -1) : null;
    return inner?.every(({ text }) => text === '" "') ? [] : [each];
  });
}

/** What Prettier, Biome and `deno fmt` change, beyond commas, semicolons and parentheses. */
export const tidy: Grammar["tidy"] = {
  string(node) {
    // TypeScript's keyword `string` has this type too.
    if (node.text !== "string") node.text = quoted(node.text.slice(1, -1));
  },
  number(node) {
    tidyNumber(node);
    node.text = node.text.replace(/\.(?!\d)/, "");
  },
  regex_flags: (node) => node.text = [...node.text].sort().join(""),
  empty_statement: (node) => replace(node, ""),
  statement_block: (node) => drop(node, "empty_statement"),
  pair: unquoteKey,
  pair_pattern: unquoteKey,
  property_signature: unquoteKey,
  method_definition: unquoteKey,
  method_signature: unquoteKey,
  field_definition: unquoteKey,
  public_field_definition: unquoteKey,
  enum_assignment: unquoteKey,
  object_type: (node) => drop(node, ","),
  interface_body: (node) => drop(node, ","),
  union_type: (node) => flattenChain(node, "|"),
  intersection_type: (node) => flattenChain(node, "&"),
  binary_expression(node) {
    const operator = node.children[1]?.text;
    if (operator === "&&" || operator === "||" || operator === "??") flattenChain(node, operator);
  },
  arrow_function(node) {
    const parameters = node.children.find((each) => each.type === "formal_parameters");
    if (parameters?.children.length === 3) unwrap(parameters);
  },
  new_expression(node) {
    node.children = node.children.filter((each) => each.type !== "arguments" || each.children.length > 2);
  },
  if_statement: dropLoneBraces,
  else_clause: dropLoneBraces,
  for_statement: dropLoneBraces,
  for_in_statement: dropLoneBraces,
  while_statement: dropLoneBraces,
  jsx_element: tidyElement,
};
