/** Tells the names that a file defines from its locals, and finds the uses that no local accounts for. */
import type { Scope } from "../grammar.ts";
import type { ParsedFile, Twig } from "./tree.ts";

export interface Use {
  name: string;
  start: number;
  /** What stands before the dot: null for nothing, and empty for a local or an expression. */
  qualifier: string | null;
  inFunction: boolean;
}

/** A name that is given a value outside any function. */
export interface Binding {
  name: string;
  target: Twig;
  /** The declaration or assignment. */
  binder: Twig;
  scope: Scope;
}

const words = (text: string) => new Set(text.split(" "));
const NAME = /identifier(_pattern)?$|^(constant|name|word|(global|class)_variable|variable_name)$/;
/** Unless it follows a dot, such a name is a key or a label. */
const KEY = /^(property|field|statement)_identifier$/;
const ACCESS = words(". ?. -> ?-> :: &.");
export const SELF = words("self this cls Self $this static super");
const FUNCTION =
  /^(((local_|generator_|anonymous_|arrow_)?function|(singleton_)?method|constructor|init|lambda)(_(definition|declaration|expression|item|statement|literal))?|closure_expression|func_literal|secondary_constructor|accessor_declaration|computed_property|getter|setter)$/;
const COMPREHENSION = /_comprehension$|^generator_expression$/;
const BLOCK =
  /^(\w*block|compound_statement|statements|function_body|\w*for_(\w+_)?(statement|expression|loop)|foreach_statement|(if|while)_(statement|expression)|catch_clause|match_arm|case_clause|\w+_case|class_body|try_with_resources_statement)$/;
const PARAMETER = /parameter(s|_list|_declaration)?$/;
/** Nodes through which a name is still being bound, as `a` is in `[a, b] = pair`. */
const PATTERN =
  /pattern(_list)?$|_target$|^((expression|left_assignment|variable)_list|(multi_)?variable_declaration|identifiers|(pointer|reference|array|structured_binding)_declarator)$/;
const OPERAND = words("type right default_value key size condition external_name");
/** Where a local belongs to its whole function, and a block makes no scope. */
const FUNCTION_SCOPED = words("python php ruby shell");
/** Where a local hides an outer name even before its declaration. */
const HOISTING = words("python javascript typescript tsx");

/** By type of node, the fields that bind a name. */
const BINDERS = Map.groupBy(
  Object.entries({
    left: "assignment augmented_assignment operator_assignment for_statement for_in_statement for_in_clause " +
      "short_var_declaration range_clause foreach_statement",
    name: "variable_declarator var_spec const_spec named_expression enhanced_for_statement property_declaration " +
      "const_item static_item preproc_def enumerator public_field_definition enum_assignment property_element " +
      "enum_member_declaration variable_assignment for_numeric_clause declaration_expression declaration_pattern " +
      "instanceof_expression resource catch_declaration val_declaration var_declaration",
    property: "field_definition",
    pattern: "let_declaration let_condition for_expression val_definition var_definition match_arm case_clause",
    declarator: "init_declarator declaration field_declaration for_range_loop",
    parameter: "arrow_function catch_clause",
    parameters: "lambda_expression",
    alias: "as_pattern type_switch_statement",
    item: "for_statement",
    variable: "for_statement",
    bound_identifier: "if_statement guard_statement while_statement",
  }).flatMap(([field, types]) => types.split(" ").map((type) => ({ type, field }))),
  ({ type }) => type,
);
/** These change a name that is declared elsewhere, so they bind only outside functions. */
const ASSIGNMENT = /^((augmented_)?assignment_expression|assignment_statement)$/;
const PART = /^(attribute|subscript|(member|subscript|dot_index|bracket_index)_expression|element_reference)$/;

