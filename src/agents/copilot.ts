import { type Agent, answerFields, type Fields, hookCommand, SERVER, TIMEOUT_SECONDS } from "./agent.ts";

function hook(matcher?: string): object {
  return { type: "command", ...matcher && { matcher }, bash: hookCommand("copilot"), timeoutSec: TIMEOUT_SECONDS };
}

/** Its own events carry no name. Those of the hooks that it borrows from Claude Code have Claude's fields already. */
function translate(event: Fields): Fields {
  const start = "source" in event || "initialPrompt" in event ? "SessionStart" : "";
  const name = "toolName" in event ? ("toolResult" in event ? "PostToolUse" : "PreToolUse") : start;
  const { sessionId, toolName, toolArgs } = event;
  return { hook_event_name: name, session_id: sessionId, tool_name: toolName, tool_input: toolArgs, ...event };
}

export default {
  program: {
    title: "Copilot CLI",
    protocol: "acp",
    command: "copilot --acp",
    install: "@github/copilot",
    login: "copilot login",
    logins: [".copilot"],
    state: [".cache/copilot"],
    settings: [".copilot/mcp-config.json", ".copilot/hooks"],
    homeVariable: "COPILOT_HOME",
    // It unpacks itself into its cache.
    movedState: ["XDG_CACHE_HOME/copilot", "COPILOT_CACHE_HOME", "COPILOT_PKG_CACHE_HOME"],
  },
  dialect: { translate, print: answerFields },
  layout: {
    hooksFile: ".github/hooks/shadow-ls.json",
    hooksHeader: { version: 1 },
    hooks: {
      sessionStart: hook(),
      preToolUse: hook("edit|create|apply_patch|str_replace_editor"),
      postToolUse: hook("view|str_replace_editor"),
    },
    mcpFile: ".github/mcp.json",
    server: { type: "stdio", ...SERVER, tools: ["*"] },
    instructionsFile: ".github/copilot-instructions.md",
    skillsFolder: ".github/skills",
    approval: "Copilot CLI uses these in a folder that you trust; with -p, add --trust-folder.",
  },
} satisfies Agent;
