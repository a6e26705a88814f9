/** Follows a name through scopes, imports and written types. Where two readings differ, it gives none. */
import type { Binding, Mention, Module, Package, Scope, Space, Term } from "../../symbols/bindings.ts";
import type { Codebase } from "../codebase.ts";
import type { SourceFile } from "../sources.ts";
import { Repository } from "./files.ts";
import { isResolvable, type Target, type Use } from "./types.ts";
import { surfaceUnit, type Unit } from "./units.ts";

type Meaning =
  | { kind: "binding"; unit: Unit; binding: Binding; owner?: Scope }
  | { kind: "scope" | "inherited"; unit: Unit; scope: Scope }
  | { kind: "module"; module: Module; key: string }
  | { kind: "outside"; package: string; path: string[] }
  | { kind: "instance" | "wrapped"; of: Meaning };

/** Null where a name is there but could be anything, and undefined where it is not there. */
type Found = Meaning | null | undefined;

/** No real name takes a tenth as many. */
const MAX_STEPS = 20_000;

/** Answers questions about one file, one at a time, from the repository as it is now. */
export class Resolver {
  #files: Repository;
  #modules = new Map<string, Meaning | null>();
  #open = new Map<object, Set<string>>();
  #steps = 0;

  constructor(codebase: Codebase, private home: Unit, edited: SourceFile[] = []) {
    this.#files = new Repository(codebase, [...edited, home.source]);
  }

  /** Null for a local, and undefined where nothing is known. */
  async useOf({ name, position, term, call }: Mention): Promise<Use | null | undefined> {
    this.#steps = 0;
    const found = await this.#evaluate(term, this.home);
    if (!found) return undefined;
    const meaning = await this.#origin(found, call !== undefined);
    const target = await this.#targetOf(meaning) ?? await this.#targetOf(found);
    if (!target) return null;
    const range = { start: position, end: { line: position.line, character: position.character + name.length } };
    const isClass = meaning.kind === "binding" && meaning.binding.isClass;
    const member = call && isClass && this.home.language.initializer?.(target.symbol.split(".").at(-1)!);
    const initializer = member && await this.#member(meaning, member, "call");
    const runs = initializer && initializer.kind === "binding" && await this.#targetOf(initializer);
    return { range, target, isCall: call !== undefined, initializer: runs || undefined };
  }

