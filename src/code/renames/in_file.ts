/** The symbols that two versions of a file have under different names. */
import type { CodeSymbol } from "../../symbols/types.ts";
import { linesOf, type SourceFile } from "../sources.ts";
import { lastPart, swapsBetween, wordsOf } from "./words.ts";

/** The share of its words that a symbol keeps, at the least, where it was edited as well as renamed. */
const ALIKE = 0.6;
/** Past this many pairs of a lost and a new name, only code that is the same is paired. */
const MOST_PAIRS = 2500;

const known = new WeakMap<SourceFile, WeakMap<SourceFile, Promise<Map<string, string>>>>();

/** By each old full name, the new one. The members of a renamed type are among them. */
export function renamesIn(before: SourceFile, after: SourceFile): Promise<Map<string, string>> {
  const byBefore = known.get(after) ?? known.set(after, new WeakMap()).get(after)!;
  return byBefore.get(before) ?? byBefore.set(before, pairUp(before, after)).get(before)!;
}

export function textOf(source: SourceFile, { range }: CodeSymbol): string {
  return linesOf(source).slice(range.start.line, range.end.line + 1).join("\n");
}

async function pairUp(before: SourceFile, after: SourceFile): Promise<Map<string, string>> {
  const [was, is] = await Promise.all(
    [before, after].map(async (source) => new Map((await source.outline()).symbols.map((one) => [one.name, one]))),
  );
  const gone = [...was.values()].filter(({ name }) => !is.has(name));
  const born = new Map([...is].filter(([name]) => !was.has(name)));
  const renames = new Map<string, string>();
  const isFew = gone.length * born.size <= MOST_PAIRS;
  const isAlike = (old: CodeSymbol, other: CodeSymbol) => {
    const [from, to] = [textOf(before, old), textOf(after, other)];
    if (swapsBetween(after.file, from, to)?.size === 1) return true;
    const [olds, news] = [wordsOf(from), wordsOf(to)];
    return olds.intersection(news).size >= ALIKE * Math.max(olds.size, news.size) - 1;
  };
  const heirOf = (old: CodeSymbol) => {
    const parent = old.parent && (renames.get(old.parent) ?? old.parent);
    const member = parent && born.get(`${parent}.${lastPart(old.name)}`);
    if (member) return member;
    // Go and Rust let a type's methods stand in another file, where the type may have been renamed.
    const mayBeReowned = old.parent !== null && !was.has(old.parent);
    const rivals = [...born.values()].filter((other) =>
      other.kind === old.kind &&
      (other.parent === parent || (mayBeReowned && lastPart(other.name) === lastPart(old.name)))
    );
    const same = rivals.filter(({ fingerprint }) => fingerprint === old.fingerprint);
    const found = same.length > 0 || !isFew ? same : rivals.filter((other) => isAlike(old, other));
    return found.length === 1 ? found[0] : undefined;
  };
  const depthOf = ({ name }: CodeSymbol) => name.split(".").length;
  for (const old of born.size > 0 ? gone.sort((a, b) => depthOf(a) - depthOf(b)) : []) {
    const heir = heirOf(old);
    if (heir && born.delete(heir.name)) renames.set(old.name, heir.name);
  }
  return renames;
}
