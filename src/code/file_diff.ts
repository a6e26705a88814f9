import { resolveSymbol } from "../format/anchor.ts";
import type { CodeSymbol, Outline, Range } from "../symbols/types.ts";
import { fingerprintIn } from "./fingerprints.ts";
import { lastPart, respelled } from "./renames/words.ts";
import { linesOf, type SourceFile } from "./sources.ts";

/** Two versions of a file, compared symbol by symbol. */
export class FileDiff {
  #verdicts = new Map<string | null, boolean>();

  constructor(private before: SourceFile, readonly was: Outline, private after: SourceFile, readonly is: Outline) {}

  /** Whether a symbol's code differs, or the symbol is gone. Null stands for the whole file. */
  changes(name: string | null): boolean {
    return this.#verdicts.get(name) ?? this.#verdicts.set(name, this.#differs(name)).get(name)!;
  }

  #differs(name: string | null): boolean {
    if (fingerprintIn(this.was, name) === fingerprintIn(this.is, name)) return false;
    if (!this.is.broken && !this.was.broken) return true;
    // A half-typed line elsewhere can swallow a symbol whose own text is untouched.
    const span = spanOf(this.was, name);
    if (!span) return true;
    const own = linesOf(this.before).slice(...span);
    const now = linesOf(this.after);
    for (let at = now.indexOf(own[0]); at >= 0; at = now.indexOf(own[0], at + 1)) {
      if (own.every((line, offset) => line === now[at + offset])) return false;
    }
    return true;
  }

  /** From the first to the last line that differs within a symbol, now called `newName`; where it is gone, one line. */
  rangeIn(name: string | null, newName = name): Range {
    const old = linesOf(this.before);
    const now = linesOf(this.after);
    const span = spanOf(this.is, newName);
    const [oldRest, rest] = span || name === null ? [0, 0] : this.#startsNear(name);
    let [oldStart, oldEnd] = span && spanOf(this.was, name) || [oldRest, old.length];
    let [start, end] = span ?? [rest, now.length];
    const last = end - 1;
    const swaps = new Map(name && newName && name !== newName ? [[lastPart(name), lastPart(newName)]] : []);
    const isSame = (line: string, was: string) => line === was || (swaps.size > 0 && line === respelled(was, swaps));
    while (start < end && oldStart < oldEnd && isSame(now[start], old[oldStart])) {
      [start, oldStart] = [start + 1, oldStart + 1];
    }
    while (start < end && oldStart < oldEnd && now[end - 1] === old[oldEnd - 1]) [end, oldEnd] = [end - 1, oldEnd - 1];
    start = Math.min(start, last);
    end = span || name === null ? Math.max(start, end - 1) : start;
    const indent = Math.max(now[start].search(/\S/), 0);
    return { start: { line: start, character: indent }, end: { line: end, character: now[end].length } };
  }

  /** The lines before and after the edit from which to look for a symbol that is gone, past the edits above it. */
  #startsNear(name: string): [number, number] {
    const [gone] = resolveSymbol(this.was.symbols, name);
    if (!gone) return [0, 0];
    const known = new Set(this.was.symbols.map(({ name }) => name));
    const { line } = gone.nameRange.start;
    const renamed = this.is.symbols.filter((symbol) =>
      symbol.fingerprint === gone.fingerprint && !known.has(symbol.name)
    );
    // With no old lines left to match, the new name's own line is taken.
    if (renamed.length === 1) return [Infinity, renamed[0].nameRange.start.line];
    const above = this.was.symbols.findLast(({ name, range }) => range.start.line < line && spanOf(this.is, name));
    if (!above) return [0, 0];
    const [was, is] = [this.was, this.is].map((outline) => spanOf(outline, above.name)!);
    return was[1] <= line ? [was[1], is[1]] : [was[0], is[0]];
  }
}

/** The lines of a symbol and its overloads, as arguments for `slice`. */
function spanOf(outline: Outline, name: string | null): [number, number] | null {
  const found: CodeSymbol[] = name === null ? [] : resolveSymbol(outline.symbols, name);
  return found.length === 0 ? null : [found[0].range.start.line, found.at(-1)!.range.end.line + 1];
}
