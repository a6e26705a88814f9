import { type Agent, hookGroup, printAsClaude, SERVER } from "./agent.ts";

export default {
  program: {
    title: "Codex",
    protocol: "acp",
    command: "codex-acp",
    install: "@agentclientprotocol/codex-acp",
    login: "codex login",
    logins: [".codex"],
    settings: [".codex/config.toml"],
    homeVariable: "CODEX_HOME",
  },
  dialect: { print: printAsClaude },
  layout: {
    programs: ["codex"],
    hooksFile: ".codex/hooks.json",
    hooks: {
      SessionStart: hookGroup("codex"),
      // Some of its models send their patches through the shell.
      PreToolUse: hookGroup("codex", "apply_patch|Bash"),
      PostToolUse: hookGroup("codex", "Bash"),
      UserPromptSubmit: hookGroup("codex"),
      Stop: hookGroup("codex"),
    },
    mcpFile: ".codex/config.toml",
    // Codex hands a server only a few variables, and without these ours would not find its packages, settings or trust.
    server: { ...SERVER, env_vars: ["DENO_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"] },
    instructionsFile: "AGENTS.md",
    skillsFolder: ".agents/skills",
    approval: "Codex uses these in a project that you trust, and skips the hooks until you approve them with /hooks.",
  },
} satisfies Agent;
