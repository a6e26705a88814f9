/** The third step of a campaign: a finished dream's notes go into the user's shadow, and its branch to the remote. */
import { messageOf } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import type { Project } from "../../notes/project.ts";
import type { Plan } from "../plan/types.ts";
import { pushDream, reconcile } from "../reconcile/mod.ts";
import { describeNearDuplicates } from "../reconcile/summary.ts";
import type { CampaignRequest } from "./request.ts";
import type { Landing } from "./state.ts";

/** It does not reject, and may be run again: results that cannot be merged now wait on their branch. */
export async function landDream(
  project: Project,
  { branch: began }: Pick<Plan, "branch">,
  { branch }: { branch: string | null },
  request: Pick<CampaignRequest, "reconcile" | "push" | "publishSecurity">,
): Promise<Landing> {
  const landing = request.reconcile === false ? { merged: false } : await merge(project, branch!, began);
  return request.push ? { ...landing, pushed: await push(project, branch!, request) } : landing;
}

async function merge(project: Project, branch: string, began: string | null): Promise<Landing> {
  try {
    const result = await reconcile(project, { branches: [branch], onlyOn: began });
    const { waiting, skipped, dreams } = result;
    const notes = dreams.flatMap(({ discoveries }) => discoveries);
    for (const { id, file, symbol } of notes.filter(({ outcome }) => outcome === "disputed")) {
      const place = file ? ` on ${printAnchor({ file, symbol })}` : "";
      project.warn(
        `A probe contradicts a person's note${place}; settle it with \`shadow-ls confirm ${id}\` or \`refute\`.`,
      );
    }
    for (const line of describeNearDuplicates(result)) project.warn(line);
    const reason = waiting ?? skipped[0]?.reason;
    return reason ? { merged: false, reason } : { merged: true };
  } catch (error) {
    return { merged: false, reason: messageOf(error) };
  }
}

async function push(project: Project, branch: string, { publishSecurity }: CampaignRequest): Promise<boolean> {
  try {
    if ((await pushDream(project, branch, { publishSecurity })).pushed) return true;
    project.warn(`${branch} was not pushed: its security note holds a working exploit. --publish-security pushes it.`);
  } catch (error) {
    project.warn(`${branch} was not pushed: ${messageOf(error)}`);
  }
  return false;
}
