/** Reads the events of all agents into one form. They are checked by hand, since a hook has no time to load zod. */
import { type Answer, type Dialect, type Fields, stopAsClaude } from "../agents/agent.ts";
import { loadAgent } from "../agents/table.ts";
import { lazy } from "../lazy.ts";
import { editsIn, fieldsOf, readsIn, textOf } from "./tools.ts";
import type { FileEdit, FileRead, Transcript } from "./types.ts";

/** What the hook's process adds to an event. */
interface Circumstances {
  cwd?: string;
  until?: number;
  pluginsUntil?: number;
  warn?(message: string): void;
}

interface Common {
  /** One conversation with a model. Empty where the agent does not say. */
  session: string;
  cwd: string;
  until?: number;
  pluginsUntil?: number;
  warn(message: string): void;
  readsAfterEdit?: boolean;
  transcript?: Transcript;
  /** An answer as the agent takes it. */
  print(answer: Answer): string;
}

type Happening =
  /** `forgot`: the conversation was cleared or compacted, so the model no longer has what it was shown. */
  | { kind: "start"; forgot: boolean; isMidTurn: boolean }
  | { kind: "prompt"; prompt: string }
  | { kind: "read"; reads: FileRead[] }
  | { kind: "edit" | "edited"; edits: FileEdit[] }
  | { kind: "stop" }
  /** `perhaps`: the agent has yet to decide. */
  | { kind: "compacting"; perhaps: boolean }
  /** For a subagent whose events will carry no id of its own. */
  | { kind: "delegating" | "delegated" };

export type HookEvent = Common & Happening;

const allAgents = () => lazy<typeof import("../agents/mod.ts")>("../agents/mod.ts", import.meta);

/** By Claude Code's name for the event, in lower case. */
const READERS = new Map<string, (input: Fields) => Happening | null>(Object.entries({
  sessionstart: ({ source }: Fields): Happening => (
    { kind: "start", forgot: source === "compact" || source === "clear", isMidTurn: source === "compact" }
  ),
  userpromptsubmit: ({ prompt }: Fields): Happening => ({ kind: "prompt", prompt: textOf(prompt) ?? "" }),
  pretooluse: (input: Fields) => readTool(input, false),
  posttooluse: (input: Fields) => readTool(input, true),
  // An agent that a hook has sent back once is let go.
  stop: (input: Fields): Happening | null => input.stop_hook_active ? null : { kind: "stop" },
  precompact: ({ perhaps }: Fields): Happening => ({ kind: "compacting", perhaps: perhaps === true }),
  subagentstart: ({ agent_id }: Fields): Happening | null => agent_id ? null : { kind: "delegating" },
  subagentstop: ({ agent_id }: Fields): Happening | null => agent_id ? null : { kind: "delegated" },
}));

async function dialectOf(agent: string): Promise<Dialect> {
  const { dialect } = await loadAgent(agent);
  if (dialect) return dialect;
  throw new Error(`it needs one of ${(await allAgents()).HOOK_AGENTS.join(", ")}`);
}

/** Null for an event that needs no answer. */
export async function readEvent(
  agent: string,
  json: string,
  circumstances: Circumstances = {},
): Promise<HookEvent | null> {
  const { cwd, until, pluginsUntil, warn = (message) => console.error(`shadow-ls: ${message}`) } = circumstances;
  const sent = fieldsOf(json);
  const dialect = await dialectOf((await dialectOf(agent)).sender?.(sent) ?? agent);
  const own = dialect.translate?.(sent) ?? sent;
  const input = isComplete(own) ? own : await inAnyDialect(own);
  const happening = readerOf(input)?.(input);
  if (!happening) return null;
  const named = isComplete(own) ? sent : { hook_event_name: input.hook_event_name, ...sent };
  const { print, printStop = stopAsClaude, readsAfterEdit, compactionMark: mark } = dialect;
  const path = textOf(input.transcript_path);
  return {
    ...happening,
    // A subagent shares its parent's session, and none of its conversation.
    session: [input.session_id, input.agent_id].map(textOf).filter(Boolean).join(" "),
    cwd: textOf(input.cwd)?.startsWith("/") ? input.cwd as string : cwd ?? Deno.cwd(),
    until,
    pluginsUntil,
    warn,
    readsAfterEdit,
    transcript: path && mark ? { path, mark } : undefined,
    print: (answer) => JSON.stringify(happening.kind === "stop" ? printStop(answer.text, named) : print(answer, named)),
  };
}

function readerOf(input: Fields) {
  return READERS.get(textOf(input.hook_event_name)?.toLowerCase() ?? "");
}

function isComplete(input: Fields): boolean {
  const lacksTool = /tooluse$/i.test(`${input.hook_event_name}`) && !(input.tool_name && input.tool_input);
  return Boolean(readerOf(input) && input.session_id && !lacksTool);
}

/** Agents run each other's hooks, and people copy them, so any agent's event is read under any name. */
async function inAnyDialect(event: Fields): Promise<Fields> {
  return Object.values((await allAgents()).DIALECTS).reduce((now, { translate }) => translate?.(now) ?? now, event);
}

function readTool(input: Fields, isAfter: boolean): Happening | null {
  const tool = textOf(input.tool_name)?.toLowerCase();
  if (!tool) return null;
  const edits = editsIn(input.tool_input);
  if (edits.length > 0) return { kind: isAfter ? "edited" : "edit", edits };
  const reads = isAfter ? readsIn(tool, input.tool_input) : [];
  return reads.length > 0 ? { kind: "read", reads } : null;
}