  async #targetOf(meaning: Meaning): Promise<Target | null> {
    if (meaning.kind === "outside") return { package: meaning.package, symbol: meaning.path.join(".") || "default" };
    const position = meaning.kind === "binding" && meaning.binding.position;
    if (!position) return null;
    const { source } = meaning.unit;
    const symbol = (await source.outline()).symbols.findLast(({ nameRange: { start } }) =>
      start.line === position.line && start.character === position.character
    );
    return symbol ? { file: source.file, symbol: symbol.name } : null;
  }

  /** Through imports and other names for the same thing. A module that is called is its default export. */
  async #origin(meaning: Meaning, isCalled = false): Promise<Meaning> {
    if (meaning.kind === "module" && isCalled) {
      const exported = await this.#member(meaning, "default", "value");
      return exported && exported.kind !== "module" ? await this.#origin(exported) : meaning;
    }
    if (meaning.kind !== "binding" || meaning.binding.isDefinition) return meaning;
    const { binding, unit } = meaning;
    const origin = await this.#once(binding, "origin", async () => {
      const value = await this.#evaluate(binding.value, unit, binding.space);
      return value && /^(?:binding|outside|module)$/.test(value.kind) ? await this.#origin(value, isCalled) : null;
    });
    return origin ?? meaning;
  }

  /** Runs a search unless it is already under way, as it is where modules import each other. */
  async #once(subject: object, question: string, search: () => Promise<Found>): Promise<Found> {
    const open = this.#open.get(subject) ?? this.#open.set(subject, new Set()).get(subject)!;
    if (open.has(question)) return undefined;
    if (++this.#steps > MAX_STEPS) return null;
    open.add(question);
    try {
      return await search();
    } finally {
      open.delete(question);
    }
  }

  async #evaluate(term: Term | null | undefined, unit: Unit, space?: Space): Promise<Found> {
    if (!term) return null;
    switch (term.kind) {
      case "name":
        return await this.#lookUp(term, unit, term.space ?? space);
      case "module":
        return this.#module(term.specifier, unit);
      case "scope":
      case "inherited":
        return { kind: term.kind, unit, scope: term.scope };
    }
    const of = await this.#evaluate(term.of, unit);
    if (!of) return null;
    if (term.kind === "member") return await this.#member(of, term.name, term.space ?? space);
    if (term.kind === "result") return await this.#result(await this.#origin(of, true), unit);
    if (term.kind !== "unwrapped") return { kind: term.kind, of: await this.#origin(of, true) };
    const value = await this.#valueOf(of);
    return value?.kind === "wrapped" ? value.of : value;
  }

  /** What a variable holds. */
  async #valueOf(meaning: Meaning): Promise<Found> {
    if (meaning.kind !== "binding" || meaning.binding.isDefinition) return meaning;
    return await this.#once(meaning.binding, "value", async () => {
      const value = await this.#evaluate(meaning.binding.value, meaning.unit);
      return value && await this.#valueOf(value);
    });
  }

  async #result(callee: Meaning, { language }: Unit): Promise<Found> {
    if (callee.kind === "outside") {
      const path = language.constructed?.(callee.path);
      return path ? { kind: "instance", of: { ...callee, path } } : null;
    }
    if (callee.kind === "scope" || callee.kind === "binding" && callee.binding.isClass) {
      return { kind: "instance", of: callee };
    }
    if (callee.kind !== "binding") return null;
    return await this.#once(callee.binding, "result", () => this.#evaluate(callee.binding.returns, callee.unit)) ??
      null;
  }

  #module(specifier: string, { source: { file }, language }: Unit): Meaning | null {
    const key = `${file}\n${specifier}`;
    if (!this.#modules.has(key)) this.#modules.set(key, meaningOf(language.locate(specifier, file, this.#files), key));
    return this.#modules.get(key)!;
  }

  async #lookUp({ name, scope, at }: Term & { kind: "name" }, unit: Unit, space: Space): Promise<Found> {
    const outside: Meaning[] = [];
    for (let around: Scope | null = scope; around; around = around.parent) {
      const found = await this.#among(around, unit, name, space, at);
      if (found !== undefined) return found;
      // An import that leads nowhere still hides other names, unless it is of another kind, or is what is being followed.
      if (around.parent && visible(around.names.get(name), space, at).length > 0 && !unit.language.unbound) return null;
      const inherited = await this.#inBases(around, unit, name, space, around.parent ? [] : outside);
      if (inherited !== undefined) return inherited;
    }
    const fallback = unit.language.unbound?.(name, space, unit.source.file, this.#files);
    if (fallback) return "kind" in fallback ? await this.#evaluate(fallback, unit) : meaningOf(fallback, name);
    const isWild = unit.language.hasWildcards && outside.length === 1 && /^\p{Lu}.*\p{Ll}/u.test(name);
    return isWild ? await this.#member(outside[0], name, space) : undefined;
  }

  /** The one thing that a scope's own bindings of a name mean. */
  async #among(owner: Scope, unit: Unit, name: string, space: Space, at = Infinity): Promise<Found> {
    const readings: Found[] = [];
    for (const binding of visible(owner.names.get(name), space, at)) {
      const own: Meaning = { kind: "binding", unit, binding, owner };
      // An import has no position, and is nothing in itself.
      const isImport = !binding.position && !binding.isDefinition && binding.value;
      const follow = () => this.#evaluate(binding.value, unit, space);
      readings.push(isImport ? await this.#once(binding, `import ${space}`, follow) : own);
    }
    return await this.#agreed(readings);
  }

  async #agreed(readings: Found[]): Promise<Found> {
    const [first, ...others] = readings.filter((reading) => reading !== undefined);
    if (!first || others.length === 0) return first;
    const value = await this.#valueOf(first);
    for (const other of others) if (!other || !isSame(value, await this.#valueOf(other))) return null;
    return first;
  }

  /** Bases from outside the repository, whose names are unknown, are added to `outside`. */
  async #inBases(scope: Scope, unit: Unit, name: string, space: Space, outside: Meaning[]): Promise<Found> {
    if (scope.bases.length === 0) return undefined;
    return await this.#once(scope, `bases ${name}`, async () => {
      let best: Found;
      for (const term of scope.bases) {
        const named = await this.#evaluate(term, unit);
        const base = named && await this.#origin(named);
        const found = base ? await this.#member(base, name, space, outside) : undefined;
        if (found === undefined) continue;
        if (base!.kind === "module" || found === null) return best ?? found;
        // In a diamond, a later base that overrides the shared one comes first.
        if (!best || await this.#overrides(found, best)) best = found;
      }
      return best;
    });
  }

  async #overrides(later: Meaning, earlier: Meaning): Promise<boolean> {
    if (later.kind !== "binding" || earlier.kind !== "binding" || !later.owner) return false;
    const scopes = new Map([[later.owner, later.unit]]);
    for (const [scope, unit] of scopes) {
      for (const term of scope.bases) {
        const named = await this.#evaluate(term, unit);
        const base = named && await this.#origin(named);
        if (base?.kind === "binding" && base.binding.members) scopes.set(base.binding.members, base.unit);
      }
    }
    return later.owner !== earlier.owner && scopes.has(earlier.owner!);
  }

  /** `outside` is given where `of` is a base of what is really asked. */
  async #member(of: Meaning, name: string, space: Space, outside?: Meaning[]): Promise<Found> {
    switch (of.kind) {
      case "wrapped":
        return null;
      case "outside":
        if (outside) return void outside.push(of);
        return name === "default" && of.path.length === 0 ? of : { ...of, path: [...of.path, name] };
      case "instance": {
        const isDefault = of.of.kind === "outside" && of.of.path.length === 0;
        return await this.#member(isDefault ? { ...of.of, path: ["default"] } as Meaning : of.of, name, space, outside);
      }
      case "module":
        return await this.#inModule(of, name, space, outside);
      case "binding": {
        const { binding, unit } = of;
        const own = binding.members && await this.#inScope(binding.members, unit, name, space, outside);
        if (own !== undefined || binding.isDefinition && !binding.value) return own;
        return await this.#once(binding, `member ${name}`, async () => {
          const value = await this.#evaluate(binding.value, unit);
          return value ? await this.#member(value, name, space, outside) : null;
        });
      }
      default:
        return await this.#inScope(of.scope, of.unit, name, space, outside, of.kind === "inherited");
    }
  }

  async #inScope(scope: Scope, unit: Unit, name: string, space: Space, outside?: Meaning[], skipsOwn = false) {
    const unknown = outside ?? [];
    let found = skipsOwn ? undefined : await this.#among(scope, unit, name, space);
    const canAttach = unit.language.attaching && scope !== unit.bindings.exports;
    if (found === undefined && canAttach) found = await this.#agreed(await this.#attached(scope, unit, name));
    if (found === undefined) found = await this.#inBases(scope, unit, name, space, unknown);
    if (found === undefined && canAttach) {
      const defaults: Found[] = [];
      for (const trait of await this.#attached(scope, unit, "")) {
        defaults.push(await this.#member(trait, name, space, []));
      }
      found = await this.#agreed(defaults.filter(Boolean));
    }
    if (found !== undefined || outside || unknown.length !== 1) return found;
    return await this.#member(unknown[0], name, space);
  }

  async #attached(scope: Scope, unit: Unit, name: string): Promise<Meaning[]> {
    const { file } = unit.source;
    const paths = new Set([file, this.home.source.file, ...unit.language.attaching!(file, name, this.#files)]);
    const found: Meaning[] = [];
    for (const path of paths) {
      const other = await this.#unit(path);
      for (const { type, binding } of other?.bindings.attached.get(name) ?? []) {
        const named = await this.#once(binding, "owner", () => this.#evaluate(type, other!));
        const owner = named && await this.#origin(named);
        if (owner?.kind === "binding" && owner.binding.members === scope) {
          found.push({ kind: "binding", unit: other!, binding, owner: scope });
        }
      }
    }
    return found;
  }

  async #inModule({ module, key }: Meaning & { kind: "module" }, name: string, space: Space, outside?: Meaning[]) {
    const readings: Found[] = [];
    for (const path of module.files(name)) {
      // Most files behind a barrel need no parse.
      const text = this.#files.source(path);
      if (name !== "default" && !text.includes(name) && !/(?:import|export|::)\s*\*|\.exports\b/.test(text)) continue;
      const unit = await this.#unit(path);
      if (!unit || outside && unit.bindings.isPublic?.(name) === false) continue;
      const { exports } = unit.bindings;
      readings.push(await this.#inScope(exports, unit, name, space, outside));
    }
    const found = await this.#agreed(readings);
    return found !== undefined ? found : meaningOf(module.child?.(name) ?? null, `${key} ${name}`) ?? undefined;
  }

  async #unit(path: string): Promise<Unit | null> {
    if (path === this.home.source.file) return this.home;
    const source = this.#files.sourceFile(path);
    return source && isResolvable(source) ? await surfaceUnit(source) : null;
  }
}

