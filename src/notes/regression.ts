/** The guard of past fixes: which of them an edit undoes. Editors, agents' hooks and `check --since` all ask here. */
import { guards, type PastFix } from "../code/fixes/stored.ts";
import type { Edit } from "../code/fixes/undone.ts";
import { isPartialClone, shallowCommits } from "../git/folders.ts";
import { lazy } from "../lazy.ts";
import type { Finding } from "../plugin/api.ts";
import { severityOf } from "./findings.ts";
import type { Project } from "./project.ts";

export interface Regression {
  finding: Finding;
  fix: PastFix;
}

const undoing = () => lazy<typeof import("../code/fixes/undone.ts")>("../code/fixes/undone.ts", import.meta);

export function loadFixes(): Promise<typeof import("../code/fixes/mod.ts")> {
  return lazy<typeof import("../code/fixes/mod.ts")>("../code/fixes/mod.ts", import.meta);
}

export function usesHistory({ settings, shadow }: Project): boolean {
  return settings.history && shadow.git !== null && shadow.exists();
}

export function shortId({ commit }: PastFix): string {
  return commit.slice(0, 7);
}

/** One for each of a file's `fixes` that an edit undoes. `others` gives the edits to other files that come with it. */
export async function guardFixes(
  project: Project,
  fixes: PastFix[],
  edit: Edit,
  others?: () => Edit[] | Promise<Edit[]>,
): Promise<Regression[]> {
  const severity = severityOf(project.settings, "regression");
  if (severity === "off" || fixes.length === 0 || edit.before.text === edit.after.text) return [];
  const undone = await (await undoing()).undoneBy(fixes.filter(guards), edit, others);
  return undone.map(({ fix, range }) => {
    const message = `This undoes the fix ${shortId(fix)} of ${fix.date}: "${fix.subject}"`;
    const { file } = edit.after;
    return {
      fix,
      finding: { file, line: range.start.line + 1, range, code: "regression", severity, message, id: null },
    };
  });
}

/** What to tell the user where this clone lacks some of the history. */
export function hiddenHistory({ shadow }: Project): string | null {
  if (shadow.git && shallowCommits(shadow.git).length > 0) {
    return "This shallow clone hides older fixes; `git fetch --unshallow`.";
  }
  return isPartialClone(shadow.root) ? "This partial clone hides the fixes whose files it has not fetched." : null;
}
