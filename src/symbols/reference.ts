import type { Node } from "web-tree-sitter";
import { rangeOf } from "./reader.ts";
import type { Position, Reference } from "./types.ts";

const IDENTIFIER = /identifier$|^(constant|name|word)$/;
const ACCESS = new Set([".", "?.", "->", "?->", "::", "&."]);
const FUNCTION =
  /^(function(_(definition|declaration|expression|item))?|generator_function(_declaration)?|(singleton_)?method(_(definition|declaration))?|constructor_declaration|arrow_function|lambda(_expression|_literal)?|closure_expression|func_literal)$/;
const PARAMETERS = /parameters$|^parameter(_list)?$/;
/** Nodes through which a name is still being bound, as `a` is in `[a, b] = pair`. */
const PATTERN =
  /pattern(_list)?$|_target$|^(expression_list|left_assignment_list|(pointer|reference|array)_declarator)$/;
/** By type of node, the field that binds a name. */
const BINDERS = new Map(
  Object.entries({
    left:
      "assignment for_statement for_in_statement for_in_clause short_var_declaration range_clause foreach_statement",
    name: "variable_declarator var_spec const_spec function_definition function_declaration class_definition " +
      "named_expression enhanced_for_statement property_declaration",
    pattern: "let_declaration let_condition for_expression val_definition var_definition",
    declarator: "init_declarator declaration",
    parameter: "arrow_function catch_clause",
    alias: "as_pattern",
  }).flatMap(([field, types]) => types.split(" ").map((type) => [type, field])),
);
/** Past this many characters, searching a function for its locals is no longer cheap. */
const SEARCH_LIMIT = 30_000;

/** The name at a position, unless it is in a comment or a string, or is seen to be a local. */
export function referenceAt(root: Node, { line, character }: Position): Reference | null {
  // A cursor just past a name is still on it.
  const node = identifierAt(root, line, character) ?? identifierAt(root, line, character - 1);
  if (!node || node.parent?.type === "variable_name" || isKeywordArgument(node)) return null;
  const qualifier = qualifierOf(node);
  if (qualifier === null && isLocal(node)) return null;
  return { name: node.text, qualifier, range: rangeOf(node) };
}

function identifierAt(root: Node, row: number, column: number): Node | null {
  if (column < 0) return null;
  const node = root.descendantForPosition({ row, column }, { row, column: column + 1 });
  return node && node.isNamed && node.childCount === 0 && IDENTIFIER.test(node.type) ? node : null;
}

function qualifierOf(node: Node): string | null {
  const access = node.previousSibling;
  if (!access) return null;
  const isLuaMethod = access.type === ":" && node.parent?.type === "method_index_expression";
  if (!isLuaMethod && !ACCESS.has(access.text)) return null;
  // Swift puts the dot and the name in a node of their own.
  const target = access.previousSibling ?? node.parent?.previousSibling;
  return target?.text.replace(/\s+/g, "").replace(/\?->|->|::|\?\./g, ".").replace(/^\$this\b/, "this") ?? null;
}

function isKeywordArgument(node: Node): boolean {
  const parent = node.parent;
  if (parent?.type !== "keyword_argument" && parent?.type !== "pair") return false;
  return node.type === "property_identifier" || parent.childForFieldName("name")?.id === node.id;
}

function isLocal(node: Node): boolean {
  const name = node.text;
  for (let scope = node.parent; scope; scope = scope.parent) {
    if (!FUNCTION.test(scope.type) || scope.endIndex - scope.startIndex > SEARCH_LIMIT) continue;
    const uses = scope.descendantsOfType([node.type, "identifier", "shorthand_property_identifier_pattern"])
      .filter((each) => each.text === name);
    if (uses.some((use) => use.parent?.type === "global_statement")) return false;
    if (uses.some((use) => binds(use, scope))) return true;
  }
  return false;
}

/** Whether this use of a name declares it for the given function. */
function binds(use: Node, scope: Node): boolean {
  let node = use;
  let parent = use.parent!;
  while (!isBinder(parent, node) && PATTERN.test(parent.type) && !isOperand(parent, node)) {
    [node, parent] = [parent, parent.parent!];
  }
  const isParameter = PARAMETERS.test(parent.type) || /parameter(_declaration)?$/.test(parent.type);
  if (isParameter ? isOperand(parent, node) : !isBinder(parent, node)) return false;
  // A function's name is bound in the function round it; its parameters are bound in itself.
  let owner = FUNCTION.test(parent.type) && BINDERS.get(parent.type) === "name" ? parent.parent : parent;
  while (owner && !FUNCTION.test(owner.type)) owner = owner.parent;
  return owner?.id === scope.id;
}

function isBinder(parent: Node, node: Node): boolean {
  const field = BINDERS.get(parent.type);
  return !!field && parent.childrenForFieldName(field).some((each) => each.id === node.id);
}

/** A type or a default value, which uses names and binds none. */
function isOperand(parent: Node, node: Node): boolean {
  if (parent.type === "as_pattern" || node.type === "type_identifier") return true;
  return ["type", "value", "right"].some((field) => parent.childForFieldName(field)?.id === node.id);
}
