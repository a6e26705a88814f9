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
  type Scope,
} from "../grammar.ts";
import { quotedImports } from "../imports.ts";
import { around, atTop, type Dialect, firstIn, isProse, statementsOf, TRACE_MARK, type Wire } from "../splice.ts";
import { tidy } from "./javascript_tidy.ts";

const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);
const WRAPPERS = new Set(["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"]);
/** Calls that give back a function. A constant that any other call makes may be anything. */
const KNOWN_WRAPPER =
  /^(?:\w+\.)?(?:memo|memoize|forwardRef|observer|debounce|throttle|once|curry|(?:wrap|with[A-Z])\w*|\w+Handler|catchAsync)$/;
/** Calls that run a callback as a module. */
const LOADER = /^(?:(?:\w+\.)?define|require|\$|jQuery|(?:\$|jQuery)\(document\)\.ready)$/;
const MAX_NESTING = 8;

/** Reads TypeScript as well, whose grammar extends this one. */
function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_declaration":
    case "generator_function_declaration":
    case "function_signature":
      return callable(node);
    case "method_definition":
    case "method_signature":
    case "abstract_method_signature":
      return callable(node, { label: keyOf(field(node, "name")) });
    case "field_definition":
    case "public_field_definition":
      return bound(field(node, "name") ?? field(node, "property"), field(node, "value"));
    case "class_declaration":
    case "abstract_class_declaration":
      return container("class", node);
    case "interface_declaration":
      return container("interface", node);
    case "enum_declaration":
      return leaf("enum", field(node, "name"));
    case "type_alias_declaration":
      return leaf("type", field(node, "name"));
    case "lexical_declaration":
    case "variable_declaration":
      return parts(children(node, "variable_declarator"), (each) => declared(each, node.firstChild?.type === "const"));
    case "export_statement":
      return exported(node);
    case "ambient_declaration":
    case "expression_statement":
      return node.namedChildren.flatMap((each) => each.type === "statement_block" ? group(each) : read(each));
    case "internal_module":
    case "module":
      return group(field(node, "body"));
    case "assignment_expression":
      return assigned(node);
    case "call_expression":
      return callbacks(node);
    default:
      return [];
  }
}

/** A test suite or a wrapped module is one call with all of the file inside. */
function callbacks(call: Node | null): Entry[] {
  if (call?.type !== "call_expression") return [];
  return [field(call, "function")?.firstNamedChild, field(call, "arguments")?.lastNamedChild].flatMap((each) => {
    const block = each && FUNCTIONS.has(each.type) ? field(each, "body") : null;
    if (block?.type !== "statement_block") return [];
    return [{ block, local: true, exposed: modulesIn(call).some(({ id }) => id === block.id) }];
  });
}

function exported(node: Node): Entry[] {
  const declaration = field(node, "declaration");
  if (declaration) return read(declaration);
  const value = field(node, "value");
  return bound(field(value, "name") ?? child(node, "default"), value);
}

function declared(declarator: Node, constant: boolean): Entry[] {
  const name = field(declarator, "name");
  const value = field(declarator, "value");
  if (name?.type !== "identifier") return [];
  const found = bound(name, value);
  if (found.length > 0 || !constant) return found;
  const inner = KNOWN_WRAPPER.test(field(value, "function")?.text ?? "") && wrappedIn(value);
  if (inner) return leaf("function", name, { body: field(inner, "body") });
  return field(value, "function")?.text === "require" ? [] : leaf("constant", name);
}

/** CommonJS exports, and functions put on an object or a prototype. */
function assigned(node: Node): Entry[] {
  const target = field(node, "left");
  let value = field(node, "right");
  while (value?.type === "assignment_expression") value = field(value, "right");
  const path = target?.text.replace(/\s+/g, "") ?? "";
  if (!/^[\p{L}\d_$.]+$/u.test(path)) return [];
  if (path === "module.exports") {
    if (value?.type !== "object") return bound(field(value, "name") ?? field(target, "property"), value);
    return value.namedChildren.flatMap((member) =>
      (member.type === "pair" ? bound(field(member, "key"), field(member, "value")) : read(member))
        .map((entry) => ({ ...entry, node: member }))
    );
  }
  const owner = path.replace(/^(module\.)?exports\.|^(window|globalThis)\./, "").split(".").slice(0, -1)
    .filter((part) => part !== "prototype").join(".");
  return bound(field(target, "property") ?? target, value).map((entry) => ({ ...entry, owner }));
}

/** A function or a class, under the name that it is bound to. */
function bound(name: Node | null, value: Node | null): Entry[] {
  value = bare(value);
  if (value?.type === "class") return container("class", value, field(value, "body"), name);
  if (!value || !FUNCTIONS.has(value.type)) return [];
  return leaf("function", name, { body: field(value, "body"), label: keyOf(name) });
}

