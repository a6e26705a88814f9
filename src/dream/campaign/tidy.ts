import { branchesInUse, deleteBranch } from "../../git/refs.ts";
import type { Project } from "../../knowledge/project.ts";
import { dreamBranches, listDreams } from "../archive/list.ts";
import { sweepWorktrees } from "../machine/worktree.ts";
import { listCampaigns } from "./journal.ts";

/** Clears up after killed campaigns: their worktrees, and the branches that never got a result. Live ones are left. */
export async function tidy(project: Project): Promise<void> {
  const { shadow } = project;
  if (!shadow.git) return;
  await sweepWorktrees(shadow.root);
  const cutShort = new Set(
    listCampaigns(shadow).filter(({ status }) => status === "dead").flatMap(({ dreams }) => dreams)
      .filter(({ outcome }) => outcome === "failed").map(({ id }) => id),
  );
  const left = cutShort.size === 0
    ? []
    : (await dreamBranches(shadow)).filter(({ id, remote }) => !remote && cutShort.has(id));
  if (left.length === 0) return;
  const [finished, inUse] = await Promise.all([listDreams(project), branchesInUse(shadow.root, shadow.git)]);
  for (const branch of left) {
    if (!inUse.has(branch.name) && !finished.some(({ id }) => id === branch.id)) {
      await deleteBranch(shadow.root, branch);
    }
  }
}
