/** Where each agent looks for a repository's settings, and what we put there. */
import type { Agent } from "../../../hook/agents.ts";

export interface Layout {
  hooksFile: string;
  /** Keys that the hooks file must have beside `hooks`. */
  hooksHeader?: Record<string, unknown>;
  /** Our entry in each event's list. */
  hooks: Record<string, object>;
  mcpFile: string;
  server: object;
  instructionsFile: string;
  skillsFolder: string;
  /** What the agent asks of the user before it uses any of this. */
  approval: string;
}

const SERVER = { command: "shadow-ls", args: ["mcp"] };
/** Above the hook's own limit, which starts only once Deno has. */
const TIMEOUT_SECONDS = 5;

/** It succeeds in silence for a teammate without shadow-ls: Copilot would otherwise refuse all their edits. */
function commandOf(agent: Agent): string {
  return `shadow-ls hook ${agent} 2>/dev/null || true`;
}

function group(agent: Agent, matcher?: string): object {
  const timeout = agent === "gemini" ? TIMEOUT_SECONDS * 1000 : TIMEOUT_SECONDS;
  return { ...matcher && { matcher }, hooks: [{ type: "command", command: commandOf(agent), timeout }] };
}

function copilotHook(matcher?: string): object {
  return { type: "command", ...matcher && { matcher }, bash: commandOf("copilot"), timeoutSec: TIMEOUT_SECONDS };
}

export const LAYOUTS: Record<Agent, Layout> = {
  claude: {
    hooksFile: ".claude/settings.json",
    hooks: {
      SessionStart: group("claude"),
      PreToolUse: group("claude", "Edit|MultiEdit|Write|NotebookEdit"),
      PostToolUse: group("claude", "Read"),
    },
    mcpFile: ".mcp.json",
    // Without `alwaysLoad`, the model would have to search for the tools.
    server: { ...SERVER, alwaysLoad: true },
    instructionsFile: "CLAUDE.md",
    skillsFolder: ".claude/skills",
    approval: "Claude Code asks once whether to use this repository's MCP server.",
  },
  copilot: {
    hooksFile: ".github/hooks/shadow-ls.json",
    hooksHeader: { version: 1 },
    hooks: {
      sessionStart: copilotHook(),
      preToolUse: copilotHook("edit|create|apply_patch|str_replace_editor"),
      postToolUse: copilotHook("view|str_replace_editor"),
    },
    mcpFile: ".github/mcp.json",
    server: { type: "stdio", ...SERVER, tools: ["*"] },
    instructionsFile: ".github/copilot-instructions.md",
    skillsFolder: ".github/skills",
    approval: "Copilot CLI uses these in a folder that you trust; with -p, add --trust-folder.",
  },
  gemini: {
    hooksFile: ".gemini/settings.json",
    hooks: {
      SessionStart: group("gemini"),
      BeforeTool: group("gemini", "^(replace|write_file)$"),
      AfterTool: group("gemini", "^(read_file|replace|write_file)$"),
    },
    mcpFile: ".gemini/settings.json",
    server: SERVER,
    instructionsFile: "GEMINI.md",
    skillsFolder: ".gemini/skills",
    approval: "Gemini CLI uses these in a folder that you trust.",
  },
  codex: {
    hooksFile: ".codex/hooks.json",
    hooks: {
      SessionStart: group("codex"),
      // Some of its models send their patches through the shell.
      PreToolUse: group("codex", "apply_patch|Bash"),
      PostToolUse: group("codex", "Bash"),
    },
    mcpFile: ".codex/config.toml",
    // Codex hands a server only a few variables, and without these ours would not find its packages, settings or trust.
    server: { ...SERVER, env_vars: ["DENO_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"] },
    instructionsFile: "AGENTS.md",
    skillsFolder: ".agents/skills",
    approval: "Codex uses these in a project that you trust, and skips the hooks until you approve them with /hooks.",
  },
};
