/** The edit guard: which notes a change to a file runs into. Editors, agents' hooks and `check --since` all ask here. */
import { resolveSymbol } from "../format/anchor.ts";
import { lazy } from "../lazy.ts";
import type { Finding } from "../plugin/api.ts";
import { noteMessage, relatedTo, severityOf } from "./findings.ts";
import type { Note } from "./freshness/assess.ts";
import { symbolsOf } from "./find.ts";
import type { Project } from "./project.ts";
import { byTrust, isActive, isAlarming, isFixed } from "./rank.ts";
import { FileDiff } from "../code/file_diff.ts";
import { loadRenames } from "../code/renames/lazily.ts";
import type { Change } from "../code/renames/mod.ts";
import { unlessRefused } from "../errors.ts";
import type { CodeSymbol } from "../symbols/types.ts";
import type * as Relapsing from "./relapse.ts";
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

export interface GuardedChange extends Change {
  by: "person" | "agent";
  /** Whether a note's symbol, under its name afterwards, needs no warning although it differs. Null is one that is gone. */
  isSettled?(note: Note, name: string | null): Promise<boolean>;
}

/** The findings of `guardEdit`, as plugins left them. */
export async function guardFindings(...args: Parameters<typeof guardEdit>): Promise<Finding[]> {
  return (await guardEdit(...args)).findings;
}

/**
 * One `edit-guard` finding, on the edited lines of `after`, for each guarding note whose symbol has other code there than
 * in `before`, or is gone, in trust order; then a `regression` for each fixed note whose code it brings back. A pure
 * rename or move is no edit. `notes` are the notes about the file. `own` are the findings before plugins saw them.
 */
export async function guardEdit(
  project: Project,
  notes: Note[],
  change: GuardedChange,
): Promise<{ own: Finding[]; findings: Finding[] }> {
  const { before, after, by, isSettled } = change;
  const { file } = before;
  const severity = severityOf(project.settings, "edit-guard");
  const guarding = notes.filter((note) => mayGuard(note) && isActive(note));
  const fixed = notes.filter(isFixed);
  const asksPlugins = severity !== "off" && project.plugins.has("beforeEdit");
  if (
    before.text === after.text || ((severity === "off" || guarding.length === 0) && fixed.length === 0 && !asksPlugins)
  ) {
    return { own: [], findings: [] };
  }

  const edit = new FileDiff(before, await before.outline(), after, await after.outline());
  const edits = new Map<string, Promise<{ name: string | null } | null>>();
  const editOf = (name: string) =>
    edits.get(name) ?? edits.set(name, editBeyondNames(project, change, name)).get(name)!;
  const touched: { note: Note; symbol: CodeSymbol; name: string | null }[] = [];
  for (const note of guarding.sort(byTrust)) {
    // The edit itself may be what orphans the note, so it is placed by the text before.
    const placed = note.orphaned ? { ...note, orphaned: false } : note;
    for (const symbol of symbolsOf(placed, file, edit.was, { involved: true })) {
      const found = edit.changes(symbol.name) && await editOf(symbol.name);
      if (!found || await isSettled?.(note, found.name)) continue;
      touched.push({ note, symbol, ...found });
      break;
    }
  }
  const own = touched.flatMap(({ note, symbol, name }): Finding[] => {
    if (severity === "off") return [];
    const range = edit.rangeIn(symbol.name, name ?? symbol.name);
    const { id, labels } = note;
    const about = note.anchor && (note.anchor.file !== file || !resolveSymbol([symbol], note.anchor.symbol!).length)
      ? `which a note on ${note.anchor.symbol} involves`
      : `which has a ${
        labels.find((label) => label === "security") ?? labels.find((label) => label === "bug") ?? "person's"
      } note`;
    const message = `You are changing ${name ?? symbol.name}, ${about}: ${noteMessage(note)}`;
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
  if (fixed.length > 0) {
    const { relapsesIn } = await lazy<typeof Relapsing>("./relapse.ts", import.meta);
    own.push(...await relapsesIn(project, fixed, { before, after, diff: edit }));
  }
  if (!asksPlugins) return { own, findings: own };
  const symbols = [...new Set(edit.was.symbols.map(({ name }) => name))].filter((name) => edit.changes(name));
  return { own, findings: await project.plugins.sequence("beforeEdit", own, { file, text: after.text, symbols, by }) };
}

/** What a symbol that differs is called afterwards, or null for a name where it is gone; null where no code was edited. */
async function editBeyondNames(
  project: Project,
  change: Change,
  name: string,
): Promise<{ name: string | null } | null> {
  const { nameAfter, onlyRenames } = await loadRenames();
  const isRenamed = await onlyRenames(project, change, name).catch(unlessRefused(false)).catch(project.warnOfGit);
  return isRenamed ? null : { name: await nameAfter(change, name) };
}
