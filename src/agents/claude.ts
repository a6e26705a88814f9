import { type Agent, hookGroup, printAsClaude, SERVER } from "./agent.ts";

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
  },
  dialect: {
    print: printAsClaude,
    // Copilot runs Claude's hooks too, with a time in each event, and takes most answers only in its own shape.
    sender: (event) => "timestamp" in event && Deno.env.has("COPILOT_CLI") ? "copilot" : undefined,
  },
  layout: {
    hooksFile: ".claude/settings.json",
    hooks: {
      SessionStart: hookGroup("claude"),
      PreToolUse: hookGroup("claude", "Edit|MultiEdit|Write|NotebookEdit"),
      PostToolUse: hookGroup("claude", "Read"),
    },
    mcpFile: ".mcp.json",
    // Without `alwaysLoad`, the model would have to search for the tools.
    server: { ...SERVER, alwaysLoad: true },
    instructionsFile: "CLAUDE.md",
    skillsFolder: ".claude/skills",
    approval: "Claude Code asks once whether to use this repository's MCP server.",
  },
} satisfies Agent;
