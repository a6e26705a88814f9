/** Reads the events of all agents into one form. They are checked by hand, since a hook has no time to load zod. */
import type { Answer, Dialect } from "../agents/agent.ts";
import { loadAgent } from "../agents/table.ts";
import { lazy } from "../lazy.ts";
import { editsIn, fieldsOf, readsIn, textOf } from "./tools.ts";
import type { FileEdit, FileRead } from "./types.ts";

interface Common {
  /** One conversation with a model. Empty where the agent does not say. */
  session: string;
  cwd: string;
  pluginsUntil?: number;
  readsAfterEdit?: boolean;
  /** An answer as the agent takes it. */
  print(answer: Answer): string;
}

export type HookEvent =
  & Common
  & (
    /** `forgot`: the conversation was cleared or compacted, so the model no longer has what it was shown. */
    | { kind: "start"; forgot: boolean }
    | { kind: "read"; reads: FileRead[] }
    | { kind: "edit" | "edited"; edits: FileEdit[] }
  );

export async function dialectOf(agent: string): Promise<Dialect> {
  const { dialect } = await loadAgent(agent);
  if (dialect) return dialect;
  const { HOOK_AGENTS } = await lazy<typeof import("../agents/mod.ts")>("../agents/mod.ts", import.meta);
  throw new Error(`it needs one of ${HOOK_AGENTS.join(", ")}`);
}

/** Null for an event that needs no answer. */
export async function readEvent(agent: string, json: string, pluginsUntil?: number): Promise<HookEvent | null> {
  const sent = fieldsOf(json);
  const dialect = await dialectOf((await dialectOf(agent)).sender?.(sent) ?? agent);
  const input = dialect.translate?.(sent) ?? sent;
  const name = textOf(input.hook_event_name)?.toLowerCase();
  const tool = textOf(input.tool_name)?.toLowerCase();
  const common: Common = {
    // A subagent shares its parent's session, and none of its conversation.
    session: [input.session_id, input.agent_id].map(textOf).filter(Boolean).join(" "),
    cwd: textOf(input.cwd)?.startsWith("/") ? input.cwd as string : Deno.cwd(),
    pluginsUntil,
    readsAfterEdit: dialect.readsAfterEdit,
    print: (answer) => JSON.stringify(dialect.print(answer, sent)),
  };
  if (name === "sessionstart") {
    return { ...common, kind: "start", forgot: input.source === "compact" || input.source === "clear" };
  }
  const isAfter = name === "posttooluse";
  if (!tool || !(isAfter || name === "pretooluse")) return null;

  const edits = editsIn(input.tool_input);
  if (edits.length > 0) return { ...common, kind: isAfter ? "edited" : "edit", edits };
  const reads = isAfter ? readsIn(tool, input.tool_input) : [];
  return reads.length > 0 ? { ...common, kind: "read", reads } : null;
}
