import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { createHash, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { messageOf } from "../../errors.ts";
import { probeSchema } from "../result.ts";
import type { DreamJob, Receipt } from "../types.ts";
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
  tryProbe?: DreamJob["tryProbe"];
}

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
export function serveTools(tools: Tools): ToolServer & AsyncDisposable {
  const name = "shadow_dream";
  const authorization = `Bearer ${crypto.randomUUID()}`;
  const handler = createMcpHandler(() => register(new McpServer({ name, version: "1" }), tools));
  const digest = (text: string) => createHash("sha256").update(text).digest();
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    const { url, method, headers } = request;
    if (!timingSafeEqual(digest(headers.get("authorization") ?? ""), digest(authorization))) {
      return new Response(null, { status: 401 });
    }
    if (method !== "POST") return new Response(null, { status: 405 });
    // A copy, since Deno prints a warning when the signal of its own request is read.
    return handler.fetch(new Request(url, { method, headers, body: await request.bytes() }));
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

function register(server: McpServer, { finishTool, schema, finish, tryProbe }: Tools): McpServer {
  const reply = (text: string, isError = false) => ({ content: [{ type: "text" as const, text }], isError });
  const description = "Hands in your answer. It replies with problems to correct, or accepts.";
  server.registerTool(finishTool, { description, inputSchema: advertised(schema) }, async (raw) => {
    const problems = await finish(raw);
    return problems.length > 0 ? reply(describeProblems(problems), true) : reply("Accepted. End your turn now.");
  });
  if (tryProbe) {
    server.registerTool(
      "try_probe",
      TRY_PROBE,
      ({ anchor, probe }) =>
        tryProbe(anchor, probe).then(
          (trial) => reply(JSON.stringify(trialFor(trial))),
          (error) => reply(messageOf(error), true),
        ),
    );
  }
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
