/** What the dreams of one process share: the project, the sandbox, the dreamer and the judges' checkouts. */
import { UserError } from "../../errors.ts";
import type { Project } from "../../notes/project.ts";
import { lazy } from "../../lazy.ts";
import type { PluginDreamer } from "../../plugin/host.ts";
import type { Settings } from "../../store/settings.ts";
import { AGENT_NAMES, type AgentName } from "../agents/programs.ts";
import { Judge } from "../evidence/judge.ts";
import { openSandbox, type Sandbox } from "../machine/sandbox.ts";
import type { Dreamer, DreamerOptions } from "../types.ts";

export class Workshop {
  #idle: Judge[] = [];

  private constructor(readonly project: Project, readonly settings: Settings["dream"], readonly sandbox: Sandbox) {}

  static async open(project: Project, settings: Settings["dream"]): Promise<Workshop> {
    return new Workshop(project, settings, await openSandbox(settings.sandbox, project.warn));
  }

  /** A judge for one dream. Its checkout then goes to the next dream, since making one is the slow part. */
  borrowJudge(): { judge: Judge } & Disposable {
    const { project: { shadow: { root } }, sandbox, settings: { setupCommand } } = this;
    const judge = this.#idle.pop() ?? new Judge({ root, sandbox, setupCommand });
    return { judge, [Symbol.dispose]: () => void this.#idle.push(judge) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((judge) => judge.close()));
  }
}

/** The dreamer that the settings name: `mutate`, a coding agent, or a plugin's. Close it when done. */
export async function openDreamer(project: Project, settings: Settings["dream"]): Promise<Dreamer> {
  const { agent, agentCommand, testCommand, setupCommand, sandbox } = settings;
  const { shadow, warn } = project;
  const cache = `${shadow.stateFolder}/cache/dreams`;
  const options = { root: shadow.root, agentCommand, testCommand, setupCommand, sandbox, cache, warn };
  if (agent === "mutate") {
    const { openMutateDreamer } = await lazy<typeof import("../mutate/mod.ts")>("../mutate/mod.ts", import.meta);
    return await openMutateDreamer(options);
  }
  if (AGENT_NAMES.some((name) => name === agent)) return await openAgent(agent as AgentName, options);
  const added = await project.plugins.dreamers();
  const found = added.find(({ name }) => name === agent);
  if (found) return fromPlugin(found, options);
  const names = ["mutate", ...AGENT_NAMES, ...added.map(({ name }) => name)].join(", ");
  const untrusted = project.awaitsTrust ? ", or allow this repository's plugins with `shadow-ls trust`" : "";
  throw new UserError(`There is no agent ${JSON.stringify(agent)}; use one of ${names}${untrusted}.`);
}

async function openAgent(name: AgentName, options: DreamerOptions): Promise<Dreamer> {
  const { openAgentDreamer } = await lazy<typeof import("../agents/mod.ts")>("../agents/mod.ts", import.meta);
  return await openAgentDreamer(name, options);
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
