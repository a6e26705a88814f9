import { type Agent, hookGroup, printAsClaude, SERVER, TIMEOUT_SECONDS } from "./agent.ts";

const EVENT_NAMES = new Map<unknown, string>([["BeforeTool", "PreToolUse"], ["AfterTool", "PostToolUse"]]);

/** It counts a timeout in milliseconds. */
const group = (matcher?: string) => hookGroup("gemini", matcher, TIMEOUT_SECONDS * 1000);

export default {
  program: {
    title: "Gemini CLI",
    protocol: "acp",
    command: "gemini --acp",
    install: "@google/gemini-cli",
    login: "gemini",
    // It uses no MCP server in a folder that it does not trust, and every worktree is new to it.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    logins: [".gemini"],
    settings: [".gemini/settings.json"],
    homeVariable: "GEMINI_CLI_HOME",
  },
  dialect: {
    translate: ({ hook_event_name: name, ...event }) => ({ ...event, hook_event_name: EVENT_NAMES.get(name) ?? name }),
    print: (answer, event) => answer.deny ? { decision: "deny", reason: answer.text } : printAsClaude(answer, event),
    readsAfterEdit: true,
  },
  layout: {
    hooksFile: ".gemini/settings.json",
    hooks: {
      SessionStart: group(),
      BeforeTool: group("^(replace|write_file)$"),
      AfterTool: group("^(read_file|replace|write_file)$"),
    },
    mcpFile: ".gemini/settings.json",
    server: SERVER,
    instructionsFile: "GEMINI.md",
    skillsFolder: ".gemini/skills",
    approval: "Gemini CLI uses these in a folder that you trust.",
  },
} satisfies Agent;
