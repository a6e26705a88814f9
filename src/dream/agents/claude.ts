/** Talks to `claude -p` in its stream-json protocol. */
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { z } from "zod";
import { AgentFailure } from "./failure.ts";
import { pathsOf } from "./permissions.ts";
import type { ToolServer } from "./tools.ts";
import type { Conversation } from "./types.ts";

/** The repository's own settings and MCP servers are left out: they could run programs and grant permissions. */
export const CLAUDE_ARGUMENTS = `-p --input-format stream-json --output-format stream-json --verbose
  --include-partial-messages --no-session-persistence --setting-sources user --permission-mode acceptEdits
  --permission-prompt-tool stdio --strict-mcp-config --mcp-config`.split(/\s+/);

/** Judging takes several runs of a probe, and the dream's own deadline ends a call that hangs. */
const TOOL_TIMEOUT_MS = 2 * 3_600_000;

/** Without `alwaysLoad`, the model would have to search for the tools. */
export function claudeMcpConfig({ name, url, authorization }: ToolServer): string {
  return JSON.stringify({
    mcpServers: {
      [name]: { type: "http", url, headers: { authorization }, alwaysLoad: true, timeout: TOOL_TIMEOUT_MS },
    },
  });
}

const counts = z.record(z.string(), z.unknown());
const message = z.object({
  id: z.string(),
  usage: counts,
  content: z.array(z.object({ text: z.string(), name: z.string(), input: z.unknown() }).partial()),
});
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("assistant"), message }),
  z.object({ type: z.literal("stream_event"), event: z.object({ message, usage: counts }).partial() }),
  z.object({
    type: z.literal("control_request"),
    request_id: z.string(),
    request: z.object({ tool_name: z.string().default(""), input: counts.default({}) }),
  }),
  z.object({
    type: z.literal("result"),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).default([]),
    total_cost_usd: z.number().optional(),
    modelUsage: z.record(z.string(), counts).default({}),
  }),
]);

export async function talkToClaude({ process, tools, nextMessage, permit, spent, log }: Conversation): Promise<void> {
  const writer = process.stdin.getWriter();
  // If it has exited, its output says why.
  const send = (value: unknown) => writer.write(new TextEncoder().encode(`${JSON.stringify(value)}\n`)).catch(() => {});
  const say = (content: string) => send({ type: "user", message: { role: "user", content } });

  // A call's counts come in parts and repeat, so the highest of each is kept.
  const calls = new Map<string, number>();
  let streaming = "";
  const count = (id: string, usage: Record<string, unknown>) => {
    for (const [kind, tokens] of tokensIn(usage)) calls.set(id + kind, Math.max(tokens, calls.get(id + kind) ?? 0));
    spent({ tokens: sum([...calls]) });
  };

  say(nextMessage()!);
  for await (const line of createInterface({ input: Readable.from(process.stdout) })) {
    const event = parse(line);
    if (event?.type === "stream_event") {
      streaming = event.event.message?.id ?? streaming;
      const usage = event.event.message?.usage ?? event.event.usage;
      if (usage) count(streaming, usage);
    } else if (event?.type === "assistant") {
      count(event.message.id, event.message.usage);
      for (const { text, name, input } of event.message.content) {
        if (text || name) log(text ?? `${name} ${JSON.stringify(input)}`);
      }
    } else if (event?.type === "control_request") {
      const { tool_name: tool, input } = event.request;
      const refusal = tool.startsWith(`mcp__${tools.name}__`) ? null : permit({
        command: typeof input.command === "string" ? input.command : undefined,
        paths: pathsOf(input),
        writes: /Edit|Write/.test(tool),
      });
      const response = refusal ? { behavior: "deny", message: refusal } : { behavior: "allow", updatedInput: input };
      send({ type: "control_response", response: { subtype: "success", request_id: event.request_id, response } });
    } else if (event?.type === "result") {
      const tokens = Math.max(sum([...calls]), sum(Object.values(event.modelUsage).flatMap(tokensIn)));
      spent({ tokens, costUsd: event.total_cost_usd });
      if (event.is_error) throw new AgentFailure(event.result ?? event.errors.join(" "));
      const reminder = nextMessage();
      if (reminder === null) return;
      say(reminder);
    }
  }
  throw new AgentFailure();
}

function parse(line: string): z.infer<typeof eventSchema> | undefined {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Input, cached input and output, in either of the two spellings. */
function tokensIn(usage: Record<string, unknown>): [string, number][] {
  const counted = /^(?:(?:cache_?(?:read|creation)_?)?input|output)_?tokens$/i;
  return Object.entries(usage).filter(([kind]) => counted.test(kind)).map(([kind, tokens]) => [kind, Number(tokens)]);
}

function sum(entries: [string, number][]): number {
  return entries.reduce((total, [, tokens]) => total + tokens, 0);
}
