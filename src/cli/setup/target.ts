import type { Context } from "../../ops/core/context.ts";

export interface SetupOptions {
  dryRun: boolean;
  remove: boolean;
  /** For coding agents: whether to install hooks, and the block in the instructions file. */
  hooks: boolean;
  context: boolean;
  /** For search: a folder with the model. */
  model?: string;
}

export interface SetupResult {
  /** What was changed, or with `dryRun` would be. Empty where all was in place. */
  changes: { file: string; action: "created" | "updated" | "removed" }[];
  /** What the user should know or do next, a sentence each. */
  notes: string[];
}

/** Each target's module exports one of these as `setUp`. */
export type SetUp = (context: Context, target: string, options: SetupOptions) => Promise<SetupResult>;
