/** Makes a dream's worktree and branch, and drops the branch of a dream that failed. */
import { deleteBranch } from "../../git/refs.ts";
import { resolveCommit } from "../../git/run.ts";
import type { Project } from "../../notes/project.ts";
import { listDreams } from "../archive/list.ts";
import { branchOf } from "../archive/namespace.ts";
import { openWorktree, type Worktree } from "../machine/worktree.ts";
import { parentNamed } from "../plan/past.ts";
import type { Plan, PlannedTask } from "../plan/types.ts";
import type { DreamResources } from "./resources.ts";

/** The namespace of a campaign's branches, and the user's branch. */
export type Origin = Pick<Plan, "namespace" | "branch">;

export interface DreamCheckout {
  worktree: Worktree;
  /** The commit that the branch was made at: the user's, or the parent's tip. */
  start: string;
  /** The parent's branch, or else the user's. */
  parentBranch: string;
}

export async function checkOutDream(
  { project, sandbox, settings: { setupCommand } }: DreamResources,
  { id, parent: parentId, base }: PlannedTask,
  { namespace, branch }: Origin,
  options: { signal?: AbortSignal; keep?: boolean },
): Promise<DreamCheckout> {
  const parent = parentId === null ? null : await parentNamed(project, await listDreams(project), parentId);
  const start = parent?.tip ?? base;
  const place = { root: project.shadow.root, name: id, namespace, branch: branchOf(namespace, id) };
  const worktree = await openWorktree({ ...place, commit: start, setupCommand, sandbox, ...options });
  return { worktree, start, parentBranch: parent?.branch ?? branch ?? base };
}

/** Deletes the branch of a dream that left no result, so that nothing takes it for a finished one. */
export async function dropBranch({ shadow }: Pick<Project, "shadow">, name: string): Promise<void> {
  const tip = await resolveCommit(shadow.root, `refs/heads/${name}`);
  if (tip) await deleteBranch(shadow.root, { name, tip, remote: null });
}
