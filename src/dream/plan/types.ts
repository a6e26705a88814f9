import type { Anchor } from "../../format/anchor.ts";
import type { DreamCategory, Verdict } from "../../format/vocabulary.ts";
import type { DreamTask } from "../types.ts";

/** A task without its background, which is read when the dream starts so that it is up to date. */
export type PlannedTask = Omit<DreamTask, "known">;

/** A task before it has a name. Its parent is a past dream's id, or an earlier choice of the same plan. */
export interface Choice {
  category: DreamCategory;
  target: Anchor;
  sweep?: string[];
  reason: string;
  parent: string | Choice | null;
}

export interface Skipped {
  target: string;
  reason: string;
}

export interface Plan {
  namespace: string;
  /** The user's commit. */
  base: string;
  /** The user's branch; null on a detached HEAD. */
  branch: string | null;
  /** In the order in which to start them. A task's parent may be an earlier one of them. */
  tasks: PlannedTask[];
  skipped: Skipped[];
}

/** What the planner knows of one source file. */
export interface FileFacts {
  file: string;
  bytes: number;
  /** How many files import it. */
  fanIn: number;
  /** How many recent commits changed it. */
  churn: number;
  /** Its past fixes, each with the functions that it changed. */
  fixes: { symbols: string[] }[];
  /** Its notes, but for refuted and expired ones. */
  notes: { symbol: string | null; doubt: "uncertain" | "changed" | null }[];
}

export interface FunctionFacts {
  name: string;
  lines: number;
  branches: number;
  /** It has no body, a placeholder for one, or one that only stores or returns a value. */
  isStub: boolean;
}

/** An earlier dream's look at a target, whose code has not changed since. */
export interface Attempt {
  id: string;
  target: Anchor;
  category: DreamCategory;
  verdict: Verdict;
  /** It was in the dream's sweep, and not its target. */
  swept?: boolean;
  /** It has a branch to start from, and an experiment that is worth continuing. */
  fertile: boolean;
  /** How many ancestors it has. */
  depth: number;
}
