/** The values that a file sets outside its functions, and which of them each symbol reads. */
import type { Node } from "web-tree-sitter";
import { digest } from "../fingerprint.ts";
import type { CodeSymbol, Position } from "../types.ts";
import { type Binding, closest, namesIn, SELF, type Use } from "./scopes.ts";
import { hashOf, type ParsedFile, startingIn, type Twig, withParsed } from "./tree.ts";

export interface Value {
  /** With its enclosing types, as a symbol's is. */
  name: string;
  fingerprint: string;
  /** The first and the last line of each place that sets it. */
  lines: [number, number][];
}

export interface ValueReader {
  name: string;
  /** The fingerprints of the values that it reads, itself or through other values. */
  reads: Record<string, string>;
}

/** What a name outside functions stands for. */
interface Definition {
  owner: string | null;
  /** It is known by its bare name only to the statements beside it, as in a Python class. */
  isMember: boolean;
  /** None for a field that varies, which only hides an outer name. */
  nodes: Node[];
  /** What else decides its value. */
  context: string;
}

const CONSTANT = /\b(static|const|constexpr|final|readonly|val|let)\b/;
const VALUE_KINDS = ["constant", "variable", "macro"];

export function valuesOf(dialect: string, text: string): Promise<Value[]> {
  return withParsed(dialect, text, { shallow: true }, (file) => {
    const bodies = bodiesIn(file);
    return [...definitionsIn(file, namesIn(file).bindings)].filter(([, { nodes }]) => nodes.length > 0).map((
      [name, definition],
    ) => ({
      name,
      fingerprint: fingerprintOf(file, definition, bodies),
      lines: definition.nodes.map((
        { startPosition: start, endPosition: end },
      ) => [start.row, end.row - +(end.column === 0)]),
    }));
  });
}

/** The symbols that read any value. */
export function readsOf(dialect: string, text: string, symbols: CodeSymbol[]): Promise<ValueReader[]> {
  return withParsed(dialect, text, {}, (file) => {
    const { uses, bindings } = namesIn(file);
    const definitions = definitionsIn(file, bindings);
    const resolve = resolver(file, definitions, uses);
    const lineStarts = [0, ...[...file.source.matchAll(/\n/g)].map(({ index }) => index + 1)];
    const offsetOf = ({ line, character }: Position) => lineStarts[line] + character;
    const readIn = (start: number, end: number, owner: string | null, withFunctions: boolean) =>
      startingIn(uses, start, end).flatMap((use) => withFunctions || !use.inFunction ? resolve(use, owner) : []);
    const direct = new Map([...definitions].map(([name, { nodes, owner }]) => [
      name,
      new Set(nodes.flatMap((node) => readIn(node.startIndex, node.endIndex, owner, true))),
    ]));
    const bodies = bodiesIn(file);
    const hashes = new Map<string, string>();
    const hashed = (name: string) =>
      hashes.get(name) ?? hashes.set(name, fingerprintOf(file, definitions.get(name)!, bodies)).get(name)!;
    const parents = new Set(symbols.map(({ parent }) => parent));
    return [...Map.groupBy(symbols, ({ name }) => name)].flatMap(([name, overloads]): ValueReader[] => {
      // As with its fingerprint, a type does not answer for its members' bodies.
      const isType = parents.has(name) && !overloads.some(({ kind }) => kind === "function");
      const found = new Set(
        overloads.flatMap(({ range, parent }) =>
          readIn(offsetOf(range.start), offsetOf(range.end), isType ? name : parent, !isType)
        ),
      );
      for (const value of found) for (const next of direct.get(value)!) found.add(next);
      const read = [...found].filter((value) => value !== name && definitions.get(value)!.nodes.length > 0);
      return read.length > 0 ? [{ name, reads: Object.fromEntries(read.map((value) => [value, hashed(value)])) }] : [];
    });
  });
}

function fingerprintOf(file: ParsedFile, { nodes, context }: Definition, bodies: Set<number>): string {
  return digest([hashOf(file, nodes, bodies), context]);
}

/** A table's own functions are symbols, and no part of its value. */
function bodiesIn({ statements }: ParsedFile): Set<number> {
  return new Set(
    statements.flatMap(({ entries }) => entries.flatMap(({ body, block }) => body && !block ? body.id : [])),
  );
}

/** Gives the definitions that a use means, for code inside the type `owner`. */
function resolver(file: ParsedFile, definitions: Map<string, Definition>, uses: Use[]) {
  const seesMembers = file.language.grammar.implicitSelf || file.dialect === "cpp";
  const bases = new Map<string, string[]>();
  for (const { nodes, entries, scope } of file.statements) {
    for (const { name, block } of entries) {
      if (!name || !block) continue;
      const header = startingIn(uses, Math.max(name.endIndex, nodes[0].startIndex), block.startIndex);
      bases.set(joined(scope.owner, name.text), header.map(({ name }) => name));
    }
  }
  function memberOf(owner: string, name: string): string | undefined {
    const lineage = new Set([owner]);
    for (const type of lineage) {
      if (definitions.has(`${type}.${name}`)) return `${type}.${name}`;
      for (const base of bases.get(type) ?? []) lineage.add(base);
    }
  }
  return ({ name, qualifier, inFunction }: Use, owner: string | null): string[] => {
    const owners = owner?.split(".").map((_, at, parts) => parts.slice(0, parts.length - at).join(".")) ?? [];
    const member = name.replace(/^\$/, "");
    if (qualifier === "") return [];
    if (qualifier === null) {
      const inner = owners.map((type) => memberOf(type, name))
        .find((found) => found && (seesMembers || !inFunction || !definitions.get(found)!.isMember));
      return inner ? [inner] : definitions.has(name) ? [name] : [];
    }
    const types = SELF.has(qualifier) ? owners.slice(0, 1) : [...owners, null].map((type) => joined(type, qualifier));
    const found = types.map((type) => memberOf(type, member)).find(Boolean);
    // A namespace is no part of a name.
    const isNamespace = /^(super|crate|self)$/.test(qualifier) && file.dialect === "rust" ||
      file.dialect === "cpp" && file.source.includes(`namespace ${qualifier}`);
    return found ? [found] : isNamespace && definitions.has(name) ? [name] : [];
  };
}

