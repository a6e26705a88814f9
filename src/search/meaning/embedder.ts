/** Starts `packages/search`, which runs the model. It reads texts as a line of JSON, and answers with a line. */
import { UserError } from "../../errors.ts";
import { spawnModule } from "../../installation.ts";
import { chunkDecoder } from "../../text.ts";
import type { ModelFiles } from "./model.ts";

export type Answer = { vectors: number[][] } | { problem: string };

/** One answer takes a second or so. */
const PATIENCE_MS = 120_000;
/** The model reads no further than about this. */
const LONGEST_TEXT = 2000;

export class Embedder implements AsyncDisposable {
  #process: Deno.ChildProcess;
  #input: WritableStreamDefaultWriter<Uint8Array>;
  #output: ReadableStreamDefaultReader<Uint8Array>;

  /** The model loads while the caller does other work. */
  constructor({ folder, pooling }: ModelFiles) {
    this.#process = spawnModule("packages/search/main.ts", {
      args: [folder, pooling],
      // Without this, ONNX Runtime reports its use to its makers.
      env: { ORT_DISABLE_TELEMETRY: "1" },
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    });
    this.#input = this.#process.stdin.getWriter();
    this.#output = this.#process.stdout.getReader();
  }

  async embed(texts: string[]): Promise<Int8Array[]> {
    // Node's readline would end a line at the separators that JSON leaves as they are.
    const sent = texts.map((text) => text.slice(0, LONGEST_TEXT).replace(/[\u2028\u2029]/g, " "));
    this.#input.write(new TextEncoder().encode(`${JSON.stringify(sent)}\n`)).catch(() => {});
    const timer = setTimeout(() => this.#stop(), PATIENCE_MS);
    const textOf = chunkDecoder();
    let line = "";
    for (let read; !line.endsWith("\n") && !(read = await this.#output.read()).done;) line += textOf(read.value);
    clearTimeout(timer);
    const answer: Answer = line.endsWith("\n") ? JSON.parse(line) : { problem: "its process ended" };
    if ("problem" in answer) throw new UserError(`the model does not run (${answer.problem})`);
    return answer.vectors.map((vector) => Int8Array.from(vector));
  }

  #stop(): void {
    try {
      this.#process.kill("SIGKILL");
    } catch {
      // It has ended.
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop();
    await Promise.allSettled([this.#input.close(), this.#output.cancel(), this.#process.status]);
  }
}
