/** What dreams left to read, and what they passed over. */
import { describeReceipt, type ListedDream, readManifest, readPatch, readReport } from "../dream/archive/mod.ts";
import { draftsOf } from "../dream/archive/notes.ts";
import { redactValue } from "../dream/archive/redact.ts";
import { listCampaigns } from "../dream/campaign/mod.ts";
import { UserError } from "../errors.ts";
import { noteId } from "../format/claim.ts";
import type { Project } from "../notes/project.ts";
import { decode } from "../text.ts";
import type { DreamPapers, Markup, Skip } from "./data.ts";
import { timeOf } from "./lineage.ts";
import { markupOf, proseOf } from "./markdown.ts";

/** One generated file in a patch must not make the whole page slow. */
const MOST_CHARACTERS = 100_000;

/** Cuts a text that is too long, and says so among `problems`. */
export function cutter(problems: string[]): (name: string, text: string) => string {
  return (name, text) => {
    if (text.length > MOST_CHARACTERS) {
      problems.push(`Only the first ${MOST_CHARACTERS.toLocaleString("en")} characters of ${name} are shown.`);
    }
    return text.slice(0, MOST_CHARACTERS);
  };
}

export async function papersOf(project: Project, dream: ListedDream): Promise<DreamPapers> {
  const problems: string[] = [];
  const unlessBroken = (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    problems.push(error.message);
    return null;
  };
  const cut = cutter(problems);
  const manifest = await readManifest(project, dream).catch(unlessBroken);
  const report = await readReport(project, dream).catch(unlessBroken);
  const patch = await readPatch(project, dream).catch(unlessBroken);
  const receipts: Record<number, Markup[]> = {};
  for (const [index, { receipt }] of manifest?.discoveries.entries() ?? []) {
    if (receipt) receipts[index] = markupOf(cut(`the receipt for ${receipt.anchor}`, describeReceipt(receipt)));
  }
  return {
    report: report === null ? null : markupOf(cut("report.md", report)),
    patch: patch && cut("patch.diff", decode(patch)),
    receipts,
    claims: manifest &&
      draftsOf(manifest).map(({ anchor, text, cross }) => noteId(cross ? `_cross/${cross.slug}` : `${anchor}`, text)),
    problems,
  };
}

/** The last reason for which each target was passed over or given up, newest first, unless a dream reached it since. */
export async function skippedTargets(project: Project, dreams: ListedDream[]): Promise<Skip[]> {
  const archived = dreams.flatMap(({ id, skipped }) => skipped.map((skip) => ({ ...skip, at: timeOf(id), dream: id })));
  const journalled = listCampaigns(project.shadow).flatMap(({ skipped, dreams, startedAt }) => {
    const unfinished = dreams.filter(({ outcome }) => outcome !== "finished" && outcome !== "running")
      .map(({ target, problem, outcome }) => ({ target, reason: problem ?? `Its dream ended as ${outcome}.` }));
    return [...skipped, ...unfinished].map((skip) => ({ ...skip, at: startedAt }));
  });
  // A journal quotes programs' output, and unlike the archive was not written to be shared.
  const all = [...archived, ...journalled.length > 0 ? await redactValue(project, journalled) : []];
  const newestFirst = all.sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
  const reached = new Map(dreams.flatMap(({ id, targets }) => targets.map((target) => [target, timeOf(id)])));
  return [...Map.groupBy(newestFirst, ({ target }) => target).values()].map(([last]) => last)
    .filter(({ target, at }) => (reached.get(target) ?? 0) <= (at ?? 0))
    .map((skip) => ({ ...skip, reason: proseOf(skip.reason) }));
}
