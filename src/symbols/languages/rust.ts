import type { Node } from "web-tree-sitter";
import {
  bundled,
  callable,
  child,
  children,
  container,
  dotted,
  type Entry,
  field,
  type Grammar,
  group,
  leaf,
} from "../grammar.ts";
import { dottedImports } from "../imports.ts";
import { type Dialect, firstIn, TRACE_MARK, type Wire } from "../splice.ts";
import { drop, type Syntax, unwrap } from "../syntax.ts";

const KINDS: Record<string, string> = {
  struct_item: "struct",
  union_item: "union",
  enum_item: "enum",
  type_item: "type",
  associated_type: "type",
  const_item: "constant",
  static_item: "constant",
  macro_definition: "macro",
};

/** The kinds of item, by the words that start them in a macro. */
const KEYWORDS = new Map(Object.entries({
  fn: "function",
  struct: "struct",
  union: "union",
  enum: "enum",
  trait: "trait",
  mod: "module",
  type: "type",
  const: "constant",
  static: "constant",
  macro_rules: "macro",
  impl: "",
}));

function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_item":
    case "function_signature_item":
      return callable(node);
    case "trait_item":
      return container("trait", node);
    case "impl_item":
      return group(field(node, "body"), typeName(field(node, "type")));
    // A test is often named as the function that it tests, so an inline module is part of its items' names.
    case "mod_item":
      return field(node, "body") ? container("module", node).map((entry) => ({ ...entry, namespace: true })) : [];
    case "foreign_mod_item":
      return group(field(node, "body"));
    default: {
      const name = KINDS[node.type] ? field(node, "name") : null;
      return name?.text === "_" ? [] : leaf(KINDS[node.type], name);
    }
  }
}

/** The grammar leaves what is in a macro as bare tokens. */
function readSecondary(node: Node): Entry[] {
  if (node.type === "macro_definition") {
    return children(node, "macro_rule").flatMap((rule) =>
      itemsIn(field(rule, "right"), { owner: field(node, "name")?.text })
    );
  }
  const call = node.type === "expression_statement" ? node.firstChild : node;
  if (call?.type !== "macro_invocation") return [];
  const tokens = child(call, "token_tree");
  const items = itemsIn(tokens, {});
  const name = tokens?.namedChildren.find((each) => !each.isExtra);
  if (items.length > 0 || name?.type !== "identifier" || !/^(?:[,)}\]]|=>)/.test(name.nextSibling?.text ?? "")) {
    return items;
  }
  // `getter!(width)` makes `width`, where `impl_display!(Kiln)` more likely adds to a type.
  if (/^\p{Ll}/u.test(name.text)) return leaf("function", name);
  return leaf("macro", name, { label: `${field(call, "macro")!.text.split("::").pop()}.${name.text}` });
}

