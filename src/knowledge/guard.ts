/** The edit guard: which notes a change to a file runs into. Editors, agents' hooks and `check --since` all ask here. */
import { resolveSymbol } from "../format/anchor.ts";
import type { Finding } from "../plugin/api.ts";
import type { CodeSymbol, Outline, Range } from "../symbols/types.ts";
import { noteMessage, relatedTo, severityOf } from "./findings.ts";
import type { Note } from "./freshness.ts";
import { symbolsOf } from "./notes.ts";
import { fingerprintIn } from "./prints.ts";
import type { Project } from "./project.ts";
import { byTrust, isAlarming, isLive } from "./rank.ts";
import { linesOf, type Source } from "./sources.ts";
import type { StoredNote } from "./stored.ts";

/** A bug or security note, or a person's, that has not been refuted. */
export function isWarning(note: StoredNote): boolean {
  return note.status !== "refuted" && (isAlarming(note) || note.source !== "exploration");
}

/** A warning that is not about a whole file. */
export function mayGuard(note: StoredNote): boolean {
  const isFileLevel = note.kind === "preference" || note.anchor?.symbol === null;
  return !isFileLevel && isWarning(note);
}

/**
 * One `edit-guard` finding, on the edited lines of `after`, for each guarding note whose symbol has other code there than
 * in `before`, or is gone. They come in trust order. `notes` are the notes about the file.
 */
export async function guardFindings(
  project: Project,
  notes: Note[],
  { before, after, by }: { before: Source; after: Source; by: "person" | "agent" },
): Promise<Finding[]> {
  const { file } = before, severity = severityOf(project.settings, "edit-guard");
  const guarding = notes.filter((note) => mayGuard(note) && isLive(note)),
    asksPlugins = project.plugins.has("beforeEdit");
  if (severity === "off" || before.text === after.text || (guarding.length === 0 && !asksPlugins)) return [];

  const edit = new Edit(before, await before.outline(), after, await after.outline());
  const findings = guarding.sort(byTrust).flatMap((note): Finding[] => {
    // The edit itself may be what orphans the note, so it is placed by the text before.
    const placed = note.orphaned ? { ...note, orphaned: false } : note;
    const symbol = symbolsOf(placed, file, edit.was, { involved: true }).find(({ name }) => edit.changes(name));
    if (!symbol) return [];
    const range = edit.rangeIn(symbol.name), { id, labels } = note;
    const about = note.anchor && (note.anchor.file !== file || !resolveSymbol([symbol], note.anchor.symbol!).length)
      ? `which a note on ${note.anchor.symbol} involves`
      : `which has a ${
        labels.find((label) => label === "security") ?? labels.find((label) => label === "bug") ?? "person's"
      } note`;
    const message = `You are changing ${symbol.name}, ${about}: ${noteMessage(note)}`;
    return [{
      file,
      line: range.start.line + 1,
      range,
      code: "edit-guard",
      severity,
      message,
      id,
      labels,
      related: relatedTo(note),
    }];
  });
  if (!asksPlugins) return findings;
  const symbols = [...new Set(edit.was.symbols.map(({ name }) => name))].filter((name) => edit.changes(name));
  return await project.plugins.sequence("beforeEdit", findings, { file, text: after.text, symbols, by });
}

/** Two versions of a file, compared symbol by symbol. */
export class Edit {
  #verdicts = new Map<string | null, boolean>();

  constructor(private before: Source, readonly was: Outline, private after: Source, readonly is: Outline) {}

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
    const own = linesOf(this.before).slice(...span), now = linesOf(this.after);
    for (let at = now.indexOf(own[0]); at >= 0; at = now.indexOf(own[0], at + 1)) {
      if (own.every((line, offset) => line === now[at + offset])) return false;
    }
    return true;
  }

  /** From the first to the last line that differs within a symbol; where it is gone, one line. */
  rangeIn(name: string | null): Range {
    const old = linesOf(this.before), now = linesOf(this.after), span = spanOf(this.is, name);
    const [oldRest, rest] = span || name === null ? [0, 0] : this.#startsNear(name);
    let [oldStart, oldEnd] = span && spanOf(this.was, name) || [oldRest, old.length];
    let [start, end] = span ?? [rest, now.length];
    const last = end - 1;
    while (start < end && oldStart < oldEnd && now[start] === old[oldStart]) {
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
    const known = new Set(this.was.symbols.map(({ name }) => name)), { line } = gone.nameRange.start;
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
