/** The past fixes of open files. They are read in the background, and no request waits for that. */
import { isOwnCode } from "../code/fixes/files.ts";
import { historyStamp, type PastFix } from "../code/fixes/stored.ts";
import type { SourceFile } from "../code/sources.ts";
import { unlessRefused } from "../errors.ts";
import { fixesIn } from "../notes/past_fixes.ts";
import type { Project } from "../notes/project.ts";
import { guardFixes, hiddenHistory, loadFixes, type Regression, shortId, usesHistory } from "../notes/regression.ts";
import { codeSpan, escapeMarkdown } from "./markdown.ts";

const MOST_FIXES = 3;

interface FileFixes {
  fixes: PastFix[];
  /** The file at HEAD. Edits are held against it, so that a warning lasts until the edit is taken back or committed. */
  committed: SourceFile | null;
}

interface Reading {
  byFile: Map<string, FileFixes>;
  /** By file: the state of history for which it was last read, or is being read. */
  stamps: Map<string, string>;
  running: Promise<unknown>;
}

const readings = new WeakMap<Project, Reading>();

/** Reads those of the open files' fixes that are not known for HEAD. Gives the files for which that changes anything. */
export async function readFixes(project: Project, open: string[]): Promise<string[]> {
  const head = usesHistory(project) && await project.past.head().catch(() => null);
  if (!head) return [];
  if (!readings.has(project)) {
    readings.set(project, { byFile: new Map(), stamps: new Map(), running: Promise.resolve() });
  }
  const reading = readings.get(project)!;
  const { byFile, stamps } = reading;
  for (const map of [byFile, stamps]) for (const file of map.keys()) if (!open.includes(file)) map.delete(file);
  const stamp = historyStamp(project.shadow, head);
  const files = open.filter((file) => isOwnCode(file) && stamps.get(file) !== stamp);
  if (files.length === 0) return [];
  for (const file of files) stamps.set(file, stamp);
  const read = async () => {
    const hidden = hiddenHistory(project);
    if (hidden) project.warn(hidden);
    const found = await (await (await loadFixes()).FixHistory.at(project, head))?.ofAll(files) ?? [];
    const changed = [];
    for (const [file, fixes] of found) {
      const blob = fixes.length > 0 && await project.past.idAt(head, file);
      if (blob || byFile.get(file)?.committed) changed.push(file);
      byFile.set(file, { fixes, committed: blob ? await project.sources.at(file, blob) : null });
    }
    return changed;
  };
  const done = reading.running.then(read).catch(project.warnOfGit);
  reading.running = done.catch(() => {});
  const changed = await done;
  // A failure is no answer, so git is asked again.
  if (!changed) { for (const file of files) stamps.delete(file); }
  return changed ?? [];
}

export function fixesOf(project: Project, { file }: SourceFile): PastFix[] {
  return readings.get(project)?.byFile.get(file)?.fixes ?? [];
}

export async function regressionsIn(project: Project, after: SourceFile): Promise<Regression[]> {
  const { fixes = [], committed } = readings.get(project)?.byFile.get(after.file) ?? {};
  return committed ? await guardFixes(project, fixes, { before: committed, after }) : [];
}

export async function latestFixes(project: Project, source: SourceFile, symbol: string | null) {
  const all = symbol === null ? [] : await fixesIn(fixesOf(project, source), source, symbol).catch(unlessRefused([]));
  return { latest: all.slice(0, MOST_FIXES), total: all.length };
}

/** A hover's section on a symbol's latest fixes, if it has any. */
export async function fixesSection(project: Project, source: SourceFile, symbol: string | null): Promise<string[]> {
  const { latest, total } = await latestFixes(project, source, symbol);
  if (total === 0) return [];
  const items = latest.map((fix) => {
    const line = `- ${codeSpan(shortId(fix))} ${fix.date} ${escapeMarkdown(fix.subject)}`;
    return line + (fix.stands ? "" : " (since rewritten)") +
      (fix.reason ? `  \n  — ${escapeMarkdown(fix.reason)}` : "");
  });
  return [[`**Past fixes**${total > latest.length ? ` (the latest of ${total})` : ""}`, ...items].join("\n")];
}
