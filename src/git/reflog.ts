import { gitFields } from "./run.ts";

const MOST_STEPS = 200;

/**
 * The commit from which HEAD's latest commits were made here: `since`, unless a pull, switch or reset has brought in
 * other work after it.
 */
export async function startOfOwnCommits(cwd: string, since: string): Promise<string> {
  const args = ["log", "-g", "-z", "--no-show-signature", "--format=%H %gs", `-${MOST_STEPS}`, "HEAD", "--"];
  const steps = (await gitFields(cwd, args)).map((step) => step.split(" "));
  return steps.find(([commit, action]) => commit === since || !action?.startsWith("commit"))?.[0] ?? since;
}
