/** Verdicts that outlast a call, so that judging which was cancelled goes on from where it stopped. */
import { createHash } from "node:crypto";
import { readIfThere, writeAtomically } from "../../files.ts";
import type { Worktree } from "../machine/worktree.ts";
import type { Judge } from "./judge.ts";

/** They are kept in the worktree's git directory, which goes with it, and which no sandboxed command can write. */
export function keepingVerdicts(judge: Pick<Judge, "judge">, { gitDir }: Worktree): Pick<Judge, "judge"> {
  return {
    async judge(asked) {
      const { signal: _, ...question } = asked;
      const path = `${gitDir}/verdicts/${createHash("sha256").update(JSON.stringify(question)).digest("hex")}`;
      const kept = readIfThere(path);
      if (kept) return JSON.parse(kept);
      const verdict = await judge.judge(asked);
      if (!asked.signal?.aborted) writeAtomically(path, JSON.stringify(verdict));
      return verdict;
    },
  };
}
