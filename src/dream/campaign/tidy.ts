import { branchesInUse, deleteBranch } from "../../git/refs.ts";
import type { Project } from "../../notes/project.ts";
import { Shadow } from "../../store/shadow.ts";
import { dreamBranches, listDreams } from "../archive/list.ts";
import { reopenWorktree, sweepWorktrees } from "../machine/worktree.ts";
import { dropBranch } from "../run/checkout.ts";
import { listCampaigns } from "./journal.ts";
import { holdStarted, removeStarted, startedDreams } from "./started.ts";
import type { DreamSummary } from "./state.ts";
import { sweepTaken } from "./taken.ts";

/** A started dream that no agent has finished in a week is taken to be forgotten. */
const FORGOTTEN_MS = 7 * 24 * 3_600_000;

/** Clears up after killed campaigns: their worktrees, and the branches that never got a result. Live ones are left. */
export async function tidy(project: Project): Promise<void> {
  const { shadow } = project;
  if (!shadow.git) return;
  await sweepWorktrees(shadow.root);
  await sweepTaken(shadow);
  for (const { at, task } of startedDreams(shadow)) {
    if (Date.now() - at > FORGOTTEN_MS) await abandonDream(project, task.id);
  }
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

/** Drops a started dream, with its worktree and branch. Null where there is no such one. */
export async function abandonDream(project: Project, id: string): Promise<DreamSummary | null> {
  using started = await holdStarted(project.shadow, id);
  if (!started) return null;
  const shadow = new Shadow(started.root);
  await (await reopenWorktree({ root: shadow.root, name: id }))?.remove();
  await dropBranch({ shadow }, started.dream.branch!);
  removeStarted(shadow, id);
  return { ...started.dream, branch: null, outcome: "cancelled" };
}
