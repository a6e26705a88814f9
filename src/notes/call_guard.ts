/** The call guard: which notes the calls that a change adds run into. */
import { linesOf } from "../code/sources.ts";
import type { Edit } from "../code/uses/added.ts";
import { loadUses } from "../code/uses/lazily.ts";
import { mayTouchCall } from "../code/uses/touched.ts";
import { isResolvable, printTarget, targetsOf, type Use } from "../code/uses/types.ts";
import { unlessRefused } from "../errors.ts";
import type { Finding } from "../plugin/api.ts";
import { noteMessage, relatedTo, severityOf } from "./findings.ts";
import type { Note } from "./freshness/assess.ts";
import { isWarning } from "./guard.ts";
import type { Project } from "./project.ts";
import { isActive } from "./rank.ts";
import type { notesOn } from "./target.ts";
import { notesOnUse } from "./uses.ts";

export interface CallWarning {
  finding: Finding;
  note: Note;
}

/**
 * One `call-guard` finding, on the callee's name, for each guarding note of each call that the edits add or give other
 * arguments. They are taken together, since a call may have moved from one file to another. `since` is the commit
 * that they start from, if not HEAD, and `find` is as for `notesOnUse`.
 */
export async function guardCalls(
  project: Project,
  all: Edit[],
  { since, find }: { since?: string; find?: typeof notesOn } = {},
): Promise<CallWarning[]> {
  const severity = severityOf(project.settings, "call-guard");
  const edits = all.filter(({ before, after }) => before.text !== after.text && [before, after].every(isResolvable));
  if (severity === "off" || !edits.some(({ before, after }) => mayTouchCall(linesOf(before), linesOf(after)))) {
    return [];
  }

  const known = new Map<string, Promise<Note[]>>();
  const guarding = (use: Use): Promise<Note[]> => {
    const key = targetsOf(use).map(printTarget).join();
    const look = async () =>
      (await notesOnUse(project, use, isWarning, find).catch(unlessRefused([]))).filter(isActive);
    return known.get(key) ?? known.set(key, look()).get(key)!;
  };
  const isGuarded = async (use: Use) => (await guarding(use)).length > 0;
  const added = await (await loadUses()).addedCalls(project, edits, isGuarded, since);
  const warnings = edits.flatMap(({ after: { file } }, at) =>
    added[at].map(async (use) =>
      (await guarding(use)).map((note) => {
        const { range, target } = use;
        const { id, labels } = note;
        const kind = ["security", "bug"].find((label) => labels.some((each) => each === label)) ?? "person's";
        const message = `You are calling ${target.symbol}, which has a ${kind} note: ${noteMessage(note)}`;
        const line = range.start.line + 1;
        const related = relatedTo(note);
        return { note, finding: { file, line, range, code: "call-guard", severity, message, id, labels, related } };
      })
    )
  );
  return (await Promise.all(warnings)).flat();
}
