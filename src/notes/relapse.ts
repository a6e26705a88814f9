/** Whether an edit brings back the code of a note that was marked as fixed. */
import type { FileDiff } from "../code/file_diff.ts";
import { sourceOfFingerprint } from "../code/fingerprints.ts";
import type * as Undoing from "../code/fixes/undone.ts";
import { hasCodeOf } from "../code/same_code.ts";
import { linesOf, type SourceFile } from "../code/sources.ts";
import { parseAnchor, resolveSymbol } from "../format/anchor.ts";
import { areAlike } from "../format/history.ts";
import type { Fingerprint } from "../format/ledger.ts";
import { lazy } from "../lazy.ts";
import type { Finding } from "../plugin/api.ts";
import type { Range } from "../symbols/types.ts";
import { relatedTo, severityOf } from "./findings.ts";
import type { Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";

interface Edit {
  before: SourceFile;
  after: SourceFile;
  diff: FileDiff;
}

/** One `regression` finding for each of the `fixed` notes whose code the edit brings back. */
export async function relapsesIn(project: Project, fixed: Note[], edit: Edit): Promise<Finding[]> {
  const { file } = edit.before;
  const severity = severityOf(project.settings, "regression");
  if (severity === "off") return [];
  const findings: Finding[] = [];
  for (const note of fixed) {
    const range = await relapseOf(project, note, edit).catch(project.warnOfGit);
    if (!range) continue;
    const { id, labels, text } = note;
    const message = `This brings back the code of a note that was marked as fixed: ${text}`;
    const related = relatedTo(note);
    findings.push({
      file,
      line: range.start.line + 1,
      range,
      code: "regression",
      severity,
      message,
      id,
      labels,
      related,
    });
  }
  return findings;
}

async function relapseOf(project: Project, { baseline, history }: Note, edit: Edit): Promise<Range | null> {
  const placeOf = ({ anchor, now }: Fingerprint) => now ?? anchor;
  for (const faulty of baseline?.fingerprints ?? []) {
    const { file, symbol } = parseAnchor(placeOf(faulty));
    const mended = history.mended?.find((each) => placeOf(each) === placeOf(faulty));
    const wasMended = !mended || !areAlike([mended], [faulty]);
    if (file !== edit.before.file || faulty.blob === null || !wasMended) continue;
    if (await hasCodeOf(project, edit.after, faulty)) {
      if (await hasCodeOf(project, edit.before, faulty)) continue;
      return edit.diff.rangeIn(edit.diff.changes(symbol) ? symbol : null);
    }
    const range = mended && symbol !== null && edit.diff.changes(symbol) &&
      await partlyBack(project, { faulty, mended, symbol }, edit);
    if (range) return range;
  }
  return null;
}

/** The symbol may have had other changes since, so that only the lines of the fix are as they were. */
async function partlyBack(
  project: Project,
  { faulty, mended, symbol }: { faulty: Fingerprint; mended: Fingerprint; symbol: string },
  edit: Edit,
): Promise<Range | null> {
  const [before, after] = await Promise.all([faulty, mended].map((each) => symbolAlone(project, each)));
  if (!before || !after) return null;
  const { bringsBack } = await lazy<typeof Undoing>("../code/fixes/undone.ts", import.meta);
  const range = await bringsBack({ before, after }, edit);
  const line = range?.start.line ?? -1;
  const homes = resolveSymbol((await edit.after.outline()).symbols, symbol);
  return homes.some(({ range: { start, end } }) => start.line <= line && line <= end.line + 2) ? range : null;
}

const alone = new WeakMap<Fingerprint, SourceFile | null>();

/** What else changed in the file was no part of this fix. */
async function symbolAlone(project: Project, fingerprint: Fingerprint): Promise<SourceFile | null> {
  if (!alone.has(fingerprint)) {
    const source = await sourceOfFingerprint(project, fingerprint);
    const [found] = source
      ? resolveSymbol((await source.outline()).symbols, parseAnchor(fingerprint.anchor).symbol!)
      : [];
    const lines = found && linesOf(source!).slice(found.range.start.line, found.range.end.line + 1);
    alone.set(fingerprint, lines ? project.sources.of(source!.file, `${lines.join("\n")}\n`) : null);
  }
  return alone.get(fingerprint)!;
}
