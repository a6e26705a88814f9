import { type Agent, type Answer, type Fields, hookCommand, SERVER, TIMEOUT_SECONDS } from "./agent.ts";

function hook(matcher?: string): object {
  return { command: hookCommand("cursor"), ...matcher && { matcher }, timeout: TIMEOUT_SECONDS };
}

/** Its other events have Claude Code's names, but for their first letter. */
function translate(event: Fields): Fields {
  if (!("conversation_id" in event)) return event;
  const { hook_event_name: name, workspace_roots: roots, tool_input: input } = event;
  return {
    ...event,
    hook_event_name: name === "beforeSubmitPrompt" ? "UserPromptSubmit" : name,
    session_id: event.conversation_id,
    cwd: event.cwd || (Array.isArray(roots) ? roots[0] : undefined),
    tool_input: event.tool_name === "Delete" ? { ...Object(input), content: "" } : input,
    // A user who has stopped the agent does not want it started again.
    stop_hook_active: Number(event.loop_count) > 0 || (event.status ?? "completed") !== "completed",
  };
}

function print({ text, deny }: Answer, event: Fields): object {
  if (deny) return { permission: "deny", agent_message: text, user_message: text };
  return { ...event.hook_event_name === "beforeSubmitPrompt" && { continue: true }, additional_context: text };
}

export default {
  dialect: { translate, print, printStop: (reason) => ({ followup_message: reason }), readsAfterEdit: true },
  layout: {
    programs: ["cursor", "cursor-agent"],
    hooksFile: ".cursor/hooks.json",
    hooksHeader: { version: 1 },
    hooks: {
      sessionStart: hook(),
      preToolUse: hook("Write|Delete"),
      postToolUse: hook("Read|Write|Delete"),
      beforeSubmitPrompt: hook(),
      stop: hook(),
      preCompact: hook(),
    },
    mcpFile: ".cursor/mcp.json",
    server: { type: "stdio", ...SERVER },
    instructionsFile: "AGENTS.md",
    skillsFolder: ".agents/skills",
    approval: "Cursor runs these hooks in a workspace that you trust; turn the MCP server on in its settings.",
  },
} satisfies Agent;
