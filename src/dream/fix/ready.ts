/** The fixes that wait to be merged. Their branches are the truth, so one that was fetched counts too. */
import { haveSameText } from "../../format/claim.ts";
import { unmergedBranches } from "../../git/compose.ts";
import { allStored, successors } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";

export const FIX_FOLDER = "shadow-fix";

export interface ReadyFix {
  /** The note's, today. */
  id: string;
  /** As `git merge` takes it. */
  branch: string;
  commit: string;
  title: string;
}

/** The newest fix of each note that is still open. With their ids, notes are read only where one may have moved. */
export async function readyFixes(project: Project, open?: string[]): Promise<ReadyFix[]> {
  const { shadow, past } = project;
  const branches = shadow.git && await past.head() ? await unmergedBranches(shadow.root, FIX_FOLDER) : [];
  if (branches.length === 0) return [];
  const waiting = new Set(open ?? allStored(project).filter(({ status }) => status !== "refuted").map(({ id }) => id));
  let today: ReturnType<typeof successors> | undefined;
  const idToday = (id: string) =>
    !waiting.has(id) && waiting.values().some((other) => haveSameText(id, other))
      ? (today ??= successors(project))(id)?.id
      : id;
  return branches.flatMap(({ name, tip, subject }) => {
    const named = /\/([0-9a-z]{12})(?:-\d+)?$/.exec(name)?.[1];
    const id = named && idToday(named);
    return id && waiting.delete(id) ? [{ id, branch: name, commit: tip, title: subject }] : [];
  });
}
