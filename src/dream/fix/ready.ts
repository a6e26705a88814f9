/** The fixes that wait to be merged. Their branches are the truth, so one that was fetched counts too. */
import { unmergedBranches } from "../../git/compose.ts";
import { allStored } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";

export const FIX_FOLDER = "shadow-fix";

export interface ReadyFix {
  /** The note's. */
  id: string;
  /** As `git merge` takes it. */
  branch: string;
  commit: string;
  title: string;
}

/** The newest fix of each note that is still open. Where the caller has those notes' ids, no note is read. */
export async function readyFixes(project: Project, open?: string[]): Promise<ReadyFix[]> {
  const { shadow, past } = project;
  const branches = shadow.git && await past.head() ? await unmergedBranches(shadow.root, FIX_FOLDER) : [];
  if (branches.length === 0) return [];
  const waiting = new Set(open ?? allStored(project).filter(({ status }) => status !== "refuted").map(({ id }) => id));
  return branches.flatMap(({ name, tip, subject }) => {
    const id = /\/([0-9a-z]{12})(?:-\d+)?$/.exec(name)?.[1];
    return id && waiting.delete(id) ? [{ id, branch: name, commit: tip, title: subject }] : [];
  });
}
