import type { Stored } from "../../notes/write/record.ts";
import type { Discovery } from "../../plugin/api.ts";

export interface ReconcileOptions {
  /** Branch names or dream ids, of any namespace. By default, every dream branch in the project's namespace. */
  branches?: string[];
  namespace?: string;
  /** Commits `.shadow/`, and nothing else, to the user's branch. */
  commit?: boolean;
  /** Commits, and pushes the user's branch. */
  push?: boolean;
  publishSecurity?: boolean;
  dryRun?: boolean;
  /**
   * For a run that nobody has just asked for: the branch on which the campaign began, or null for a detached HEAD.
   * Anywhere else, or in a merge or rebase, nothing is written and `waiting` says why.
   */
  onlyOn?: string | null;
}

export interface MergedDream {
  id: string;
  branch: string;
  parent: string | null;
  category: string;
  title: string;
  verdict: string;
  /** Each of its notes as it now stands in the shadow, with what became of it. */
  discoveries: (Discovery & { outcome: Stored["outcome"] })[];
  /** Notes that no shadow can hold, or that a plugin refused. They stay in the archived manifest. */
  refused: { anchor: string | null; text: string; reason: string }[];
}

export interface SkippedBranch {
  branch: string;
  reason: string;
}

export interface Reconciliation {
  dreams: MergedDream[];
  /** New notes that may say the same as another. Nothing is merged: these are ids to give to `meditate --merge`. */
  nearDuplicates: { keep: string; drop: string }[];
  /** Branches whose dream cannot be used as it is. */
  skipped: SkippedBranch[];
  /** Branches with no manifest: their dreams are still running, have failed, or belong to another shadow. */
  unfinished: string[];
  /** Where it looked. `reconciled` counts the dreams there that needed nothing. */
  looked: { namespace: string; reconciled: number; otherNamespaces: string[] };
  waiting: string | null;
  commit: string | null;
  /** The remote that the user's branch went to. */
  pushed: string | null;
  /** The ids of dreams that were left out of the commit, or kept the branch from being pushed, for a `security` note. */
  heldBack: string[];
}
