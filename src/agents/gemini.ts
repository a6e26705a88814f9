import { type Agent, type Fields, hookGroup, printAsClaude, SERVER, TIMEOUT_SECONDS } from "./agent.ts";

const EVENT_NAMES = new Map([
  ["beforetool", "PreToolUse"],
  ["aftertool", "PostToolUse"],
  ["beforeagent", "UserPromptSubmit"],
  ["afteragent", "Stop"],
  ["precompress", "PreCompact"],
]);
/** A subagent's events look like its parent's. It is known only by the tool call that they come within. */
const SUBAGENT_NAMES = new Map([["beforetool", "SubagentStart"], ["aftertool", "SubagentStop"]]);
const SUBAGENT_TOOLS = ["invoke_agent", "delegate_to_agent"];

function translate(event: Fields): Fields {
  const name = `${event.hook_event_name}`.toLowerCase();
  const names = SUBAGENT_TOOLS.includes(event.tool_name as string) ? SUBAGENT_NAMES : EVENT_NAMES;
  // It announces an automatic compaction before every request to the model, and only then sees whether one is due.
  const perhaps = name === "precompress" && event.trigger !== "manual";
  return { ...event, hook_event_name: names.get(name) ?? event.hook_event_name, ...perhaps && { perhaps } };
}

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
    translate,
    compactionMark: '"text":"Got it. Thanks for the additional context!"',
    print: (answer, event) => answer.deny ? { decision: "deny", reason: answer.text } : printAsClaude(answer, event),
    readsAfterEdit: true,
  },
  layout: {
    programs: ["gemini"],
    hooksFile: ".gemini/settings.json",
    hooks: {
      SessionStart: group(),
      BeforeTool: group(`^(replace|write_file|${SUBAGENT_TOOLS.join("|")})$`),
      AfterTool: group(`^(read_file|replace|write_file|${SUBAGENT_TOOLS.join("|")})$`),
      BeforeAgent: group(),
      AfterAgent: group(),
      PreCompress: group("manual"),
    },
    mcpFile: ".gemini/settings.json",
    server: SERVER,
    instructionsFile: "GEMINI.md",
    skillsFolder: ".gemini/skills",
    approval: "Gemini CLI uses these in a folder that you trust.",
  },
} satisfies Agent;
