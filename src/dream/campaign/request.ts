/** What a campaign is asked to do, and the limits that follow from that and the settings. */
import { UserError } from "../../errors.ts";
import type { DreamCategory } from "../../format/vocabulary.ts";
import type { Project } from "../../notes/project.ts";
import type { Settings } from "../../store/settings.ts";
import { traitsOf } from "../dreamers/traits.ts";
import type { Limits } from "./schedule.ts";

export interface CampaignRequest {
  /** A folder, a file or `file::Symbol`, from the shadow's root. */
  scope?: string;
  /** A revision. Only the lines that differ from it are dreamt about, uncommitted ones included. */
  since?: string;
  category?: DreamCategory;
  /** The dream to build on. */
  from?: string;
  /** These two take the place of the settings. */
  agent?: string;
  count?: number;
  /** With `false`, results wait on their branches. */
  reconcile?: boolean;
  push?: boolean;
  publishSecurity?: boolean;
}

export const DEFAULT_COUNT = 12;

/** `90s`, `10m` or `1h30m`, in milliseconds. */
export function parseDuration(name: string, text: string): number {
  const unit = { h: 3_600_000, m: 60_000, s: 1000 };
  const parts = /^(?:\d+(?:\.\d+)?[hms])+$/.test(text) ? [...text.matchAll(/([\d.]+)([hms])/g)] : [];
  const total = parts.reduce((sum, [, count, letter]) => sum + Number(count) * unit[letter as "h" | "m" | "s"], 0);
  // A timer takes no more than 24 days.
  if (total >= 1 && total < 2 ** 31) return Math.round(total);
  throw new UserError(`${name} cannot be ${JSON.stringify(text)}; give a time such as 90s, 10m or 1h30m, up to 500h.`);
}

/** The dream settings for a request. A command that was set for one agent is never run as another. */
export function settingsFor(project: Project, request: CampaignRequest): Settings["dream"] {
  const { settings: { dream }, layers: { overrides, supplied, user } } = project;
  const agent = request.agent ?? dream.agent;
  const origin = [overrides, supplied, user].find((layer) => layer.dream?.agentCommand === dream.agentCommand);
  const agentCommand = (origin?.dream?.agent ?? agent) === agent ? dream.agentCommand : undefined;
  return { ...dream, agent, agentCommand, count: request.count ?? dream.count };
}

export function limitsFor(project: Project, request: CampaignRequest, startedAt: number): Limits {
  const { agent, count, parallel, time, dreamTime, maxTokens } = settingsFor(project, request);
  const traits = traitsOf(agent);
  const isAimed = request.scope?.includes("::") || request.from !== undefined;
  const timeMs = parseDuration("--time", time ?? traits.time);
  return {
    count: count ?? (isAimed ? 1 : traits.takesWholeFiles ? null : DEFAULT_COUNT),
    parallel: parallel ?? traits.parallel,
    deadline: startedAt + timeMs,
    dreamMs: Math.min(timeMs, parseDuration("--dream-time", dreamTime ?? "10m")),
    maxTokens: maxTokens ?? null,
  };
}

/** Says which of the repository's dream settings are not in force, if any. */
export function describeAwaitedTrust({ awaitsTrust, layers: { supplied, overrides } }: Project): string | null {
  const keys = Object.keys(supplied.dream ?? {}).filter((key) => !(key in (overrides.dream ?? {})));
  const names = [...keys.map((key) => `dream.${key}`), ...supplied.plugins ? ["plugins"] : []];
  if (!awaitsTrust || names.length === 0) return null;
  return `Dreaming without ${names.join(", ")} of .shadow/_config.json, which you have not allowed yet; ` +
    "`shadow-ls trust` shows what would run, and asks.";
}
