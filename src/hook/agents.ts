/** The shape in which each agent takes an answer. */
import type { HookEvent } from "./event.ts";

export const AGENTS = ["claude", "copilot", "gemini", "codex"] as const;

export type Agent = typeof AGENTS[number];

export interface Answer {
  text: string;
  /** The edit is refused, with the text as the reason. Otherwise the text is added to what the model sees. */
  deny: boolean;
}

export function isAgent(name: unknown): name is Agent {
  return AGENTS.includes(name as Agent);
}

/** No answer ever says "allow": that would take the decision away from the user's own permission rules. */
export function printAnswer({ agent, name }: HookEvent, { text, deny }: Answer): string {
  if (agent === "gemini" && deny) return JSON.stringify({ decision: "deny", reason: text });
  const fields = deny ? { permissionDecision: "deny", permissionDecisionReason: text } : { additionalContext: text };
  return JSON.stringify(agent === "copilot" ? fields : { hookSpecificOutput: { hookEventName: name, ...fields } });
}
