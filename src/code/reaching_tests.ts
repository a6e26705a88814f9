/** Which of a file's tests reach a symbol, going by the names that they and the code they call mention. */
import { posix } from "node:path";
import { unlessRefused } from "../errors.ts";
import type { Anchor } from "../format/anchor.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { listFiles } from "../git/tree.ts";
import type { Part } from "../symbols/names/mod.ts";
import { grammarOf } from "../symbols/registry.ts";
import type { Codebase } from "./codebase.ts";
import { partsIn } from "./names.ts";
import type { SourceFile } from "./sources.ts";

/** The parts of two versions of a test file that bear on a symbol, and are in only one of them. */
export interface TestChange {
  removed: Part[];
  added: Part[];
}

/** A method that runs without being named, wherever its type is used. */
const IMPLICIT = /^(__\w+|constructor|init|initialize|new|operator.*|to(String|JSON|_s)|equals|fmt|drop|String|\W.*)$/;
const SET_UP = /^(before|after|set_?up|tear_?down|TestMain)/i;
/** So many source files are followed from one test file, the nearest first. */
const MOST_FILES = 60;

/** `isRun` says that the old tests are known to run the symbol, even if no name shows how. */
export async function changedTests(
  codebase: Codebase,
  [before, after]: SourceFile[],
  { file, symbol }: Anchor,
  isRun: boolean,
): Promise<TestChange> {
  const isInline = file === after.file;
  const versions = await Promise.all([before, after].map((source) => partsIn(codebase, source)));
  const [old, now] = versions.map((parts) => isInline ? parts.filter(({ owner }) => /test/i.test(owner ?? "")) : parts);
  const code = await codeBehind(codebase, after, file);
  const targets = symbol === null ? code.get(file) ?? [] : (code.get(file) ?? []).filter((part) => isOf(part, symbol));
  const names = new Set([...symbol?.split(".").slice(-1) ?? [], ...targets.flatMap(namesOf)]);
  const all = [...code.values()].flat();
  reaching(all, names);
  // Tests may come to it by a way that no name shows, such as a route. Then any call into the project may.
  const isHidden = isRun && reaching(old, new Set(names)).size === 0;
  if (isHidden) { for (const name of [...all, ...old].flatMap(namesOf)) names.add(name); }
  const was = isHidden ? old : bearing(old, names);
  const known = new Set(was.map(({ fingerprint }) => fingerprint));
  const bears = new Set(bearing(now, names));
  const is = now.filter((part) => bears.has(part) || known.has(part.fingerprint));
  return { removed: without(was, is), added: without(is, old) };
}

function isOf({ owner, defines }: Part, symbol: string): boolean {
  return `.${owner}.`.includes(`.${symbol}.`) || defines.some((name) => `.${owner}.${name}`.endsWith(`.${symbol}`));
}

/** The names by which other code comes to a part. */
function namesOf({ defines, owner }: Part): string[] {
  const type = owner?.split(".").at(-1);
  return type && defines.some((name) => IMPLICIT.test(name))
    ? [type, ...defines.filter((name) => !IMPLICIT.test(name))]
    : defines;
}

/** The parts that lead to any of `names`, which gains theirs. */
function reaching(parts: Part[], names: Set<string>): Set<Part> {
  const mentioning = Map.groupBy(
    parts.flatMap((part) => part.mentions.map((name) => ({ name, part }))),
    (at) => at.name,
  );
  const found = new Set<Part>();
  for (const name of names) {
    for (const { part } of mentioning.get(name) ?? []) {
      found.add(part);
      for (const own of namesOf(part)) names.add(own);
    }
  }
  return found;
}

/** The tests that lead to any of `names`, with the set-up, helpers and data that they use. */
function bearing(parts: Part[], names: Set<string>): Part[] {
  const isSetUp = ({ lead, defines }: Part) => [lead, ...defines].some((name) => SET_UP.test(name));
  const found = reaching(parts, new Set(names));
  const owners = new Set([...found].map(({ owner }) => owner));
  const shared = new Set([...found].filter(isSetUp).map(({ owner }) => owner));
  for (const part of parts) {
    const isAround = isSetUp(part) && (owners.has(part.owner) || part.owner === null && owners.size > 0);
    if (isAround || shared.has(part.owner)) found.add(part);
  }
  const defining = Map.groupBy(parts.flatMap((part) => part.defines.map((name) => ({ name, part }))), (at) => at.name);
  for (const { mentions } of found) {
    for (const { part } of mentions.flatMap((name) => defining.get(name) ?? [])) found.add(part);
  }
  return parts.filter((part) => found.has(part));
}

function without(parts: Part[], others: Part[]): Part[] {
  const known = new Set(others.map(({ fingerprint }) => fingerprint));
  return parts.filter(({ fingerprint }) => fingerprint && !known.has(fingerprint));
}

/** The parts of the files that a test file may call into: those that it names, those that they name, and so on. */
async function codeBehind(codebase: Codebase, tests: SourceFile, home: string): Promise<Map<string, Part[]>> {
  const { shadow, sources } = codebase;
  const familyOf = (file: string) => grammarOf(file)?.replace(/^(typescript|tsx)$/, "javascript");
  const listed = shadow.git ? await listFiles(shadow.root, SHADOW_FOLDER) : [];
  const kin = listed.filter((file) => familyOf(file) === familyOf(home) && file !== tests.file);
  const byName = Map.groupBy(kin, moduleName);
  const files = new Set([tests.file, home]);
  // These serve the tests beside them without being imported.
  for (const file of kin) if (/(^|\/)conftest\.py$/.test(file) && isBelow(tests.file, file)) files.add(file);
  const code = new Map<string, Part[]>();
  for (const file of files) {
    if (code.size >= MOST_FILES) break;
    const read = async () => {
      const source = file === tests.file ? tests : sources.get(file);
      if (!source) return;
      if (file !== tests.file || file === home) code.set(file, await partsIn(codebase, source));
      const words = new Set([...source.text.match(/\w+/g) ?? [], ...source.text.match(/\w+(-\w+)+/g) ?? []]);
      if (file.endsWith(".go")) words.add(moduleName(file));
      for (const word of words) for (const named of byName.get(word) ?? []) files.add(named);
    };
    await read().catch(unlessRefused(null));
  }
  return code;
}

function isBelow(file: string, other: string): boolean {
  return !posix.relative(posix.dirname(other), file).startsWith("..");
}

/** The word by which other files import a file. */
function moduleName(file: string): string {
  const stem = posix.basename(file).replace(/\.\w+$/, "");
  return /^(index|mod|__init__)$/.test(stem) || file.endsWith(".go") ? posix.basename(posix.dirname(file)) : stem;
}
