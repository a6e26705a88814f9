import { type Agent, type Fields, hookGroup, printAsClaude, SERVER } from "./agent.ts";

/** Copilot, VS Code and Cursor run Claude's hooks too, and take some answers only in their own shapes. */
function sender(event: Fields): string | undefined {
  if ("cursor_version" in event) return "cursor";
  const isCopilot = "timestamp" in event && (Deno.env.has("COPILOT_CLI") || event.hook_event_name === "Stop");
  return isCopilot ? "copilot" : undefined;
}

export default {
  program: {
    title: "Claude Code",
    protocol: "stream-json",
    command: "claude",
    install: "@anthropic-ai/claude-code",
    login: "claude auth login",
    logins: [".claude", ".claude.json"],
    state: [".cache/claude", ".cache/claude-cli-nodejs", ".local/state/claude"],
    settings: [".claude/settings.json", ".claude/hooks", ".claude/plugins"],
    homeVariable: "CLAUDE_CONFIG_DIR",
    temporaryVariable: "CLAUDE_CODE_TMPDIR",
  },
  dialect: { print: printAsClaude, sender },
  layout: {
    programs: ["claude"],
    hooksFile: ".claude/settings.json",
    hooks: {
      SessionStart: hookGroup("claude"),
      PreToolUse: hookGroup("claude", "Edit|MultiEdit|Write|NotebookEdit"),
      PostToolUse: hookGroup("claude", "Read"),
      UserPromptSubmit: hookGroup("claude"),
      Stop: hookGroup("claude"),
    },
    mcpFile: ".mcp.json",
    // Without `alwaysLoad`, the model would have to search for the tools.
    server: { ...SERVER, alwaysLoad: true },
    instructionsFile: "CLAUDE.md",
    fallback: { file: "AGENTS.md", include: "@AGENTS.md" },
    skillsFolder: ".claude/skills",
    approval: "Claude Code asks once whether to use this repository's MCP server.",
  },
} satisfies Agent;