function meaningOf(located: Module | Package | null, key: string): Meaning | null {
  if (!located) return null;
  return "package" in located ? { kind: "outside", ...located, path: [] } : { kind: "module", module: located, key };
}

/** The bindings that may give a name its meaning at an offset. */
function visible(all: Binding[] = [], space: Space, at: number): Binding[] {
  const fits = (own: Space) =>
    !own || !space || own === space || space.startsWith(`${own} `) || own.startsWith(`${space} `);
  const found = all.filter((binding) => fits(binding.space) && (binding.from ?? 0) <= at);
  if (found.length < 2) return found;
  const latest = found.findLast(({ from }) => from !== undefined);
  const declared = found.find(({ isDeclared }) => isDeclared);
  if (latest ?? declared) return [(latest ?? declared)!];
  const filled = found.filter(({ isEmpty }) => !isEmpty);
  const exact = filled.filter((binding) => space && binding.space);
  return [exact, filled].find(({ length }) => length > 0) ?? found;
}

function isSame(a: Found, b: Found): boolean {
  if (!a || !b) return false;
  if (a.kind === "binding" && b.kind === "binding") {
    // Overloads are one symbol.
    return a.binding === b.binding || a.unit === b.unit && a.owner === b.owner && nameIn(a) === nameIn(b);
  }
  if (a.kind === "outside" && b.kind === "outside") return `${[a.package, a.path]}` === `${[b.package, b.path]}`;
  if (a.kind === "module" && b.kind === "module") return `${a.module.files("")}` === `${b.module.files("")}`;
  if ("of" in a && "of" in b) return a.kind === b.kind && isSame(a.of, b.of);
  return "scope" in a && "scope" in b && a.scope === b.scope;
}

function nameIn({ owner, binding }: Meaning & { kind: "binding" }): string | undefined {
  return [...owner?.names ?? []].find(([, bindings]) => bindings.includes(binding))?.[0];
}
