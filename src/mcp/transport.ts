import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import process from "node:process";
import { PassThrough } from "node:stream";

/** How long requests may go on once stdin has closed. */
const GRACE_MS = 10_000;

/** Stdio that still answers what was asked before stdin closed, so that requests can be piped in. */
export class PatientTransport extends StdioServerTransport {
  #unanswered = new Set<unknown>();
  #hasEnded = false;
  #done = Promise.withResolvers<void>();
  readonly finished: Promise<void> = this.#done.promise;

  constructor() {
    super(process.stdin.pipe(new PassThrough(), { end: false }));
    process.stdin.on("end", () => {
      this.#hasEnded = true;
      setTimeout(this.#done.resolve, this.#unanswered.size > 0 ? GRACE_MS : 0);
    });
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ("method" in message && "id" in message) this.#unanswered.add(message.id);
      // A cancelled request gets no answer.
      else if ("method" in message && message.method === "notifications/cancelled") {
        this.#unanswered.delete(message.params?.requestId);
      }
      deliver?.(message);
    };
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.#unanswered.delete(message.id);
    if (this.#hasEnded && this.#unanswered.size === 0) this.#done.resolve();
  }

  override close(): Promise<void> {
    this.#done.resolve();
    return super.close();
  }
}