/** A value without its parentheses and casts. */
function bare(value: Node | null): Node | null {
  while (value && WRAPPERS.has(value.type)) value = value.namedChildren.find((each) => !each.isExtra) ?? null;
  return value;
}

function argumentsOf(call: Node | null): Node[] {
  return field(call, "arguments")?.namedChildren.flatMap((each) => each.isExtra ? [] : bare(each) ?? []) ?? [];
}

/** The members of objects, functions behind a wrapper, and all that a wrapped module defines. */
function readSecondary(node: Node, scope: Scope): Entry[] {
  if (!scope.local) return heldBy(node, scope);
  return scope.exposed ? [...read(node).filter(({ local }) => !local), ...heldBy(node, scope)] : [];
}

function heldBy(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "lexical_declaration":
    case "variable_declaration":
      return parts(children(node, "variable_declarator"), (each) => {
        const name = field(each, "name");
        return name?.type === "identifier" ? held(name, field(each, "value"), name.text) : [];
      });
    case "field_definition":
    case "public_field_definition": {
      const name = field(node, "name") ?? field(node, "property");
      return name ? held(name, field(node, "value"), keyOf(name) ?? name.text) : [];
    }
    case "export_statement": {
      const declaration = field(node, "declaration");
      return declaration ? heldBy(declaration, scope) : exposedBy(child(node, "default"), node.lastNamedChild);
    }
    case "return_statement":
      return exposedBy(null, node.lastNamedChild);
    case "expression_statement":
      return heldByExpression(node.firstChild!);
    default:
      return [];
  }
}

function heldByExpression(node: Node): Entry[] {
  if (node.type === "assignment_expression") {
    const target = field(node, "left")!;
    const name = field(target, "property") ?? target;
    let value = field(node, "right");
    while (value?.type === "assignment_expression") value = field(value, "right");
    if (target.text === "module.exports") return exposedBy(name, value);
    const path = pathOf(target);
    const owner = path?.split(".").slice(0, -1).join(".");
    return path ? held(name, value, path).map((entry) => ({ owner, ...entry })) : [];
  }
  if (
    /\.(?:assign|extend|mixin)$/.test(field(field(node, "function"), "property") ? field(node, "function")!.text : "")
  ) {
    const owner = pathOf(argumentsOf(node)[0]);
    if (owner !== null) return membersOf(node, owner);
  }
  return node.type === "new_expression" ? membersOf(node, "") : modulesIn(node).flatMap((block) => group(block));
}

/** `exports.Kiln.prototype` as `Kiln`; null for what is no plain path. */
function pathOf(node: Node | undefined): string | null {
  if (!node || !/^[\p{L}\d_$.]+$/u.test(node.text)) return null;
  return node.text.replace(/^(?:(?:module\.)?exports|window|globalThis)(?:\.|$)|\.prototype\b/g, "");
}

/** What a module gives out as a whole. A function keeps its own name, if it has one. */
function exposedBy(fallback: Node | null, value: Node | null): Entry[] {
  const inner = wrappedIn(value) ?? bare(value);
  const isDefinition = inner && (FUNCTIONS.has(inner.type) || inner.type === "class");
  return [...isDefinition ? bound(field(inner, "name") ?? fallback, inner) : [], ...membersOf(value, "")];
}

function held(name: Node, value: Node | null, path: string, depth = 0): Entry[] {
  return [...bound(name, wrappedIn(value)), ...membersOf(value, path, depth)];
}

/** The function in `memo(forwardRef(() => {}))`. */
function wrappedIn(value: Node | null, depth = 0): Node | null {
  const call = bare(value);
  const callee = call?.type === "call_expression" && depth < MAX_NESTING ? field(call, "function") : null;
  if (!callee || callee.type === "member_expression" && !KNOWN_WRAPPER.test(callee.text)) return null;
  if (modulesIn(call).length > 0) return null;
  const given = argumentsOf(call);
  return given.find(({ type }) => FUNCTIONS.has(type)) ??
    given.map((each) => wrappedIn(each, depth + 1)).find(Boolean) ?? null;
}

/** The functions of an object, also of one that is handed to a call or that a wrapped module makes. */
function membersOf(given: Node | null, owner: string, depth = 0): Entry[] {
  const value = depth < MAX_NESTING ? bare(given) : null;
  if (value?.type === "object") {
    return children(value, "pair", "method_definition").flatMap((member) => {
      const key = field(member, "key");
      const inner = field(member, "value");
      const found = key ? bound(key, inner) : read(member);
      const path = [owner || [], keyOf(key) ?? key?.text].flat().join(".");
      return (found.length > 0 || !key ? found : held(key, inner, path, depth + 1))
        .map((entry) => ({ node: member, owner, ...entry }));
    });
  }
  if (value?.type !== "call_expression" && value?.type !== "new_expression") return [];
  const modules = modulesIn(value);
  if (modules.length > 0) return modules.flatMap((block) => group(block, owner));
  return argumentsOf(value).flatMap((each) =>
    membersOf(each.type === "arrow_function" ? field(each, "body") : each, owner, depth + 1)
  );
}

