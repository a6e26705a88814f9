import { DreamerUnavailable } from "./errors.ts";
import { Judge, type JudgeOptions, type Replay, type ReplayOptions } from "./evidence/judge.ts";
import { openWorktree, type Worktree } from "./machine/worktree.ts";
import { replayMutations } from "./mutate/replay.ts";
import type { Receipt } from "./types.ts";

/** Replays receipts of either kind, a probe's or `mutate`'s, one at a time on one commit. */
export class Replayer {
  #judge: Judge;
  #worktree?: Promise<Worktree>;

  constructor(private options: JudgeOptions & { today: string; testCommand?: string; signal?: AbortSignal }) {
    this.#judge = new Judge(options);
  }

  async replay(receipt: Receipt, about: Pick<ReplayOptions, "anchor" | "patches">): Promise<Replay> {
    const { today: commit, ...options } = this.options;
    if (!receipt.mutations) {
      return await this.#judge.replay(receipt, { ...about, today: commit, signal: options.signal });
    }
    try {
      const worktree = await (this.#worktree ??= openWorktree({ ...options, commit, name: "verify" }));
      return await replayMutations(receipt, { ...options, worktree, commit, anchor: about.anchor });
    } catch (error) {
      if (error instanceof DreamerUnavailable) return { outcome: "broken-environment", reason: error.message, receipt };
      throw error;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.#judge.close(), this.#worktree?.then((worktree) => worktree.remove(), () => {})]);
  }
}
