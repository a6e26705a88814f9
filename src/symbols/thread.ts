import type { NamesRequest } from "./names/mod.ts";
import type { Position, SourceFile } from "./types.ts";

/** What `worker.ts` can be asked. The `live` jobs share one syntax tree, which is kept from each request to the next. */
export type Request =
  | NamesRequest
  | { job: "outlines"; files: SourceFile[]; fingerprints: boolean }
  | { job: "tokens" | "liveOutline"; file: SourceFile }
  | { job: "liveReference"; file: SourceFile; position: Position };

export type Reply = { result: unknown } | { error: string };

/** Each large parse takes hundreds of megabytes. */
const MOST_AT_ONCE = 2;
const running = new Set<Promise<unknown>>();

/** Runs one request on a new thread, and ends the thread: nothing else gives WebAssembly's memory back. */
export async function runOnThread<T>(request: Request): Promise<T> {
  while (running.size >= MOST_AT_ONCE) await Promise.race(running).catch(() => {});
  const thread = new Thread();
  const result: Promise<T> = thread.run<T>(request).finally(() => {
    thread.stop();
    running.delete(result);
  });
  running.add(result);
  return await result;
}

/** A Worker that answers requests in order. */
export class Thread {
  #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  #waiting: PromiseWithResolvers<unknown>[] = [];

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<string>) => {
      const reply: Reply = JSON.parse(data);
      const waiting = this.#waiting.shift();
      if ("error" in reply) waiting?.reject(new Error(reply.error));
      else waiting?.resolve(reply.result);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      for (const { reject } of this.#waiting.splice(0)) reject(new Error(event.message));
    };
  }

  get isIdle(): boolean {
    return this.#waiting.length === 0;
  }

  run<T>(request: Request): Promise<T> {
    const waiting = Promise.withResolvers<unknown>();
    this.#waiting.push(waiting);
    this.#worker.postMessage(request);
    return waiting.promise as Promise<T>;
  }

  stop(): void {
    this.#worker.terminate();
  }
}
