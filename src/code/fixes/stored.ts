/** Past fixes as the cache has them. This starts no git and loads little, so a hook or a keystroke may ask. */
import { stampOf, statOf } from "../../files.ts";
import type { Shadow } from "../../store/shadow.ts";
import type { Hunk } from "./hunks.ts";

/** One commit's change to one file. */
export interface PastFix {
  commit: string;
  /** Other people's text, on one line. Quote it as data. */
  subject: string;
  reason: string | null;
  /** As YYYY-MM-DD. */
  date: string;
  /** A `revert` takes a commit back and names no bug, so it guards nothing. */
  kind: "fix" | "revert";
  /** The commit also changed a test file. */
  hasTest: boolean;
  /** It changed no other source file. */
  isWhole: boolean;
  revertedBy: string | null;
  /** The file's name then, and its blobs. */
  file: string;
  before: string;
  after: string;
  /** Empty where only comments, layout, types or imports changed, or too much did. */
  hunks: Hunk[];
}

/** Rises with any change to what is derived. */
export const VERSION = "4";
export const IGNORED_COMMITS = ".git-blame-ignore-revs";

/** What the cache was last filled for. */
export interface Filled {
  stamp: string;
  /** Those that have fixes. */
  files: string[];
}

/** Changes whenever the fixes may. */
export function historyStamp({ git }: Shadow, head: string): string {
  const inputs = [`${git!.commonDir}/shallow`, `${git!.top}/${IGNORED_COMMITS}`];
  return [head, ...inputs.map((path) => stampOf(statOf(path)))].join(" ");
}

export function lastFilled({ cache }: Shadow): Filled | undefined {
  return cache.get<Filled>("fix-log", "filled", VERSION);
}

/** Whether the cache has all that `head` gives for some files. It may have been trimmed since it was filled. */
export function isFilled(shadow: Shadow, head: string, files: string[] = []): boolean {
  const filled = lastFilled(shadow);
  return filled?.stamp === historyStamp(shadow, head) &&
    files.every((file) => !filled.files.includes(file) || shadow.cache.has("fixes", file));
}

export function storedFixes({ cache }: Shadow, file: string): PastFix[] {
  return cache.get<PastFix[]>("fixes", file, VERSION) ?? [];
}

/** A file's fixes, latest first, as of when the cache was last filled. */
export function knownFixes(shadow: Shadow, file: string): PastFix[] {
  return storedFixes(shadow, file).filter(({ hunks }) => hunks.length > 0);
}

/** Whether to undo it is a regression. */
export function guards({ kind, revertedBy }: PastFix): boolean {
  return kind === "fix" && !revertedBy;
}
