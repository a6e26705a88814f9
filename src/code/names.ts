/** The values that a version of a file sets, who reads them, and its statements. Each is worked out once. */
import { resolveSymbol } from "../format/anchor.ts";
import { hash } from "../hash.ts";
import { lazy } from "../lazy.ts";
import { Memo } from "../memo.ts";
import type { NamesRequest, Part, Value, ValueReader } from "../symbols/names/mod.ts";
import { grammarOf, OUTLINE_REVISION } from "../symbols/registry.ts";
import type { Outline, Position } from "../symbols/types.ts";
import type { Codebase } from "./codebase.ts";
import { ALGORITHM, linesOf, type SourceFile } from "./sources.ts";

/** Rises with a change to `symbols/names/` that outdates what is cached. */
const REVISION = 1;
const results = new WeakMap<SourceFile, Map<string, Promise<unknown[]>>>();
const stretches = new WeakMap<Outline, string[]>();
const typed = new Memo<Promise<string | null>>(2000);

function analysed<T>(codebase: Codebase, source: SourceFile, kind: NamesRequest["kind"]): Promise<T[]> {
  const known = results.get(source) ?? results.set(source, new Map()).get(source)!;
  const load = async (): Promise<unknown[]> => {
    const grammar = grammarOf(source.file);
    if (!grammar) return [];
    const run = async () => {
      const { namesOf } = await lazy<typeof import("../symbols/outline.ts")>("../symbols/outline.ts", import.meta);
      const symbols = kind === "reads" ? (await source.outline()).symbols : [];
      return await namesOf({ job: "names", kind, grammar, text: source.text, symbols });
    };
    // A buffer may be gone with the next keystroke.
    if (codebase.sources.isBuffer(source)) return await run();
    const { cache } = codebase.shadow;
    const key = `${grammar} ${await source.blob()}`;
    const stamp = `${ALGORITHM} ${OUTLINE_REVISION} ${REVISION}`;
    return cache.get<unknown[]>(kind, key, stamp) ?? cache.set(kind, key, stamp, await run());
  };
  return (known.get(kind) ?? known.set(kind, load()).get(kind)) as Promise<T[]>;
}

export function partsIn(codebase: Codebase, source: SourceFile): Promise<Part[]> {
  return analysed<Part>(codebase, source, "parts");
}

export async function valueIn(codebase: Codebase, source: SourceFile, name: string): Promise<Value | undefined> {
  const all = await analysed<Value>(codebase, source, "values");
  return resolveSymbol(all, name).find((value) => value.name === name);
}

/** Equal for two versions that set the same values. */
export async function hashOfValues(codebase: Codebase, source: SourceFile): Promise<string> {
  const all = await analysed<Value>(codebase, source, "values");
  return hash(all.map(({ name, fingerprint }) => `${name} ${fingerprint}`).join("\n"));
}

/** The lines that set a value. */
export async function linesOfValue(codebase: Codebase, source: SourceFile, name: string): Promise<string[]> {
  const spans = (await valueIn(codebase, source, name))?.lines ?? [];
  return spans.flatMap(([first, last]) => linesOf(source).slice(first, last + 1));
}

/** A value's fingerprint. A buffer is parsed again only when text that names the value, outside functions, is edited. */
export async function hashOfValue(codebase: Codebase, source: SourceFile, name: string): Promise<string | null> {
  const find = async () => (await valueIn(codebase, source, name))?.fingerprint ?? null;
  if (!codebase.sources.isBuffer(source)) return await find();
  const outline = await source.outline();
  const stamp = `${outline.broken}${textNaming(source, outline, name)}`;
  return await typed.get(`${codebase.shadow.root}/${source.file}::${name}`, stamp, find);
}

/** The fingerprints of the values that a symbol reads, itself or through other values, by their names. */
export async function valuesReadBy(
  codebase: Codebase,
  source: SourceFile,
  symbol: string,
): Promise<Record<string, string>> {
  const { symbols, plain } = await source.outline();
  const name = resolveSymbol(symbols, symbol)[0]?.name;
  if (plain || !name) return {};
  const readers = await analysed<ValueReader>(codebase, source, "reads");
  return resolveSymbol(readers, name).find((reader) => reader.name === name)?.reads ?? {};
}

/** Those stretches between a file's functions that have a value's name in them. */
export function textNaming(source: SourceFile, outline: Outline, name: string): string {
  if (!stretches.has(outline)) stretches.set(outline, betweenFunctions(linesOf(source), outline));
  const word = name.slice(name.lastIndexOf(".") + 1);
  return stretches.get(outline)!.filter((text) => text.includes(word)).join("\0");
}

function betweenFunctions(lines: string[], { symbols }: Outline): string[] {
  const found: string[] = [];
  let from: Position = { line: 0, character: 0 };
  const takeUpTo = (to: Position) => {
    const taken = lines.slice(from.line, to.line + 1);
    if (taken.length === 0) return;
    taken.push(taken.pop()!.slice(0, to.character));
    taken[0] = taken[0].slice(from.character);
    found.push(taken.join("\n").trim());
  };
  let valueEnd = -1;
  for (const { kind, range } of symbols) {
    // The functions of an object are a part of its value.
    if (kind === "constant") valueEnd = Math.max(valueEnd, range.end.line);
    if (kind !== "function" && kind !== "method" || range.start.line < from.line || range.end.line <= valueEnd) {
      continue;
    }
    takeUpTo(range.start);
    from = range.end;
  }
  takeUpTo({ line: lines.length, character: Infinity });
  return found;
}
