import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { createHash, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { messageOf } from "../../errors.ts";
import { probeSchema } from "../result.ts";
import { decode } from "../../text.ts";
import type { Probe, Receipt } from "../types.ts";
import { HARMLESS, keepTelling, PROGRESS_EVERY_MS } from "./long_calls.ts";
import { inputSchemaOf } from "./prompt.ts";

/** Where an agent finds our tools. */
export interface ToolServer {
  name: string;
  url: string;
  authorization: string;
}

export interface Tools {
  finishTool: string;
  schema: z.ZodType;
  /** Takes an answer, or gives what is wrong with it. */
  finish(raw: unknown): Promise<string[]>;
  /** `abandoned` is aborted once the agent has stopped waiting for it. */
  tryProbe?(anchor: string, probe: Probe, abandoned: AbortSignal): Promise<{ holds: boolean; receipt: Receipt }>;
}

/** The probes that are running, by the id of their request. */
type Running = Map<unknown, AbortController>;

const cancellation = z.object({
  method: z.literal("notifications/cancelled"),
  params: z.object({ requestId: z.unknown() }),
});

export const TRY_PROBE = {
  description: "Runs a probe exactly as it will be judged, and says whether it holds and reaches the anchored code.",
  inputSchema: z.object({ anchor: z.string().min(1).describe("path::Symbol, as in the claim."), probe: probeSchema }),
};

/** The parts of a probe's result that the agent is shown. */
export function trialFor({ holds, receipt }: { holds: boolean; receipt: Receipt }): Record<string, unknown> {
  const { problem, exitCode, tripwire, output } = receipt;
  return { holds, problem, exitCode, tripwire, output };
}

export function describeProblems(problems: string[]): string {
  return `Not accepted. Correct these, and send the whole answer again:\n- ${problems.join("\n- ")}`;
}

/** Serves the tools on loopback, to the holder of a token that is good for this one question. */
export function serveTools(tools: Tools, everyMs = PROGRESS_EVERY_MS): ToolServer & AsyncDisposable {
  const name = "shadow_dream";
  const authorization = `Bearer ${crypto.randomUUID()}`;
  const running: Running = new Map();
  // Claude Code waits 60 seconds for an answer's first byte, and a stream has one at once.
  const streaming = { responseMode: "sse", keepAliveMs: everyMs } as const;
  const create = () => register(new McpServer({ name, version: "1" }), tools, running, everyMs);
  const handler = createMcpHandler(create, streaming);
  const digest = (text: string) => createHash("sha256").update(text).digest();
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    const { url, method, headers } = request;
    if (!timingSafeEqual(digest(headers.get("authorization") ?? ""), digest(authorization))) {
      return new Response(null, { status: 401 });
    }
    if (method !== "POST") return new Response(null, { status: 405 });
    const body = await request.bytes();
    // Each request gets a server of its own, which knows nothing of the one that is cancelled.
    const cancelled = await Promise.try(() => cancellation.parse(JSON.parse(decode(body)))).catch(() => null);
    if (cancelled) running.get(cancelled.params.requestId)?.abort();
    // A copy, since Deno prints a warning when the signal of its own request is read.
    return handler.fetch(new Request(url, { method, headers, body }));
  });
  return {
    name,
    url: `http://127.0.0.1:${server.addr.port}/mcp`,
    authorization,
    async [Symbol.asyncDispose]() {
      await handler.close();
      stop.abort();
      await server.finished;
    },
  };
}

function register(server: McpServer, tools: Tools, running: Running, everyMs: number): McpServer {
  const { finishTool, schema, finish, tryProbe } = tools;
  const reply = (text: string, isError = false) => ({ content: [{ type: "text" as const, text }], isError });
  const description = "Hands in your answer. It replies with problems to correct, or accepts.";
  const finishing = { description, inputSchema: advertised(schema), annotations: HARMLESS };
  server.registerTool(finishTool, finishing, async (raw, { mcpReq }) => {
    using _ = keepTelling(mcpReq, everyMs);
    const problems = await finish(raw);
    return problems.length > 0 ? reply(describeProblems(problems), true) : reply("Accepted. End your turn now.");
  });
  if (!tryProbe) return server;
  server.registerTool("try_probe", { ...TRY_PROBE, annotations: HARMLESS }, async ({ anchor, probe }, { mcpReq }) => {
    using _ = keepTelling(mcpReq, everyMs);
    const cancel = new AbortController();
    running.set(mcpReq.id, cancel);
    try {
      const trial = await tryProbe(anchor, probe, AbortSignal.any([cancel.signal, mcpReq.signal]));
      return reply(JSON.stringify(trialFor(trial)));
    } catch (error) {
      return reply(messageOf(error), true);
    } finally {
      running.delete(mcpReq.id);
    }
  });
  return server;
}

/** Shows the agent a schema but lets all through, so that it hears every problem at once, in the validator's words. */
function advertised(schema: z.ZodType) {
  const describe = () => inputSchemaOf(schema);
  return {
    "~standard": {
      version: 1 as const,
      vendor: "shadow-ls",
      validate: (value: unknown) => ({ value }),
      jsonSchema: { input: describe, output: describe },
    },
  };
}
