import type { Node } from "web-tree-sitter";
import {
  child,
  children,
  container,
  dotted,
  type Entry,
  field,
  type Grammar,
  group,
  isUpperCase,
  leaf,
  parts,
  type Scope,
} from "../grammar.ts";
import { quotedImports } from "../imports.ts";
import { atTop, firstIn, type Wire } from "../splice.ts";
import { layout, maskMacros, scan, tidy } from "./c_macros.ts";

const TYPES: Record<string, string> = {
  class_specifier: "class",
  struct_specifier: "struct",
  union_specifier: "union",
  enum_specifier: "enum",
};

/** Reads C++ as well, whose grammar extends this one. */
function read(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "function_definition":
      return defined(node, scope);
    case "declaration":
    case "field_declaration":
      return [
        ...definedType(field(node, "type")),
        ...parts(node.childrenForFieldName("declarator"), (each) => declared(each, node, scope)),
      ];
    case "type_definition":
      return typedef(node);
    case "alias_declaration":
    case "concept_definition":
      return leaf("type", field(node, "name"));
    case "preproc_def":
      // With no value it is an include guard or a switch.
      return field(node, "value") ? leaf("macro", field(node, "name")) : [];
    case "preproc_function_def":
      return leaf("macro", field(node, "name"));
    case "preproc_if":
    case "preproc_ifdef":
    case "preproc_elif":
    case "preproc_elifdef":
    case "preproc_else":
    case "declaration_list":
      return group(node);
    case "namespace_definition":
    case "linkage_specification":
    case "template_declaration":
      return node.namedChildren.flatMap((each) => read(each, scope));
    case "friend_declaration":
      return children(node, "function_definition").flatMap((each) => defined(each, scope));
    default:
      return definedType(node);
  }
}

function definedType(node: Node | null, name = field(node, "name")): Entry[] {
  const kind = node && TYPES[node.type];
  const body = kind ? field(node, "body") : null;
  if (!kind || !body) return [];
  if (!name) {
    if (kind !== "enum") return [];
    return children(body, "enumerator").flatMap((each) => leaf("constant", field(each, "name"), { node: each }));
  }
  const named = qualified(name);
  return (kind === "enum" ? leaf(kind, name) : container(kind, node, body, name)).map((entry) => ({
    ...entry,
    ...named,
  }));
}

/** `typedef struct tag { … } name` is known by both names. */
function typedef(node: Node): Entry[] {
  const type = field(node, "type");
  const tag = field(type, "name");
  const names = node.childrenForFieldName("declarator").map((each) => unwind(each).name);
  const [first] = definedType(type, tag ?? names[0]);
  const others = names.filter((name) => name.text !== first?.name?.text);
  return [...first ? [first] : [], ...others.flatMap((name) => leaf("type", name))];
}

/** Finds the name inside a declarator, and tells `int *f()` from `int (*f)()`. */
function unwind(declarator: Node): { name: Node; call: Node | null } {
  let name = declarator;
  let call = null;
  while (name.type.endsWith("_declarator")) {
    if (name.type === "function_declarator") call = name;
    else if (!/^(parenthesized|attributed)_/.test(name.type)) call = null;
    const inner = field(name, "declarator") ??
      name.namedChildren.find((each) => /declarator|identifier|name/.test(each.type));
    if (!inner) break;
    name = inner;
  }
  return { name, call };
}

/** Splits `A<T>::b` into an owner and a name. */
function qualified(whole: Node): Entry {
  const owners = [];
  let name = whole;
  for (
    let inner;
    /^(qualified_identifier|template_\w+)$/.test(name.type) && (inner = field(name, "name"));
    name = inner
  ) {
    owners.push(dotted(field(name, "scope")?.text ?? ""));
  }
  const text = name.type === "operator_cast" ? name.text.replace(/\(.*/s, "") : name.text;
  const label = text.replace(/\s+(?!\w)|(?<!\w)\s+/g, "").replace(/\s+/g, " ").replaceAll("::", ".");
  return { name, label, owner: owners.filter(Boolean).join(".") };
}

function defined(node: Node, scope: Scope): Entry[] {
  const declarator = field(node, "declarator");
  const body = field(node, "body") ?? child(node, "try_statement");
  if (!declarator) return [];
  const { name, call } = unwind(declarator);
  // `TEST(Kiln, Fires) { … }` is `Kiln.Fires`.
  if (call && !field(node, "type") && !scope.inType && isUpperCase(name.text)) {
    const words = field(call, "parameters")!.namedChildren.filter((each) => /^\w+$/.test(each.text));
    if (words[0]) return leaf("function", words.at(-1)!, { body, label: words.map((each) => each.text).join(".") });
  }
  return leaf("function", name, { ...qualified(name), body });
}

function declared(declarator: Node, statement: Node, scope: Scope): Entry[] {
  const { name, call } = unwind(declarator);
  const named = qualified(name);
  const words = children(statement, "storage_class_specifier", "type_qualifier").map((each) => each.text);
  if (call || named.name!.type === "operator_cast") {
    // The definition of a `static` function is in the same file, and stands for it.
    if (words.includes("static") && !scope.inType) return [];
    const isMacroCall = isUpperCase(name.text) && !field(statement, "type") && !scope.owner?.endsWith(name.text);
    return isMacroCall ? [] : leaf("function", name, named);
  }
  const value = field(declarator, "value") ?? field(statement, "default_value");
  if (value?.type === "lambda_expression") return leaf("function", name, { ...named, body: field(value, "body") });
  if (!value || scope.inType && !words.includes("static")) return [];
  const isConstant = words.some((word) => /^const(expr)?$/.test(word)) ||
    child(field(declarator, "declarator"), "type_qualifier");
  return isConstant ? leaf("constant", name, named) : [];
}

/** The signal is a declaration, as C89 wants first. It includes no header, which would come before `_GNU_SOURCE`. */
const wire: Wire = {
  enter: (body, { name }) =>
    body.type === "compound_statement"
      ? firstIn(body, `int ${name}_ __attribute__((unused)) = ${name}_AT_RUN_TIME;`)
      : [],
  support(_root, { head, tail, name }, source) {
    const link = (symbol: string) => `__asm__("${Deno.build.os === "darwin" ? "_" : ""}${symbol}")`;
    return [atTop(
      source,
      `#ifndef ${name}_AT_RUN_TIME
#ifdef __cplusplus
#define ${name}_AT_RUN_TIME (__builtin_is_constant_evaluated() ? 0 : ${name}())
#else
#define ${name}_AT_RUN_TIME ${name}()
#endif
extern int ${name}_creat(const char *, unsigned) ${link("creat")};
extern long ${name}_write(int, const void *, unsigned long) ${link("write")};
extern int ${name}_close(int) ${link("close")};
static __inline__ int ${name}(void) { static int done; if (!done) { int file = ${name}_creat(${head} ${tail}, 0600);
done = 1; ${name}_write(file, __FILE__, sizeof __FILE__ - 1); ${name}_close(file); } return 0; }
#endif
#line 1
`,
    )];
  },
};

export const grammar: Grammar = {
  wasm: ["tree-sitter-c", "tree-sitter-c.wasm"],
  read,
  wire,
  imports: (text, modules) => quotedImports(text, /#\s*include/, modules),
  mask: maskMacros,
  templates: ["concatenated_string"],
  layout,
  scan,
  tidy,
};
