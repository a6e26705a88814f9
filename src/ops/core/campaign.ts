/** What the operations on dreams share: their fields, and how those become settings and a request. */
import { AGENT_PROGRAMS } from "../../agents/mod.ts";
import type { DrivenOptions } from "../../dream/campaign/driven.ts";
import { listCampaigns, takenFolder } from "../../dream/campaign/journal.ts";
import { type CampaignRequest, parseDuration } from "../../dream/campaign/request.ts";
import type { CampaignState } from "../../dream/campaign/state.ts";
import type * as Tidying from "../../dream/campaign/tidy.ts";
import { BUILT_IN, traitsOf } from "../../dream/dreamers/traits.ts";
import { UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { DREAM_CATEGORIES, type DreamCategory } from "../../format/vocabulary.ts";
import { baseOf } from "../../git/since.ts";
import { lazy } from "../../lazy.ts";
import type { Project } from "../../notes/project.ts";
import type { Context } from "./context.ts";
import type { Input } from "./input.ts";

export const DREAMER = {
  agent: {
    value: "NAME",
    help: `Who dreams (mutate by default): ${
      [...BUILT_IN.keys(), ...Object.keys(AGENT_PROGRAMS)].join(", ")
    }, acp, command, or a plugin's`,
  },
  agentCommand: { value: "CMD", help: "The shell command that starts the agent" },
  testCommand: { value: "CMD", help: "How mutate runs the tests, where it cannot tell" },
  parallel: {
    value: "N",
    type: "number",
    help: "How many at once (3; 1 for mutate; with --temporal, as many as the workers take)",
  },
} as const;

export const BUDGET = {
  count: { value: "N", type: "number", help: "How many dreams (12; mutate goes on until the time is up)" },
  time: { value: "TIME", help: "The campaign's limit (30m; 5m for mutate)" },
  dreamTime: { value: "TIME", help: "Each dream's limit (10m)" },
  maxTokens: { value: "N", type: "number", help: "The campaign's limit on tokens, as the agent reports them" },
} as const;

export const AIM = {
  scope: { value: "PATH", help: "Only this folder, file or FILE::SYMBOL" },
  since: { value: "REV", help: "Only the lines that differ from this revision, uncommitted ones included" },
  category: { value: "CATEGORY", help: `Only one of: ${DREAM_CATEGORIES.join(", ")}` },
  from: { value: "ID", help: "Build on this dream's branch" },
} as const;

export const CAMPAIGN = {
  ...DREAMER,
  ...BUDGET,
  ...AIM,
  noReconcile: { help: "Leave the results on their branches" },
  push: { help: "Push each finished dream's branch; prune: delete branches on the remote too" },
  publishSecurity: { help: "Push dreams with a security note too" },
} as const;

export const PRUNING = {
  push: CAMPAIGN.push,
  namespace: { value: "NAME", help: "prune: the branches under dream/NAME/" },
  dryRun: { help: "prune: only say what would be deleted" },
} as const;

/** A campaign, or one of its dreams. */
export const WHICH = { id: { value: "ID", argument: true } } as const;

/** The project that the scope is in, with the input as its last layer of settings. */
export async function readRequest(
  context: Context,
  input: Input<typeof CAMPAIGN>,
): Promise<{ project: Project; request: CampaignRequest }> {
  const { since, category, from, noReconcile, push, publishSecurity } = input;
  const dream = settingsFrom(input);
  const { project, scope } = await context.scope(input.scope, Object.keys(dream).length > 0 ? { dream } : undefined);
  const { agent } = project.settings.dream;
  if (input.agentCommand && !traitsOf(agent).usesModel) {
    throw new UserError(`${agent} takes no --agent-command; add --agent command, or --agent acp for an ACP agent.`);
  }
  if (since?.trim() === "") throw new UserError("--since is empty; give a revision, or leave it out.");
  if (since !== undefined && from !== undefined) throw new UserError("--since and --from clash; give one of them.");
  // A campaign in the background would tell of a mistyped revision only later.
  if (since !== undefined && project.shadow.git) await baseOf(project.shadow.git, since);
  const request = {
    scope,
    since,
    category: categoryNamed(category),
    from,
    reconcile: !noReconcile,
    push,
    publishSecurity,
  };
  return { project, request };
}

function settingsFrom(input: Input<typeof CAMPAIGN>): Record<string, unknown> {
  const given = Object.entries(input).filter(([key, value]) =>
    (key in DREAMER || key in BUDGET) && value !== undefined
  );
  for (const [key, value] of given) {
    const flag = `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    if (key === "time" || key === "dreamTime") parseDuration(flag, String(value));
    if (String(value).trim() === "") throw new UserError(`${flag} is empty; give a value, or leave it out.`);
  }
  return Object.fromEntries(given);
}

/** `bug hunting`, `bug-hunting` and `bug` all name one. */
function categoryNamed(given: string | undefined): DreamCategory | undefined {
  const words = given?.trim().toLowerCase().replace(/[\s_-]+/g, " ");
  const category = DREAM_CATEGORIES.find((each) => each === words || each.split(" ")[0] === words);
  if (category || given === undefined) return category;
  throw new UserError(`--category cannot be ${JSON.stringify(given)}; use one of ${DREAM_CATEGORIES.join(", ")}.`);
}

/** The campaign of that id or with that dream; with no id, those that are running, or else the last one. */
export function campaignsMeant({ shadow }: Project, id?: string): CampaignState[] {
  const all = listCampaigns(shadow);
  const running = all.filter(({ status }) => status === "running");
  if (id === undefined) return running.length > 0 ? running : all.slice(0, 1);
  const found = all.find((campaign) => campaign.id === id || campaign.taken.includes(id));
  if (found) return [found];
  throw new UserError(
    `No campaign of this checkout has the id or the dream ${JSON.stringify(id)}; see \`shadow-ls dream list\`.`,
  );
}

/** Loads the engine only where there is something to clear up. */
export async function tidyAfterDead(project: Project): Promise<void> {
  const { shadow } = project;
  if (!listCampaigns(shadow).some(({ status }) => status === "dead") && !statOf(takenFolder(shadow))) return;
  await (await lazy<typeof Tidying>("../../dream/campaign/tidy.ts", import.meta)).tidy(project);
}

/** A tool's probes pass none of the agent's own permission checks, so they need the sandbox. */
export function drivenBy(context: Context): DrivenOptions {
  return context.actor === "agent" ? { requireSandbox: true, signal: context.signal } : {};
}
