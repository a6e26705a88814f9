/** What both of our MCP servers tell a client, so that it neither asks about a tool nor gives up on a slow one. */
import type { ServerContext } from "@modelcontextprotocol/server";

export const PROGRESS_EVERY_MS = 5_000;

/** A hint that is left out counts as true, and Codex then asks before each call. */
export const HARMLESS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

/** Sends progress until it is disposed of, if the client has asked for that. */
export function keepTelling({ _meta, notify }: ServerContext["mcpReq"], everyMs = PROGRESS_EVERY_MS): Disposable {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { [Symbol.dispose]() {} };
  let progress = 0;
  const tell = () => {
    const params = { progressToken, progress: ++progress, message: `At work for ${progress * everyMs / 1000} s` };
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const timer = setInterval(tell, everyMs);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
