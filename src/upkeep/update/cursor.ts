import { readIfThere, writeAtomically } from "../../files.ts";
import type { Shadow } from "../../store/shadow.ts";

/**
 * What the last update in this checkout saw. A file whose code and shadow are both as they were then needs no work, on
 * any branch. It names the uncommitted texts that notes are followed from, so it is state and not cache. Without it,
 * `last_commit` says where to start.
 */
export interface Cursor {
  commit: string | null;
  /** The blob of each file that differed from the commit; null for one that was deleted. */
  uncommitted: [file: string, blob: string | null][];
  /** By shadow path. */
  stamps: Record<string, string>;
  /** The files that it left for later, since they were not checked out. An earlier release keeps no such list. */
  postponed?: string[];
}

const pathOf = ({ stateFolder }: Shadow): string => `${stateFolder}/cursor.json`;

export function readCursor(shadow: Shadow): Cursor | undefined {
  try {
    return JSON.parse(readIfThere(pathOf(shadow)) ?? "");
  } catch {
    // Release 0.1.0 keeps it in the cache, also after git has failed, so no shadow file counts as seen.
    const cached = shadow.cache.get<Cursor>("update", "cursor", "1");
    return cached && { ...cached, stamps: {} };
  }
}

export function writeCursor(shadow: Shadow, cursor: Cursor): void {
  try {
    writeAtomically(pathOf(shadow), JSON.stringify(cursor));
  } catch {
    // A read-only git directory is usual in CI.
  }
}
