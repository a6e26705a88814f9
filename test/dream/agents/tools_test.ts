import assert from "node:assert/strict";
import { z } from "zod";
import { serveTools } from "../../../src/dream/agents/tools.ts";
import { keepingVerdicts } from "../../../src/dream/evidence/kept.ts";
import { until } from "../../support/programs.ts";
import { Repo } from "../../support/repo.ts";

const MODERN = "2026-07-28";
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
};

for (const isModern of [false, true]) {
  Deno.test(`a slow probe sends progress, and stops when it is given up (${isModern ? 2026 : 2025} MCP)`, async () => {
    const signals = [];
    const tryProbe = (_, __, signal) => {
      signals.push(signal);
      return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    };
    await using tools = serveTools({ finishTool: "finish", schema: z.object({}), finish() {}, tryProbe }, 20);
    const post = (id, method, params) =>
      fetch(tools.url, {
        method: "POST",
        headers: {
          "authorization": tools.authorization,
          "content-type": "application/json",
          "accept": "application/json, text/event-stream",
          ...isModern && { "mcp-protocol-version": MODERN, "mcp-method": method, "mcp-name": "try_probe" },
        },
        body: JSON.stringify({
          jsonrpc: "2.0",
          id,
          method,
          params: { ...params, _meta: { ...isModern && ENVELOPE, ...params._meta } },
        }),
      });
    const start = async (id, _meta, awaited) => {
      const call = { name: "try_probe", arguments: { anchor: "a.py::f", probe: { command: "true" } }, _meta };
      const reader = (await post(id, "tools/call", call)).body.pipeThrough(new TextDecoderStream()).getReader();
      for (let text = ""; !awaited.test(text);) text += (await reader.read()).value ?? assert.fail(text);
      return reader;
    };

    const listed = await (await post(0, "tools/list", {})).text();
    assert.equal(listed.match(/"destructiveHint":false,"openWorldHint":false/g).length, 2);
    const first = await start(1, { progressToken: "p" }, /"progressToken":"p","progress":2/);
    const second = await start(2, {}, /^:/);
    await second.cancel();
    await until("the probe whose connection closed to stop", () => signals[1].aborted);
    assert(!signals[0].aborted);
    await (await post(undefined, "notifications/cancelled", { requestId: 1 })).text();
    assert(signals[0].aborted);
    await first.cancel();
  });
}

Deno.test("judging that is cancelled keeps the verdicts that it had reached", async () => {
  using repo = new Repo();
  const cancel = new AbortController();
  const ran = [];
  const judge = ({ anchor }) => {
    if (ran.push(anchor) === 2) cancel.abort();
    return Promise.resolve({ holds: ran.length !== 2 });
  };
  const ask = (anchor, signal) => keepingVerdicts({ judge }, { gitDir: repo.root }).judge({ anchor, signal });
  for (const anchor of ["a", "b"]) await ask(anchor, cancel.signal);
  assert.deepEqual([await ask("a"), await ask("b"), ran], [{ holds: true }, { holds: true }, ["a", "b", "b"]]);
});
