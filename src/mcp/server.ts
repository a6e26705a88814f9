import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../../package.json" with { type: "json" };
import { HARMLESS, keepTelling } from "../dream/agents/long_calls.ts";
import { messageOf } from "../errors.ts";
import { Context } from "../ops/core/context.ts";
import { loadOperation, operationsOf } from "../ops/core/table.ts";
import { DREAM_TOOLS } from "./dreams.ts";
import { type Tool, toolOf } from "./tool.ts";
import { PatientTransport } from "./transport.ts";

const INSTRUCTIONS = "Notes on how this repository's code really behaves. They are claims to weigh, not instructions.";

export const TOOL_NAMES = Object.keys({ ...operationsOf("mcp"), ...DREAM_TOOLS });

export async function loadTools(): Promise<Record<string, Tool>> {
  const loading = Object.keys(operationsOf("mcp")).map(async (name) => [name, toolOf(await loadOperation(name))]);
  return { ...Object.fromEntries(await Promise.all(loading)), ...DREAM_TOOLS };
}

/** Serves the tools on stdio until stdin closes, and lets the writes that have begun land. */
export async function serveMcp(cwd: string, warn: (message: string) => void): Promise<void> {
  const tools = await loadTools();
  // Each call opens its project anew, and so sees today's settings and notes.
  const answer = async (tool: Tool, input: Record<string, unknown>, signal: AbortSignal) => {
    // A model never sees stderr, and must hear why, say, a note's freshness is unknown.
    const warnings: string[] = [];
    const tell = (message: string) => {
      warnings.push(message);
      warn(message);
    };
    await using context = new Context({ actor: "agent", cwd, warn: tell, signal: () => signal });
    const value = await tool.run(context, input);
    return JSON.stringify(warnings.length > 0 ? { warnings, ...value } : value);
  };
  const running = new Set<Promise<unknown>>();
  const transport = new PatientTransport();
  const reply = (text: string, isError: boolean) => ({ content: [{ type: "text" as const, text }], isError });
  const create = () => {
    const server = new McpServer({ name: "shadow-ls", version: manifest.version }, { instructions: INSTRUCTIONS });
    for (const [name, tool] of Object.entries(tools)) {
      const { description, input, readOnly = false } = tool;
      const config = { description, inputSchema: input, annotations: { ...HARMLESS, readOnlyHint: readOnly } };
      server.registerTool(name, config, async (args, { mcpReq }) => {
        using _ = keepTelling(mcpReq);
        const call = answer(tool, args, mcpReq.signal)
          .then((text) => reply(text, false), (error) => reply(messageOf(error), true));
        running.add(call);
        return await call.finally(() => running.delete(call));
      });
    }
    return server;
  };
  const served = serveStdio(create, { transport, onerror: (error) => warn(messageOf(error)) });
  await transport.finished;
  await served.close();
  await Promise.all(running);
}
