import { type Agent, answerFields, type Fields, hookCommand, SERVER, stopAsClaude, TIMEOUT_SECONDS } from "./agent.ts";

function hook(matcher?: string): object {
  return { type: "command", ...matcher && { matcher }, bash: hookCommand("copilot"), timeoutSec: TIMEOUT_SECONDS };
}

/** The CLI's own events carry no name. */
function nameOf(event: Fields): unknown {
  if ("toolName" in event) return "toolResult" in event ? "PostToolUse" : "PreToolUse";
  if ("source" in event || "initialPrompt" in event) return "SessionStart";
  if ("stopReason" in event) return "Stop";
  if ("trigger" in event) return "PreCompact";
  return "prompt" in event ? "UserPromptSubmit" : undefined;
}

/** VS Code's events, and those of the hooks that the CLI borrows from Claude Code, have Claude's fields already. */
function translate(event: Fields): Fields {
  return {
    ...event,
    hook_event_name: event.hook_event_name ?? event.hookEventName ?? nameOf(event),
    session_id: event.session_id ?? event.sessionId,
    tool_name: event.tool_name ?? event.toolName,
    tool_input: event.tool_input ?? event.toolArgs,
  };
}

/** The CLI reads an answer's fields at the top. VS Code loads the same hooks, names its events, and reads them nested. */
function wrap(fields: object, event: Fields): object {
  const hookEventName = event.hook_event_name ?? event.hookEventName;
  const mayBeVsCode = hookEventName && !Deno.env.has("COPILOT_CLI");
  return mayBeVsCode ? { ...fields, hookSpecificOutput: { hookEventName, ...fields } } : fields;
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
  dialect: {
    translate,
    print: (answer, event) => wrap(answerFields(answer), event),
    printStop: (reason, event) => wrap(stopAsClaude(reason), event),
  },
  layout: {
    programs: ["copilot"],
    hooksFile: ".github/hooks/shadow-ls.json",
    hooksHeader: { version: 1 },
    hooks: {
      sessionStart: hook(),
      preToolUse: hook("edit|create|apply_patch|str_replace_editor"),
      postToolUse: hook("view|str_replace_editor"),
      userPromptSubmitted: hook(),
      agentStop: hook(),
      preCompact: hook(),
    },
    mcpFile: ".github/mcp.json",
    server: { type: "stdio", ...SERVER, tools: ["*"] },
    instructionsFile: ".github/copilot-instructions.md",
    skillsFolder: ".github/skills",
    approval: "Copilot CLI uses these in a folder that you trust; with -p, add --trust-folder.",
  },
} satisfies Agent;
