/**
 * A scripted ACP agent: `acp_agent.ts SCRIPT`, where the script is JSON with a list of steps for each turn. It says
 * aloud what it is asked and what its tools reply, so that a test can read it in the log.
 */
import { createInterface } from "node:readline";

const { turns = [], http = true, login = true, name = "scripted", modes } = JSON.parse(Deno.args[0]);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const report = (title) => update({ sessionUpdate: "tool_call", toolCallId: crypto.randomUUID(), title });
let server;
let replied;

const STEPS = {
  say,
  update,
  echo: (_, prompt) => report(`asked: ${prompt.slice(0, 120)}`),
  sh: (command) => new Deno.Command("sh", { args: ["-c", command], stdin: "null" }).spawn().status,
  async call([name, args, authorization = server.headers[0].value]) {
    const response = await fetch(server.url, {
      method: "POST",
      headers: { authorization, "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
    });
    const body = (await response.text()).match(/\{.*\}/)?.[0];
    report(`${name}: ${response.ok ? JSON.parse(body).result.content[0].text : response.status}`);
  },
  async ask(toolCall) {
    const options = ["allow_always", "reject_once", "allow_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
    const params = { sessionId: "s", toolCall: { toolCallId: "t", ...toolCall }, options };
    send({ id: "ask", method: "session/request_permission", params });
    report(`permission: ${(await new Promise((resolve) => replied = resolve)).outcome.optionId}`);
  },
};

const METHODS = {
  "initialize": () => ({
    protocolVersion: 1,
    agentInfo: { name, version: "1" },
    agentCapabilities: { mcpCapabilities: { http } },
  }),
  "session/new"({ mcpServers }) {
    if (!login) throw { code: -32000, message: "Please sign in" };
    [server] = mcpServers;
    const availableModes = modes?.map((id) => ({ id, name: id }));
    return { sessionId: "s", modes: modes && { currentModeId: modes[0], availableModes } };
  },
  "session/set_mode": ({ modeId }) => report(`mode: ${modeId}`) ?? {},
  async "session/prompt"({ prompt }) {
    for (const step of turns.shift() ?? []) {
      const [[kind, value]] = Object.entries(step);
      if (kind === "end") return { stopReason: "end_turn", ...value };
      await STEPS[kind](value, prompt[0].text);
    }
    return { stopReason: "end_turn" };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) replied(result);
  else {
    Promise.try(() => METHODS[method](params)).then((result) => send({ id, result }), (error) => send({ id, error }));
  }
}
