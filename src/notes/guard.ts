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
import type { SourceFile } from "../code/sources.ts";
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

/** The findings of `guardEdit`, as plugins left them. */
export async function guardFindings(...args: Parameters<typeof guardEdit>): Promise<Finding[]> {
  return (await guardEdit(...args)).findings;
}

/**
 * One `edit-guard` finding, on the edited lines of `after`, for each guarding note whose symbol has other code there than
 * in `before`, or is gone, in trust order; then a `regression` for each fixed note whose code it brings back.
 * `notes` are the notes about the file. `own` are the findings
 * before plugins saw them.
 */
export async function guardEdit(
  project: Project,
  notes: Note[],
  { before, after, by }: { before: SourceFile; after: SourceFile; by: "person" | "agent" },
): Promise<{ own: Finding[]; findings: Finding[] }> {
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
  const own = guarding.sort(byTrust).flatMap((note): Finding[] => {
    // The edit itself may be what orphans the note, so it is placed by the text before.
    const placed = note.orphaned ? { ...note, orphaned: false } : note;
    const symbol = symbolsOf(placed, file, edit.was, { involved: true }).find(({ name }) => edit.changes(name));
    if (!symbol || severity === "off") return [];
    const range = edit.rangeIn(symbol.name);
    const { id, labels } = note;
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
  if (fixed.length > 0) {
    const { relapsesIn } = await lazy<typeof Relapsing>("./relapse.ts", import.meta);
    own.push(...await relapsesIn(project, fixed, { before, after, diff: edit }));
  }
  if (!asksPlugins) return { own, findings: own };
  const symbols = [...new Set(edit.was.symbols.map(({ name }) => name))].filter((name) => edit.changes(name));
  return { own, findings: await project.plugins.sequence("beforeEdit", own, { file, text: after.text, symbols, by }) };
}