function definitionsIn(file: ParsedFile, bindings: Binding[]): Map<string, Definition> {
  const { dialect, source, root } = file;
  const definitions = new Map<string, Definition>();
  const nodeOf = ({ start, end }: Twig) => root.descendantForIndex(start, end)!;
  const named = file.statements.flatMap(({ entries, nodes, scope }) =>
    entries.flatMap(({ name, kind }) => name ? [{ name, kind, nodes, scope }] : [])
  );
  const code = named.filter(({ kind }) => /^(function|class|property)$/.test(kind!))
    .map(({ name }) => ({ start: name.startIndex })).sort((a, b) => a.start - b.start);

  for (const { name, target, binder, scope } of bindings) {
    const side = closest(target, ({ parent }) => parent === binder) ?? target;
    const text = source.slice(binder.start, binder.end);
    if (startingIn(code, side.start, side.end).length > 0 || /^[^=]*=\s*require\b/.test(text)) continue;
    // A method cannot see the locals of a Ruby file.
    if (dialect === "ruby" && target.type === "identifier" || binder.type === "declaration_command") continue;
    const statement = closest(binder, ({ parent }) => !!parent?.scope) ?? binder;
    const enumeration = /^enum_(assignment|member)/.test(binder.type) &&
      binder.parent!.parent!.children.find(({ field }) => field === "name");
    const owner = enumeration ? joined(scope.owner, source.slice(enumeration.start, enumeration.end)) : scope.owner;
    const varies = scope.inType && !/^(python|ruby|lua)$/.test(dialect) && !/^\p{Lu}/u.test(name) &&
      !CONSTANT.test(source.slice(statement.start, target.start));
    const full = joined(owner, owner ? name.replace(/^\$/, "") : name);
    const isMember = scope.inType || name.includes(".");
    const definition = definitions.get(full) ?? { owner, isMember, nodes: [], context: "" };
    definitions.set(full, definition);
    if (varies) continue;
    const { twigs, place } = partsOf(binder, target, source);
    definition.nodes.push(...twigs.map(nodeOf));
    definition.context += place;
  }
  // Such as PHP's `define`, which is a call.
  for (const { name, kind, nodes, scope } of named) {
    const full = joined(scope.owner, name.text);
    if (
      definitions.has(full) || !VALUE_KINDS.includes(kind!) || /macro_def|function_def|^enum_/.test(nodes.at(-1)!.type)
    ) {
      continue;
    }
    definitions.set(full, { owner: scope.owner, isMember: scope.inType, nodes, context: "" });
  }
  return definitions;
}

/** The syntax that decides one name's value, and its place where that counts too. */
function partsOf(binder: Twig, target: Twig, source: string): { twigs: Twig[]; place: string } {
  const hasValue = ({ children }: Twig) => children.some(({ type }) => type === "=");
  const counts = (twig: Twig) => !hasValue(twig) || /\biota\b/.test(source.slice(twig.start, twig.end));
  if (/^(const_spec|enumerator|enum_member_declaration)$/.test(binder.type) && counts(binder)) {
    const list = binder.parent!.children.filter(({ type }) => type === binder.type);
    const at = list.indexOf(binder);
    const from = list.findLastIndex((twig, index) => index <= at && hasValue(twig));
    const twigs = [...new Set([list[from] ?? binder, binder])];
    return { twigs, place: `${binder.type === "const_spec" ? at : at - from}` };
  }
  // In `a, b = 1, 2`, each name has its own value.
  const items = ({ children }: Twig) => children.filter(({ type }) => /^\w/.test(type));
  const last = binder.children.at(-1)!;
  const names = items(target.parent!).filter(({ type }) => type === target.type);
  const isList = /^(expression_list|right_assignment_list|tuple)$/.test(last.type);
  if (isList && names.length > 1 && items(last).length === names.length) {
    return { twigs: [items(last)[names.indexOf(target)]], place: "" };
  }
  if (binder.type === "for_statement") {
    return { twigs: binder.children.filter(({ field }) => field === "left" || field === "right"), place: "" };
  }
  // The text of Ruby's heredoc follows the statement.
  const next = /<<[-~]?['"]?\w/.test(source.slice(binder.start, binder.end)) &&
    closest(binder, ({ parent }) => !!parent?.children.some(({ type }) => type === "heredoc_body"))
      ?.parent?.children.find(({ type, start }) => type === "heredoc_body" && start >= binder.end);
  return { twigs: next ? [binder, next] : [binder], place: "" };
}

function joined(owner: string | null, name: string): string {
  return owner ? `${owner}.${name}` : name;
}
