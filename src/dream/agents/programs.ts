import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../errors.ts";

export const AGENT_NAMES = ["claude", "copilot", "codex", "gemini", "opencode", "acp", "command"] as const;
export type AgentName = typeof AGENT_NAMES[number];

interface Program {
  title: string;
  /** `--agent-command` takes its place. */
  command?: string;
  install?: string;
  login?: string;
  env?: Record<string, string>;
}

export const PROGRAMS: Record<AgentName, Program> = {
  claude: { title: "Claude Code", command: "claude", install: "@anthropic-ai/claude-code", login: "claude auth login" },
  copilot: { title: "Copilot CLI", command: "copilot --acp", install: "@github/copilot", login: "copilot login" },
  codex: { title: "Codex", command: "codex-acp", install: "@agentclientprotocol/codex-acp", login: "codex login" },
  gemini: {
    title: "Gemini CLI",
    command: "gemini --acp",
    install: "@google/gemini-cli",
    login: "gemini",
    // It uses no MCP server in a folder that it does not trust, and every worktree is new to it.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  },
  opencode: {
    title: "opencode",
    command: "opencode acp",
    install: "opencode-ai",
    login: "opencode auth login",
    // It asks for no permission unless told to.
    env: { OPENCODE_PERMISSION: JSON.stringify({ bash: "ask", edit: "ask" }) },
  },
  acp: { title: "The ACP agent" },
  command: { title: "The agent command" },
};

/** The shell command that starts an agent. */
export function commandFor(name: AgentName, agentCommand: string | undefined): string {
  const command = agentCommand?.trim() || PROGRAMS[name].command;
  if (!command) throw new UserError(`The agent "${name}" needs a command to run; give it with --agent-command.`);
  return command;
}

/** The sandbox opens each agent's usual state folders, but variables move some. Copilot unpacks itself into its cache. */
export function stateFolders(name: AgentName): string[] {
  const valuesOf = (variables: string[]) => variables.flatMap((variable) => Deno.env.get(variable) || []);
  const inXdg = (...kinds: string[]) =>
    valuesOf(kinds.map((kind) => `XDG_${kind}_HOME`)).map((base) => join(base, name));
  const folders = name === "opencode"
    ? inXdg("CONFIG", "DATA", "STATE", "CACHE")
    : name === "copilot"
    ? [...inXdg("CACHE"), ...valuesOf(["COPILOT_CACHE_HOME", "COPILOT_PKG_CACHE_HOME"])]
    : [];
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  return folders;
}
