/** Gives a dream's probes to the judge, whose result decides each claim's status. */
import { messageOf, UserError } from "../../errors.ts";
import { type Judge, readProbeFiles } from "../evidence/judge.ts";
import type { Worktree } from "../machine/worktree.ts";
import type { Claim, Probe, Receipt } from "../types.ts";

export interface ProbeSetup {
  judge: Pick<Judge, "judge">;
  worktree: Worktree;
  base: string;
  agent: string;
  signal?: AbortSignal;
}

/** A claim with the status that its evidence earns, and why that is `uncertain` where it is. */
export interface Judged extends Claim {
  problem?: string;
}

export async function runProbe(
  { judge, worktree, base, agent, signal: stopped }: ProbeSetup,
  anchor: string,
  probe: Probe,
  abandoned?: AbortSignal,
): Promise<{ holds: boolean; receipt: Receipt }> {
  const signal = AbortSignal.any([stopped, abandoned].filter((each) => each !== undefined));
  const files = readProbeFiles(worktree, probe);
  const dreamCommit = probe.on === "dream" ? await worktree.snapshot() : undefined;
  return await judge.judge({ anchor, probe, files, base, dreamCommit, agent, signal });
}

/** Once the signal is aborted, the claims that are left stay `uncertain`. */
export async function judgeClaims(probeSetup: ProbeSetup, claims: Claim[]): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const claim of claims) judged.push(await judgeClaim(probeSetup, claim));
  return judged;
}

async function judgeClaim(probeSetup: ProbeSetup, claim: Claim): Promise<Judged> {
  const unproven = (problem: string, receipt?: Receipt): Judged => ({
    ...claim,
    status: "uncertain",
    receipt,
    problem,
  });
  if (claim.receipt) return claim;
  if (!claim.probe) return unproven("It came with no probe.");
  try {
    const { holds, receipt } = await runProbe(probeSetup, claim.anchor, claim.probe);
    if (holds) return { ...claim, receipt };
    if (!probeSetup.signal?.aborted) return unproven(receipt.problem ?? "Its probe does not hold.", receipt);
  } catch (error) {
    if (!probeSetup.signal?.aborted) {
      return error instanceof UserError ? unproven(messageOf(error)) : Promise.reject(error);
    }
  }
  return unproven("The dream's time was up before its probe had run.");
}
