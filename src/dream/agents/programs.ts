import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Program } from "../../agents/agent.ts";
import { AGENT_PROGRAMS } from "../../agents/mod.ts";
import { UserError } from "../../errors.ts";

/** The known agents, and two for any program that the user names with `--agent-command`. */
export const PROGRAMS: Record<string, Program> = {
  ...AGENT_PROGRAMS,
  acp: { title: "The ACP agent", protocol: "acp" },
  command: { title: "The agent command", protocol: "file" },
};
export const AGENT_NAMES = Object.keys(PROGRAMS);

/** The shell command that starts an agent. */
export function commandFor(name: string, agentCommand: string | undefined): string {
  const command = agentCommand?.trim() || PROGRAMS[name].command;
  if (!command) throw new UserError(`The agent "${name}" needs a command to run; give it with --agent-command.`);
  return command;
}

/** Makes the state folders that the user's variables have moved. The sandbox knows only their usual places. */
export function stateFolders(name: string): string[] {
  const folders = (PROGRAMS[name].movedState ?? []).flatMap((place) => {
    const [variable, ...below] = place.split("/");
    const base = Deno.env.get(variable);
    return base ? join(base, ...below) : [];
  });
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  return folders;
}
