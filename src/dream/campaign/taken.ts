/**
 * The dreams that workers of this clone are on: a locked file for each, which names its branch. So two attempts at one
 * dream never share the clone, and the empty branch of a killed one is found again.
 */
import { setTimeout as pause } from "node:timers/promises";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { objectAt, objectIds } from "../../git/objects.ts";
import type { Shadow } from "../../store/shadow.ts";
import { artifactPath } from "../archive/manifest.ts";
import { parseBranch } from "../archive/namespace.ts";
import { namesIn } from "../machine/paths.ts";
import { sweepWorktrees } from "../machine/worktree.ts";
import { dropBranch } from "../run/checkout.ts";
import { takenFolder } from "./journal.ts";

const POLL_MS = 200;

/** Waits for an earlier attempt to end. `isFinished` says that one has left its result on the branch. */
export async function takeBranch(
  shadow: Shadow,
  branch: string,
  signal: AbortSignal,
): Promise<{ isFinished: boolean } & Disposable> {
  let hold: Disposable | null;
  while (!(hold = tryHold(shadow, branch))) await pause(POLL_MS, undefined, { signal });
  try {
    return { ...hold, isFinished: await keepIfFinished(shadow, branch) };
  } catch (error) {
    hold[Symbol.dispose]();
    throw error;
  }
}

export async function sweepTaken(shadow: Shadow): Promise<void> {
  for (const branch of namesIn(takenFolder(shadow)).map(decodeURIComponent).filter(parseBranch)) {
    using hold = tryHold(shadow, branch);
    if (hold) await keepIfFinished(shadow, branch);
  }
}

function tryHold(shadow: Shadow, branch: string): Disposable | null {
  Deno.mkdirSync(takenFolder(shadow), { recursive: true });
  const path = `${takenFolder(shadow)}/${encodeURIComponent(branch)}`;
  const file = Deno.openSync(path, { create: true, write: true });
  // A file with no link left was deleted by its holder after we opened it.
  if (!file.tryLockSync(true) || file.statSync().nlink === 0) return file.close(), null;
  return {
    [Symbol.dispose]() {
      Deno.removeSync(path);
      file.close();
    },
  };
}

async function keepIfFinished(shadow: Shadow, branch: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const manifest = objectAt(ref, `${SHADOW_FOLDER}/${artifactPath(parseBranch(branch)!.id, "manifest.json")}`);
  const found = await objectIds(shadow.root, [ref, manifest]);
  if (found.get(ref) && !found.get(manifest)) {
    await sweepWorktrees(shadow.root);
    await dropBranch({ shadow }, branch);
  }
  return found.get(manifest) !== null;
}
