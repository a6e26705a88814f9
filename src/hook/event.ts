/** Reads the events of all agents into one form. They are checked by hand, since a hook has no time to load zod. */
import type { Agent } from "./agents.ts";
import { editsIn, type Fields, fieldsOf, type FileEdit, type FileRead, readsIn, textOf } from "./tools.ts";

interface Common {
  agent: Agent;
  /** The event's name in the agent's own words. */
  name: string;
  /** One conversation with a model. Empty where the agent does not say. */
  session: string;
  cwd: string;
  /** The `Date.now()` from which it is answered without plugins. */
  pluginsUntil?: number;
}

export type HookEvent =
  & Common
  & (
    /** `forgot`: the conversation was cleared or compacted, so the model no longer has what it was shown. */
    | { kind: "start"; forgot: boolean }
    | { kind: "read"; reads: FileRead[] }
    | { kind: "edit" | "edited"; edits: FileEdit[] }
  );

/** Null for an event that there is nothing to say to. */
export function readEvent(agent: Agent, json: string): HookEvent | null {
  const input = fieldsOf(json);
  const tool = textOf(input.tool_name ?? input.toolName)?.toLowerCase();
  const name = textOf(input.hook_event_name) ?? copilotEventName(input);
  const common: Common = {
    // Copilot runs Claude's hooks too, with a time in each event, and takes most answers only in its own shape.
    agent: agent === "claude" && "timestamp" in input && Deno.env.has("COPILOT_CLI") ? "copilot" : agent,
    name,
    // A subagent shares its parent's session, and none of its conversation.
    session: [input.session_id ?? input.sessionId, input.agent_id].map(textOf).filter(Boolean).join(" "),
    cwd: textOf(input.cwd)?.startsWith("/") ? input.cwd as string : Deno.cwd(),
  };
  if (/^SessionStart$/i.test(name)) {
    return { ...common, kind: "start", forgot: input.source === "compact" || input.source === "clear" };
  }
  const isBefore = /^(?:PreToolUse|BeforeTool)$/i.test(name);
  const isAfter = /^(?:PostToolUse|AfterTool)$/i.test(name);
  if (!tool || !(isBefore || isAfter)) return null;

  const args = input.tool_input ?? input.toolArgs;
  const edits = editsIn(args);
  if (edits.length > 0) return { ...common, kind: isBefore ? "edit" : "edited", edits };
  const reads = isAfter ? readsIn(tool, args) : [];
  return reads.length > 0 ? { ...common, kind: "read", reads } : null;
}

/** Copilot's own events carry no name. */
function copilotEventName(input: Fields): string {
  if ("toolName" in input) return "toolResult" in input ? "PostToolUse" : "PreToolUse";
  return "source" in input || "initialPrompt" in input ? "SessionStart" : "";
}