function itemsIn(tree: Node | null, place: Entry, depth = 0): Entry[] {
  if (!tree || depth > 8) return [];
  const entries: Entry[][] = [];
  const words = new Set<string>();
  let item: Node[] = [];
  for (const token of tree.children.slice(1, -1)) {
    if (token.isExtra || item.length === 0 && /^[(*+?,]$/.test(token.type)) continue;
    item.push(token);
    const isBlock = token.type === "token_tree" && token.firstChild?.type === "{";
    words.add(token.type);
    const isValue = words.has("=") && !words.has("fn");
    if (token.type === "token_repetition" && item.length === 1) entries.push(itemsIn(token, place, depth + 1));
    else if (token.type === ";" || isBlock && !isValue) {
      entries.push(itemOf(item, isBlock ? token : null, place, depth));
    } else continue;
    item = [];
    words.clear();
  }
  return entries.flat();
}

function itemOf(tokens: Node[], block: Node | null, place: Entry, depth: number): Entry[] {
  const words = tokens.map(({ text }) => text);
  const at = words.findIndex((word, i) =>
    KEYWORDS.has(word) && words[i - 1] !== "'" && !/^(?:fn|unsafe|async|extern)$/.test(words[i + 1])
  );
  const within = (name: string | undefined, namespace = false) =>
    itemsIn(block, { owner: [place.owner || [], name ?? []].flat().join("."), namespace }, depth + 1);
  // A branch of `cfg_if!`, or a macro within the macro.
  if (at < 0) return itemsIn(block, place, depth + 1);
  if (words[at] === "impl") {
    const header = words.slice(at + 1, -1).join(" ").replace(/->|\bwhere\b[^]*/g, "").replace(/[^]*\bfor (?!<)/, "");
    return within(/(?<![$\w])\w+$/.exec(dotted(header.replace(/' ?\w+|\b(?:mut|dyn) /g, "")))?.[0]);
  }
  const kind = KEYWORDS.get(words[at])!;
  const name = tokens.slice(at + 1).find(({ text }) => !/^(?:ref|mut|!)$/.test(text));
  if (name?.type !== "identifier" || name.text === "_") return [];
  const body = kind === "function" && !words.slice(0, at).includes("const") ? block : null;
  const own = leaf(kind, name, { ...place, first: tokens[0], node: tokens.at(-1), body });
  return /^(?:trait|module|struct)$/.test(kind) ? [...own, ...within(name.text, kind === "module")] : own;
}

/** `&'a mut a::B<T>` as `B`. */
function typeName(type: Node | null): string {
  for (let inner = type; inner; inner = field(type, "type") ?? field(type, "trait") ?? field(type, "name")) {
    type = inner;
  }
  return type ? dotted(type.text.replace(/^\[([^;]*).*\]$/s, "$1")) : "";
}

/** rustfmt puts braces round the value of a closure or a match arm when it is long, and takes them off when it is short. */
function dropLoneBraces(node: Syntax): void {
  const value = node.children.at(-1);
  while (value?.type === "block" && value.children.length === 3) unwrap(value);
}

/** After `return`, `break` and `continue` a semicolon means nothing, and rustfmt adds one. */
function dropIdleSemicolon(node: Syntax): void {
  if (/^(return|break|continue|while|for)_expression$/.test(node.children[0]?.type)) drop(node, ";");
}

/** A `const fn` can do no I/O, so it becomes a plain one. The compiler says so where that cannot be. */
const wire: Wire = {
  enter(body, { head, tail }, definition) {
    const text = `{ extern crate std as shadow_std; ` +
      `static ONCE: shadow_std::sync::Once = shadow_std::sync::Once::new(); ONCE.call_once(|| { ` +
      `let _ = shadow_std::fs::write([${head}, ${tail}].concat(), file!()).is_ok(); }); };`;
    const keyword = definition.children.find((node) => node.type === "function_modifiers")?.children
      .find((node) => node.type === "const");
    return [
      ...keyword ? [{ at: keyword.startIndex, end: keyword.endIndex, text: "" }] : [],
      ...firstIn(body, text, (node) => node.type === "inner_attribute_item"),
    ];
  },
};

const dialect: Dialect = {
  // The `if` keeps the rest from being unreachable, which a crate may deny.
  abort: "if true { ::std::process::abort() }",
  nothing: "()",
  refusal: (name) => `compile_error!("${name}")`,
  enter: (body, statement) => firstIn(body, `${statement};`, ({ type }) => type === "inner_attribute_item"),
  // Building takes longer than Cargo's tests do, so there is no gain in knowing which of them ran.
  trace: (block, { log, file }) =>
    `{ extern crate std as shadow; static ONCE: shadow::sync::Once = shadow::sync::Once::new(); ` +
    `ONCE.call_once(|| { let _ = shadow::fs::OpenOptions::new().append(true).open(${log})` +
    `.and_then(|mut log| shadow::io::Write::write_all(&mut log, b"${TRACE_MARK} ${file} ${block} \\n")).is_ok(); }); }`,
  skips: (node) => node.type === "token_tree" || isTest(node) || isConstant(node),
};

function isTest(node: Node | null): boolean {
  if (node?.type !== "function_item") return false;
  for (; node; node = node.parent) {
    for (let above = node.previousNamedSibling; above?.type.match(/^attribute_item$|comment$/);) {
      if (/^#\[(?:cfg\(test\)|(?:\w+::)*(?:test|bench)\b)/.test(above.text)) return true;
      above = above.previousNamedSibling;
    }
  }
  return false;
}

/** A `const fn` can neither signal nor abort. */
function isConstant(node: Node): boolean {
  return node.children.some(({ type, text }) => type === "function_modifiers" && /\bconst\b/.test(text));
}

export const grammar: Grammar = {
  wasm: bundled("rust"),
  read,
  readSecondary,
  wire,
  dialect,
  imports: (text, modules) => dottedImports(text, "(?:pub(?:\\(\\w+\\))? )?use", modules),
  layout: { terminated: true, literal: /\bb?r(?<hashes>#*)"[^]*?"\k<hashes>|'\w+\b(?!')/, strings: ['"'] },
  prefixes: ["attribute_item"],
  semicolons: true,
  tidy: {
    closure_expression: dropLoneBraces,
    match_arm: dropLoneBraces,
    expression_statement: dropIdleSemicolon,
  },
};
