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
import { quotedImports } from "../imports.ts";
import { around, atTop, type Dialect, firstIn, isProse, statementsOf, TRACE_MARK, type Wire } from "../splice.ts";
import { tidy } from "./javascript_tidy.ts";

const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);
const WRAPPERS = new Set(["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"]);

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
    return block?.type === "statement_block" ? [{ block, local: true }] : [];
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
  while (value && WRAPPERS.has(value.type)) value = value.namedChildren.find((each) => !each.isExtra) ?? null;
  if (value?.type === "class") return container("class", value, field(value, "body"), name);
  if (!value || !FUNCTIONS.has(value.type)) return [];
  return leaf("function", name, { body: field(value, "body"), label: keyOf(name) });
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
  wire: wireWith(""),
  dialect,
  imports: (text, modules) => quotedImports(text, /\b(?:from|import|require)/, modules),
  prefixes: ["decorator"],
  templates: ["template_string"],
  layout: { strings: ["`"] },
  tidy,
};
