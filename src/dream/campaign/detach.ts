import { spawnModule } from "../../installation.ts";
import type { Project } from "../../notes/project.ts";
import { headToDreamOn } from "../plan/head.ts";
import { createJournal, readCampaign } from "./journal.ts";
import { type CampaignRequest, limitsFor, settingsFor } from "./request.ts";
import type { CampaignState } from "./state.ts";

/** What a detached campaign reads from its input, since other users can read a command line. */
export interface Handover {
  root: string;
  id: string;
  overrides: unknown;
  request: CampaignRequest;
}

/** Checks the commit and the limits, and starts a campaign's journal. Gives the campaign's id. */
export async function openCampaign(project: Project, request: CampaignRequest): Promise<string> {
  await headToDreamOn(project);
  limitsFor(project, request, Date.now());
  const { scope = null, since } = request;
  return createJournal(project.shadow, { agent: settingsFor(project, request).agent, scope, since });
}

/**
 * Starts a campaign in a process of its own, which outlives this one, and answers before it is planned. A later
 * refusal, as of an unknown agent, shows in its state as `failed`.
 */
export async function startCampaign(project: Project, request: CampaignRequest = {}): Promise<CampaignState> {
  const { shadow, layers: { overrides } } = project;
  const id = await openCampaign(project, request);
  const child = spawnModule("src/dream/campaign/detached_main.ts", {
    cwd: shadow.root,
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  });
  const handover: Handover = { root: shadow.root, id, overrides, request };
  await new Blob([JSON.stringify(handover)]).stream().pipeTo(child.stdin);
  child.unref();
  return readCampaign(shadow, id)!;
}
