/** Which agents the user has, by PATH alone. */
import { findOnPath } from "../programs.ts";
import type { Layers } from "../store/settings.ts";
import { AGENT_PROGRAMS, LAYOUTS } from "./mod.ts";

export function installedAgents(): string[] {
  return Object.keys(LAYOUTS).filter((name) => LAYOUTS[name].programs.some(findOnPath));
}

export function installedDreamers(): string[] {
  return Object.keys(AGENT_PROGRAMS).filter((name) => findOnPath(AGENT_PROGRAMS[name].command!.split(" ")[0]));
}

/** Those that are ready, and then those that lack an adapter, each with what it lacks. */
export function dreamersToOffer(): string[] {
  const ready = installedDreamers();
  const lacking = installedAgents().filter((name) => name in AGENT_PROGRAMS && !ready.includes(name));
  return [...ready, ...lacking.map((name) => `${name} (once you install ${AGENT_PROGRAMS[name].install})`)];
}

/** For a dream that runs with the default dreamer because nobody has chosen one, where the user has a choice. */
export function describeChoiceOfDreamer(layers: Layers): string | null {
  if (Object.values(layers).some(({ dream }) => dream?.agent !== undefined)) return null;
  const names = dreamersToOffer();
  if (names.length === 0) return null;
  return "No agent is chosen, so mutate dreams: it spends no tokens, and finds only gaps in the tests. " +
    `Installed: ${names.join(", ")}. Pick one with \`shadow-ls setup\`, ` +
    `or for one run with \`shadow-ls dream --agent ${names[0].split(" ")[0]}\`.`;
}
