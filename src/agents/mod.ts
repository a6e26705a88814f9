import type { Agent } from "./agent.ts";
import { loadAgent, NAMES } from "./table.ts";

const agents = await Promise.all(NAMES.map(loadAgent));

/** One part of every agent that has it, by the agent's name. */
function partsOf<Part extends keyof Agent>(part: Part): Record<string, NonNullable<Agent[Part]>> {
  return Object.fromEntries(agents.flatMap((agent, index) => agent[part] ? [[NAMES[index], agent[part]]] : []));
}

export const AGENT_PROGRAMS = partsOf("program");
export const LAYOUTS = partsOf("layout");
export const DIALECTS = partsOf("dialect");
export const HOOK_AGENTS = Object.keys(DIALECTS);
