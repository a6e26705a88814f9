import { gitFields } from "./run.ts";

const MOST_STEPS = 200;

/**
 * The commit from which HEAD's latest commits were made here: `since`, unless a pull, switch or reset has brought in
 * other work after it.
 */
export async function startOfOwnCommits(cwd: string, since: string): Promise<string> {
  const args = ["log", "-g", "-z", "--no-show-signature", "--format=%H %gs", `-${MOST_STEPS}`, "HEAD", "--"];
  const steps = (await gitFields(cwd, args)).map((step) => step.split(" "));
  // A new branch or a stash is a step too, and leaves HEAD where it was.
  const moves = steps.filter(([commit], at) => commit !== steps[at + 1]?.[0]);
  return moves.find(([commit, action]) => commit === since || !action?.startsWith("commit"))?.[0] ?? since;
}
