import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import type { Project } from "../../notes/project.ts";
import type { PluginDreamer } from "../../plugin/host.ts";
import type { Settings } from "../../store/settings.ts";
import { AGENT_NAMES } from "../agents/programs.ts";
import type { Dreamer, DreamerOptions } from "../types.ts";
import { BUILT_IN } from "./traits.ts";

/** The dreamer that the settings name: a built-in one, a coding agent, or a plugin's. Close it when done. */
export async function openDreamer(project: Project, settings: Settings["dream"]): Promise<Dreamer> {
  const { agent, agentCommand, testCommand, sandbox } = settings;
  const { shadow, warn } = project;
  const cache = `${shadow.stateFolder}/cache/dreams`;
  const options = { root: shadow.root, agentCommand, testCommand, sandbox, cache, warn };
  const builtIn = await BUILT_IN.get(agent)?.load();
  if (builtIn) return { accepts: builtIn.accepts, ...await builtIn.open(options) };
  if (AGENT_NAMES.includes(agent)) return await openAgent(agent, options);
  const added = await project.plugins.dreamers();
  const found = added.find(({ name }) => name === agent);
  if (found) return fromPlugin(found, options);
  const names = [...BUILT_IN.keys(), ...AGENT_NAMES, ...added.map(({ name }) => name)].join(", ");
  const untrusted = project.awaitsTrust ? ", or allow this repository's plugins with `shadow-ls trust`" : "";
  throw new UserError(`There is no agent ${JSON.stringify(agent)}; use one of ${names}${untrusted}.`);
}

async function openAgent(name: string, options: DreamerOptions): Promise<Dreamer> {
  const { openAgentDreamer } = await lazy<typeof import("../agents/mod.ts")>("../agents/mod.ts", import.meta);
  return openAgentDreamer(name, options);
}

function fromPlugin(plugin: PluginDreamer, options: DreamerOptions): Dreamer {
  return {
    accepts: plugin.accepts,
    async dream(job) {
      const answer = await plugin.dream(job);
      if ("command" in answer) {
        return (await openAgent("command", { ...options, agentCommand: answer.command })).dream(job);
      }
      const checked = await job.validate(answer.result);
      if ("result" in checked) return checked.result;
      throw new Error(`The result of ${plugin.name} was not accepted: ${checked.problems.join(" ")}`);
    },
  };
}
