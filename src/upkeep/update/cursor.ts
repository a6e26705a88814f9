import type { Shadow } from "../../store/shadow.ts";

/**
 * What the last update in this checkout saw. A file whose code and shadow are both as they were then needs no work, on
 * any branch. It is a cache: without it, `last_commit` says where to start.
 */
export interface Cursor {
  commit: string | null;
  /** The blob of each file that differed from the commit; null for one that was deleted. */
  uncommitted: [file: string, blob: string | null][];
  /** By shadow path. */
  stamps: Record<string, string>;
}

const SLOT = ["update", "cursor", "1"] as const;

export function readCursor(shadow: Shadow): Cursor | undefined {
  return shadow.cache.get<Cursor>(...SLOT);
}

export function writeCursor(shadow: Shadow, cursor: Cursor): void {
  shadow.cache.set(...SLOT, cursor);
}
