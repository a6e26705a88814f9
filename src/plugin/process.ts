/** One process that a plugin runs in. It takes one request at a time. */
import { chunkDecoder } from "../text.ts";
import { linesOf } from "./child/lines.ts";
import { MARK, OUT_OF_MEMORY, type Reply, type Request } from "./child/protocol.ts";
import { Thrown } from "./member.ts";

const MOST_CHARACTERS = 64 * 2 ** 20;
/** How long Deno gets to start, which allows for a busy machine. */
const START_MS = 30_000;
/** How long to wait for its last output. A program that the plugin started may hold the pipes open for ever. */
const DRAIN_MS = 200;

/** The process is gone: it hung, crashed or ran out of memory. */
export class Fatal extends Error {}

export interface Listener {
  printed(): void;
  strayed(message: string): void;
}

export class PluginProcess {
  readonly started: Promise<unknown>;

  #child: Deno.ChildProcess;
  #stdin: WritableStreamDefaultWriter<Uint8Array>;
  #ended: Promise<void>;
  #waiting?: PromiseWithResolvers<unknown>;
  #fate?: Fatal;
  #stderr = "";

  constructor(command: Deno.Command, private listener: Listener) {
    this.#child = command.spawn();
    this.#stdin = this.#child.stdin.getWriter();
    this.#ended = this.#watch();
    this.started = this.#reply(START_MS);
  }

  get isAlive(): boolean {
    return this.#fate === undefined;
  }

  /** With no time limit, it waits until the process is stopped. */
  ask(request: Request, limitMs?: number): Promise<unknown> {
    // A process that does not read is found out by its exit or by the time limit.
    this.#stdin.write(new TextEncoder().encode(`${JSON.stringify(request)}\n`)).catch(() => {});
    return this.#reply(limitMs);
  }

  stop(why = "it was stopped."): Promise<void> {
    this.#fate ??= new Fatal(why);
    this.#waiting?.reject(this.#fate);
    try {
      this.#child.kill("SIGKILL");
    } catch {
      // It has ended by itself.
    }
    return this.#ended;
  }

  async #reply(limitMs?: number): Promise<unknown> {
    if (this.#fate) throw this.#fate;
    const giveUp = () => this.stop(`it gave no answer within ${limitMs} ms; raise its "timeoutMs" if it needs longer.`);
    const timer = limitMs === undefined ? undefined : setTimeout(giveUp, limitMs);
    try {
      return await (this.#waiting = Promise.withResolvers()).promise;
    } finally {
      clearTimeout(timer);
    }
  }

  async #watch(): Promise<void> {
    const cut = new AbortController();
    const until = (stream: ReadableStream<Uint8Array>) => stream.pipeThrough(new TransformStream(), cut);
    const reading = Promise.allSettled([
      this.#readReplies(until(this.#child.stdout)),
      this.#readErrors(until(this.#child.stderr)),
    ]);
    const { code, signal } = await this.#child.status;
    const timer = setTimeout(() => cut.abort(), DRAIN_MS);
    await reading;
    clearTimeout(timer);
    const cause = /^error: (.*)/m.exec(this.#stderr)?.[1] ?? (signal ? `signal ${signal}` : `exit code ${code}`);
    this.stop(
      this.#stderr.includes(OUT_OF_MEMORY)
        ? `it ran out of memory; raise its "maxMemoryMb" if it needs more.`
        : `its process ended (${cause}).`,
    );
    await this.#stdin.abort().catch(() => {});
  }

  async #readReplies(stdout: ReadableStream<Uint8Array>): Promise<void> {
    try {
      for await (const line of linesOf(stdout, MOST_CHARACTERS)) {
        if (line.startsWith(MARK)) this.#take(JSON.parse(line.slice(MARK.length)));
        else if (line !== "") this.listener.printed();
      }
    } catch (error) {
      if (!(error instanceof DOMException)) this.stop("its answer is too long, or cannot be read.");
    }
  }

  #take(reply: Reply): void {
    if ("stray" in reply) this.listener.strayed(tidy(reply.stray));
    else if ("error" in reply) this.#waiting?.reject(new (reply.thrown ? Thrown : Error)(tidy(reply.error)));
    else this.#waiting?.resolve(reply.answer);
  }

  async #readErrors(stderr: ReadableStream<Uint8Array>): Promise<void> {
    const textOf = chunkDecoder();
    const isShown = Boolean(Deno.env.get("SHADOW_LS_DEBUG"));
    for await (const chunk of stderr) {
      this.#stderr = this.#stderr.slice(-20_000) + textOf(chunk);
      if (isShown) await Deno.stderr.write(chunk);
    }
  }
}

/** Shortens an error to one line, and names our setting where Deno names its own flag. */
function tidy(message: string): string {
  return message.slice(0, 1000).replace(/\s+/g, " ").trim()
    .replace(/, run again with the --allow-(\w+) flag/, `; grant "$1" in its permissions.`)
    .replace(/[,;] but --no-(?:remote|npm) is specified\.?/, `; grant "import" in its permissions.`);
}
