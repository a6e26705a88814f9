import { SHADOW_FOLDER } from "../format/paths.ts";
import { distanceToHead } from "../git/log.ts";
import type { Shadow } from "../store/shadow.ts";
import { lastCommit } from "../store/state.ts";
import { readCursor } from "./update/cursor.ts";

export interface Lag {
  /** The commit that the shadow was last brought up to. */
  commit: string;
  /** How many commits since then, and how many files, changed anything outside the shadow. */
  commits: number;
  files: number;
}

/** How far the shadow is behind HEAD. Null where it has never been updated, or this clone lacks that commit. */
export async function lagOf(shadow: Shadow): Promise<Lag | null> {
  // Off the default branch, the cursor is ahead of `last_commit`.
  const seen = shadow.git ? [lastCommit(shadow), readCursor(shadow)?.commit] : [];
  const lags = await Promise.all([...new Set(seen)].map(async (commit) => {
    const distance = commit && await distanceToHead(shadow.root, commit, SHADOW_FOLDER);
    return distance ? [{ commit: commit!, ...distance }] : [];
  }));
  return lags.flat().sort((a, b) => a.files - b.files)[0] ?? null;
}
