import type { z } from "zod";
import type { Running } from "../machine/process.ts";
import type { Checked, DreamJob, Spend } from "../types.ts";
import type { Permit } from "./permissions.ts";
import type { ToolServer } from "./tools.ts";

/** Something to ask of an agent, which works on it in a worktree. */
export interface Question<T> extends Partial<Pick<DreamJob, "scratch" | "log" | "spend" | "tryProbe">> {
  /** How to answer is added to it. */
  prompt: string;
  schema: z.ZodType<T>;
  /** Checks a raw answer, in place of the schema alone. */
  validate?(raw: unknown): Promise<Checked<T>>;
  /** The name of the tool that takes the answer; `submit_answer` by default. */
  finishTool?: string;
  /** What the agent finds at `$SHADOW_DREAM_TASK`; `{ prompt }` by default. */
  task?: unknown;
  worktree: string;
  env?: Record<string, string>;
  signal: AbortSignal;
}

/** What a protocol's runner is given. It talks until the agent is done, and throws `AgentFailure` if the agent gives up. */
export interface Conversation {
  process: Pick<Running, "stdin" | "stdout">;
  worktree: string;
  sandboxed: boolean;
  tools: ToolServer;
  answered(): boolean;
  /** The prompt; then a reminder, if there is still no answer; then null. */
  nextMessage(): string | null;
  permit: Permit;
  /** The spend so far, in all. An estimate may later be corrected downwards. */
  spent(total: Partial<Spend>): void;
  log(line: string): void;
}