export function namesIn(file: ParsedFile): { uses: Use[]; bindings: Binding[] } {
  const { dialect, source } = file;
  const textOf = ({ start, end }: Twig) => source.slice(start, end);
  const locals = new Map<Twig, Map<string, number>>();
  const globals = new Map<Twig | null, Set<string>>();
  const bindings: Binding[] = [];
  const candidates: { leaf: Twig; name: string; qualifier: string | null }[] = [];
  const isScope = ({ type, scope }: Twig) =>
    !!scope || FUNCTION.test(type) || (FUNCTION_SCOPED.has(dialect) ? COMPREHENSION : BLOCK).test(type);

  function declare(scope: Twig, name: string, from: number): void {
    const names = locals.get(scope) ?? locals.set(scope, new Map()).get(scope)!;
    if (!names.has(name)) names.set(name, from);
  }

  /** Whether the name is being bound here, and so is no use. */
  function bind(leaf: Twig, name: string): boolean {
    const binder = binderOf(leaf, name, dialect);
    if (!binder) return false;
    if (PARAMETER.test(binder.type)) {
      const owner = closest(binder, (twig) => isScope(twig) || /^class_de/.test(twig.type))!;
      // Python works out a default before any parameter is there.
      const list = dialect === "python" && closest(binder, ({ type }) => type.endsWith("parameters"));
      if (!owner.scope) declare(owner, name, list ? list.end : leaf.end);
      return true;
    }
    const owner = closest(binder, isScope)!;
    if (owner.scope) bindings.push({ name, target: leaf, binder, scope: owner.scope });
    else if (ASSIGNMENT.test(binder.type) && binder.parent?.type !== "variable_declaration") return false;
    else {
      const body = owner.children.find(({ field }) => field === "body");
      const value = binder.children.findLast(({ field }) => field === "value" || field === "right");
      const isHeader = owner === binder || binder.type.endsWith("_statement") && !ASSIGNMENT.test(binder.type);
      const after = isHeader ? (value && value !== body && binder.type !== "match_arm" ? value : leaf) : binder;
      const hoisted = FUNCTION.test(owner.type) && owner !== binder ? body ?? owner : owner;
      declare(owner, name, HOISTING.has(dialect) ? hoisted.start : after.end);
    }
    return true;
  }

  for (const leaf of file.leaves) {
    if (!NAME.test(leaf.type)) {
      for (const name of namesInText(leaf, dialect, source)) candidates.push({ leaf, name, qualifier: null });
      continue;
    }
    const name = textOf(leaf);
    const { before } = leaf;
    const parent = leaf.parent!;
    if (before && (ACCESS.has(before.type) || before.type === ":" && parent.type === "method_index_expression")) {
      candidates.push({ leaf, name, qualifier: qualifierOf(before, source) });
    } else if (/^global_(statement|declaration)$/.test(parent.type) && dialect !== "csharp") {
      const owner = closest(leaf, ({ type }) => FUNCTION.test(type));
      globals.set(owner, (globals.get(owner) ?? new Set<string>()).add(name));
    } else if (leaf.field === "name" && /^(function|class)_(definition|declaration|item)$/.test(parent.type)) {
      const owner = closest(parent.parent, isScope)!;
      if (!owner.scope) declare(owner, name, owner.start);
    } else if (!bind(leaf, name) && !isLabel(leaf)) {
      const isCommand = leaf.type === "word" || leaf.field === "name" && parent.type === "method_invocation";
      candidates.push({ leaf, name, qualifier: isCommand ? "" : null });
      const assigned = partAssigned(leaf, source);
      const scope = assigned && closest(leaf, isScope)!.scope;
      if (scope) bindings.push({ ...assigned, target: leaf, scope });
    }
  }

  function isLocal(leaf: Twig, name: string): boolean {
    for (let twig = leaf.parent; twig; twig = twig.parent) {
      if (globals.get(twig)?.has(name)) return false;
      if ((locals.get(twig)?.get(name) ?? Infinity) <= leaf.start) return true;
      if (dialect === "php" && name[0] === "$" && /^(function|method)_de/.test(twig.type)) return true;
    }
    return false;
  }

  const uses = candidates.flatMap(({ leaf, name, qualifier }): Use[] => {
    if (qualifier === null && isLocal(leaf, name)) return [];
    const isOfLocal = qualifier && !SELF.has(qualifier) && isLocal(leaf, qualifier);
    const inFunction = !closest(leaf, ({ type, scope }) => !!scope || FUNCTION.test(type))?.scope;
    return [{ name, start: leaf.start, qualifier: isOfLocal ? "" : qualifier, inFunction }];
  });
  return { uses, bindings };
}

export function closest(from: Twig | null, test: (twig: Twig) => boolean): Twig | null {
  while (from && !test(from)) from = from.parent;
  return from;
}

