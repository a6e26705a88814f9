/**
 * Tells a pure rename from an edit. A fingerprint is blind to a symbol's own name but not to the names that it uses, so
 * where two differ, both texts are given the new names and fingerprinted again.
 */
import { resolveSymbol } from "../../format/anchor.ts";
import { Memo } from "../../memo.ts";
import type { Codebase } from "../codebase.ts";
import { fingerprintIn } from "../fingerprints.ts";
import { hashOfValue, linesOfValue } from "../names.ts";
import { linesOf, type SourceFile } from "../sources.ts";
import { areRenames, arrivals, type Change } from "./elsewhere.ts";
import { renamesIn, textOf } from "./in_file.ts";
import { lastPart, respelled, type Swaps, swapsBetween } from "./words.ts";

export { areRenames, type Change };

/** Some code in the two versions of a change. Null stands for the whole file. */
export interface Subject {
  was: string | null;
  is: string | null;
  /** It is a value that symbols read. */
  isValue?: boolean;
}

/** `edited` holds whatever becomes of other files; `unexplained` may not, since a definition may yet be renamed. */
export type Verdict = "renamed" | "edited" | "unexplained";

/** By the two fingerprints, so that typing elsewhere in a file works nothing out again. */
const candidates = new Memo<Promise<Swaps[]>>(500);
const proofs = new Memo<Promise<boolean>>(500);

/** What a symbol of the old text is called in the new one. Null where it is not there. */
export async function nameAfter({ before, after }: Change, name: string): Promise<string | null> {
  const full = resolveSymbol((await before.outline()).symbols, name)[0]?.name ?? name;
  if (resolveSymbol((await after.outline()).symbols, full)[0]?.name === full) return full;
  return (await renamesIn(before, after)).get(full) ?? null;
}

/** Whether a change leaves a symbol's code as it was, but for names, an export, or the file that it is in. */
export async function onlyRenames(codebase: Codebase, change: Change, name: string | null): Promise<boolean> {
  const is = name && await nameAfter(change, name);
  if (name === null || is !== null) return await compare(codebase, change, { was: name, is }) === "renamed";
  const [symbol] = resolveSymbol((await change.before.outline()).symbols, name);
  if (!symbol || (await change.after.outline()).broken) return false;
  const alongside = [change.after, ...change.alongside ?? []];
  for await (const { source: after, name: is } of arrivals(codebase, change, symbol)) {
    if (await compare(codebase, { ...change, after, alongside }, { was: symbol.name, is }) === "renamed") return true;
  }
  return false;
}

export async function compare(codebase: Codebase, change: Change, subject: Subject): Promise<Verdict> {
  const { before, after } = change;
  const { was, is, isValue } = subject;
  const hashOf = async (source: SourceFile, name: string | null) =>
    isValue ? await hashOfValue(codebase, source, name!) : fingerprintIn(await source.outline(), name);
  const hashes = await Promise.all([hashOf(before, was), hashOf(after, is)]);
  if (hashes.includes(null) || (await after.outline()).plain) return "edited";
  if (hashes[0] === hashes[1]) return "renamed";

  const key = [after.file, was, is, isValue, ...hashes].join(" ");
  const all = await candidates.get(key, "", () => swapsFor(codebase, change, subject));
  for (const swaps of all) {
    const others = [...swaps].filter(([from, to]) => !(was && is && from === lastPart(was) && to === lastPart(is)));
    if (!await areRenames(codebase, change, others)) continue;
    const hashAfterSwaps = (file: string, text: string, name: string | null) =>
      hashOf(codebase.sources.of(file, respelled(text, swaps)), name && respelled(name, swaps));
    const prove = async () => {
      const hash = await hashAfterSwaps(before.file, before.text, was);
      const line = await newExportLine(change, subject);
      const text = line === null ? after.text : linesOf(after).with(line, unexported(linesOf(after)[line])).join("\n");
      return hash !== null && hash === await hashAfterSwaps(after.file, text, is);
    };
    if (await proofs.get(`${key} ${[...swaps]}`, "", prove)) return "renamed";
  }
  return all.length > 0 ? "unexplained" : "edited";
}

/** The swaps of words that may be all the difference. A type's fingerprint leaves out its members' bodies. */
async function swapsFor(codebase: Codebase, change: Change, subject: Subject) {
  const { before, after } = change;
  const { was, is, isValue } = subject;
  const readings = async (source: SourceFile, name: string): Promise<string[]> => {
    if (isValue) return [(await linesOfValue(codebase, source, name)).join("\n")];
    const { symbols } = await source.outline();
    const own = resolveSymbol(symbols, name);
    const members = symbols.filter(({ name, kind }) => name.startsWith(`${own[0].name}.`) && kind === "method");
    const whole = own.map((symbol) => textOf(source, symbol)).join("\n");
    if (members.length === 0) return [whole];
    const lines = [...linesOf(source)];
    for (const { nameRange, range } of members) lines.fill("", nameRange.start.line + 1, range.end.line + 1);
    return [whole, own.flatMap(({ range }) => lines.slice(range.start.line, range.end.line + 1)).join("\n")];
  };
  const [olds, news] = was === null || is === null
    ? differingParts(linesOf(before), linesOf(after)).map((text) => [text])
    : await Promise.all([readings(before, was), readings(after, is)]);
  const isExported = await newExportLine(change, subject) !== null;
  return olds.flatMap((old, at) =>
    swapsBetween(after.file, old, (isExported ? unexported : String)(news[at] ?? "")) ?? []
  )
    .filter(({ size }) => size > 0 || isExported);
}

const unexported = (text: string): string => text.replace(/^([ \t]*)(?:export|pub(?:\(\w+\))?) /m, "$1");

/** Where a symbol has only now been exported, as a tool does to those that a move parts from their users. */
async function newExportLine({ before, after }: Change, { was, is }: Subject): Promise<number | null> {
  if (was === null || is === null) return null;
  const lineOf = async (source: SourceFile, name: string) => {
    const line = resolveSymbol((await source.outline()).symbols, name)[0]?.nameRange.start.line;
    const text = linesOf(source)[line] ?? "";
    return unexported(text) === text ? null : line;
  };
  return await lineOf(before, was) === null ? await lineOf(after, is) : null;
}

/** Two files from the first line that differs to the last. */
function differingParts(old: string[], now: string[]): string[] {
  const shorter = Math.min(old.length, now.length);
  let start = 0;
  let tail = 0;
  while (start < shorter && old[start] === now[start]) start++;
  while (tail < shorter - start && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [old, now].map((lines) => lines.slice(start, lines.length - tail).join("\n"));
}