/** The bodies of a function that is called where it stands, and of those that it or a loader is handed, as in UMD. */
function modulesIn(node: Node | null): Node[] {
  let call = bare(node);
  while (call && /^(?:unary|await)_expression$/.test(call.type)) call = bare(call.lastNamedChild);
  if (call?.type !== "call_expression") return [];
  let callee = bare(field(call, "function"));
  if (/^(?:call|apply)$/.test(field(callee, "property")?.text ?? "")) callee = bare(field(callee, "object"));
  if (!callee || !FUNCTIONS.has(callee.type) && !LOADER.test(callee.text)) return [];
  return [callee, ...argumentsOf(call)].filter(({ type }) => FUNCTIONS.has(type))
    .flatMap((each) => children(each, "statement_block"));
}

function keyOf(name: Node | null): string | undefined {
  if (name?.type === "computed_property_name") return name.text.replace(/[\s'"`]/g, "");
  return name?.type === "string" ? name.text.slice(1, -1) || name.text : undefined;
}

/** Where no file can be written (Deno with no permissions, a browser), the value is printed instead. */
export function wireWith(annotation: string): Wire {
  return {
    enter(body, { head, tail, name }) {
      const signal = `typeof ${name} === "undefined" && ((g${annotation}) => { ` +
        `var v = [${head}, ${tail}].join(""), p = g.process, ` +
        `s = (g.String(new g.Error().stack).split("\\n")[1] || "") + "\\n"; ` +
        `try { (p.getBuiltinModule ? p.getBuiltinModule("fs") : p.mainModule.require("fs")).appendFileSync(v, s); } ` +
        `catch (_) { g.Deno ? g.Deno.stderr.writeSync(new g.TextEncoder().encode(v + s)) : ` +
        `p && p._rawDebug ? p._rawDebug(v + s) : g.console.error(v + s); } ` +
        `try { ${name} = 1; } catch (_) {} })(/** @type {any} */ (globalThis))`;
      if (body.type !== "statement_block") return around(body, `(${signal}, `, ")");
      const isDirective = (node: Node) => isProse(node) && node.firstChild!.type === "string";
      const lead = statementsOf(body).some(isDirective) ? ";" : "";
      return firstIn(body, `${lead}${signal};`, isDirective);
    },
    support: (
      _root,
      { name },
      source,
    ) => [{ at: source.length, text: `\n/** @type {any} */ var ${name}${annotation};\n` }],
  };
}

const dialect: Dialect = {
  // `Object()` gives `any`, so this passes a type check in a project with no types for Node.
  abort: `Object(globalThis).process.kill(Object(globalThis).process.pid, "SIGKILL")`,
  nothing: "void 0",
  enter(body, statement) {
    if (body.type === "statement_block") {
      return firstIn(body, `${statementsOf(body).some(isProse) ? ";" : ""}${statement};`, isProse);
    }
    return body.type.endsWith("_statement")
      ? around(body, `{ ${statement}; `, " }")
      : around(body, `(${statement}, `, ")");
  },
  // Where no file can be written, the line is printed instead.
  trace: (block, { file }) => `shadow_${file}(${block})`,
  support: (root, source, { log, file }) => [
    root.firstChild?.type === "hash_bang_line"
      ? { at: root.firstChild.endIndex, text: "\n// @ts-nocheck" }
      : atTop(source, "// @ts-nocheck\n"),
    {
      at: source.length,
      text: `
;shadow_${file}(0);
function shadow_${file}(block) {
  var g = globalThis, p = g.process, test = g.__vitest_worker__ ? g.__vitest_worker__.filepath : "";
  if (shadow_${file}[block] === test) return;
  shadow_${file}[block] = test;
  try {
    test = test || (g.Deno ? g.Deno.mainModule : g.expect && g.expect.getState ? g.expect.getState().testPath : p.argv[1]);
  } catch (_) {}
  var line = "${TRACE_MARK} ${file} " + block + " " + (test || "") + "\\n";
  try {
    if (g.Deno) g.Deno.stderr.writeSync(new g.TextEncoder().encode(line));
    else (p.getBuiltinModule ? p.getBuiltinModule("fs") : p.mainModule.require("fs")).appendFileSync(${log}, line);
  } catch (_) {
    p && p._rawDebug ? p._rawDebug(line) : g.console.error(line);
  }
}
`,
    },
  ],
};

export const grammar: Grammar = {
  wasm: bundled("javascript"),
  read: (node, { local }) => local ? callbacks(node.firstChild) : read(node),
  readSecondary,
  wire: wireWith(""),
  dialect,
  imports: (text, modules) => quotedImports(text, /\b(?:from|import|require)/, modules),
  prefixes: ["decorator"],
  templates: ["template_string"],
  layout: { strings: ["`"] },
  tidy,
};