/** The node that declares or assigns a name, if this is where it does. */
function binderOf(leaf: Twig, name: string, dialect: string): Twig | null {
  if (leaf.type === "type_identifier") return null;
  for (let twig = leaf; twig.parent; twig = twig.parent) {
    const { type, children } = twig.parent;
    const isFirst = children[0] === twig;
    // A pattern that is matched against compares with a name that has a capital.
    if (/^(match_arm|case_clause|let_condition)$/.test(type) && /^\p{Lu}/u.test(name)) return null;
    const binds = BINDERS.get(type)?.some(({ field }) => field === twig.field) ||
      (isFirst && (ASSIGNMENT.test(type) || /^(const_element|enumerator)$/.test(type))) ||
      (dialect === "kotlin" && /^(property_declaration|for_statement)$/.test(type) && twig !== leaf) ||
      (type === "for_generic_clause" && twig.type === "variable_list") ||
      (type === "variable_declaration" && twig.type === "variable_list") ||
      (type === "declaration_command" && twig.type === "variable_name");
    if (binds) return type === "assignment_expression" && twig.parent.parent?.type === "arguments" ? null : twig.parent;
    const isValue = twig.field === "value" && type !== "pair_pattern";
    if (isValue || OPERAND.has(twig.field!) || leaf.before?.type === "=" || type === "as_pattern") return null;
    if (PARAMETER.test(type)) return twig.parent;
    if (!PATTERN.test(type)) return null;
  }
  return null;
}

/** A keyword argument, or the key of a record. */
function isLabel(leaf: Twig): boolean {
  const { type, children, parent } = leaf.parent!;
  if (KEY.test(leaf.type) || type === "value_argument_label" || leaf.field === "external_name") return true;
  if (type === "literal_element" && parent?.type === "keyed_element" && parent.children[0] === leaf.parent) {
    const literal = parent.parent?.parent?.children[0].type ?? "";
    return !/map|slice|array/.test(literal);
  }
  const isArgument = /^(keyword_argument|(value_)?argument|field|element_value_pair)$/.test(type) ||
    parent?.type === "arguments" && type === "assignment_expression";
  return isArgument && children[0] === leaf && /^[=:]$/.test(children[1]?.type);
}

function qualifierOf(access: Twig, source: string): string {
  const before = access.before;
  if (!before) return "";
  // Python's `type(self).X` and `self.__class__.X`, JavaScript's `this.constructor.X` and Ruby's `self.class::X`.
  const lead = source.slice(Math.max(0, before.end - 20), before.end);
  if (/(type\(self\)|self\.(__class__|class)|this\.constructor)$/.test(lead)) return "self";
  const text = source.slice(before.start, before.end);
  const isChained = before.before && ACCESS.has(before.before.type) && !/^\p{Lu}/u.test(text);
  return isChained || !/^[\p{L}_$]/u.test(text) ? "" : text;
}

/** `TABLE[key] = 1` gives a value to `TABLE`, and `M.limit = 1` to `M.limit`. */
function partAssigned(leaf: Twig, source: string): Pick<Binding, "name" | "binder"> | null {
  let target = leaf;
  while (target.parent && PART.test(target.parent.type) && target.parent.children[0] === target) target = target.parent;
  const side = target.parent?.type === "variable_list" ? target.parent : target;
  const binder = side.parent;
  if (target === leaf || !binder?.type.includes("assignment") || binder.children[0] !== side) return null;
  const name = /^[\p{L}\d_$]+(\.[\p{L}\d_$]+)?/u.exec(source.slice(target.start, target.end).replace(/^module\./, ""));
  return name && { name: name[0], binder };
}

/** Names that the grammar leaves inside a token: in a C macro's text, a Rust format string or a Kotlin template. */
function namesInText(leaf: Twig, dialect: string, source: string): string[] {
  const find = (pattern: RegExp, start = leaf.start) =>
    [...source.slice(start, leaf.end).matchAll(pattern)].flatMap((match) => match[1] ?? []);
  if (leaf.type === "preproc_arg") return find(/"(?:\\.|[^"\\])*"|\/\/.*|\b([A-Za-z_]\w*)/g);
  if (leaf.type !== "string_content") return [];
  if (dialect === "rust" && leaf.parent?.parent?.type === "token_tree") return find(/\{\{|\{(\w+)[:}]/g);
  return dialect === "kotlin" ? find(/\$(\w+)/g, leaf.start - 1) : [];
}
