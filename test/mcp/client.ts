import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { LAUNCHER } from "../support/repo.ts";

export const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

export const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;

/** The real server, over stdio. `call` gives a tool's answer, and `refusal` the text of its error. */
export async function connect(repo, { cwd = ".", env = {} } = {}) {
  const child = new Deno.Command(LAUNCHER, {
    args: ["mcp"],
    cwd: repo.path(cwd),
    env: { ...repo.env, ...env },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const writer = child.stdin.getWriter();
  const waiting = [];
  const reading = (async () => {
    for await (const text of createInterface({ input: Readable.fromWeb(child.stdout) })) {
      const message = JSON.parse(text);
      waiting[message.id]?.resolve(message);
    }
    for (const { reject } of waiting) reject(new Error("The server ended."));
  })();
  const send = (message) => writer.write(new TextEncoder().encode(line(message)));
  async function request(method, params) {
    const id = waiting.push(Promise.withResolvers()) - 1;
    await send({ id, method, params });
    const { result, error } = await waiting[id].promise;
    assert.equal(error, undefined);
    return result;
  }
  async function text(name, args, fails) {
    const { content: [{ text }], isError } = await request("tools/call", { name, arguments: args });
    assert.equal(isError, fails, text);
    return text;
  }
  await request("initialize", HELLO);
  await send({ method: "notifications/initialized" });
  return {
    request,
    call: async (name, args = {}) => JSON.parse(await text(name, args, false)),
    refusal: (name, args) => text(name, args, true),
    async [Symbol.asyncDispose]() {
      await writer.close();
      await reading;
      assert.equal((await child.status).code, 0);
    },
  };
}
