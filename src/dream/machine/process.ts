import { UserError } from "../../errors.ts";
import { chunkDecoder } from "../../text.ts";
import { watchMemory } from "./memory.ts";
import { killTree, newMarker, watchOver } from "./reaper.ts";

/** A string goes to `sh -c`. */
export type Command = string | string[];

export interface StartOptions {
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  signal?: AbortSignal;
  /** Text is written and the input closed; `true` leaves it open as `Running.stdin`. By default it is open too. */
  stdin?: string | true;
  /** The command is a sandbox that takes all its processes with it, so none need be looked for. */
  contained?: boolean;
}

export interface Caps {
  timeoutMs?: number;
  /** It is killed once its processes hold more. */
  memoryBytes?: number;
  /** How much of the output's head is kept, and of its tail. */
  keptCharacters?: number;
}

export interface RunOptions extends Omit<StartOptions, "stdin">, Caps {
  stdin?: string;
}

/** The caller reads or cancels both output streams. */
export interface Running {
  pid: number;
  stdin: WritableStream<Uint8Array>;
  stdout: ReadableStream<Uint8Array>;
  stderr: ReadableStream<Uint8Array>;
  /** The exit code, or null after a signal. It settles once all that the command started has been ended. */
  exited: Promise<number | null>;
  /** Ends the whole process tree. */
  kill(): Promise<void>;
}

export interface Finished {
  exitCode: number | null;
  /** Both streams; of a long output, only the head and the tail. */
  output: string;
  durationMs: number;
  timedOut: boolean;
  /** The most memory that it was seen to hold, where that was capped. */
  peakBytes?: number;
}

const KEPT_CHARACTERS = 256 * 1024;
/** How long to wait for output from a process that escaped us and still holds the pipe. */
const DRAIN_MS = 2000;

export function argumentsOf(command: Command): string[] {
  return typeof command === "string" ? ["/bin/sh", "-c", command] : command;
}

/** Starts a command whose processes all end with it: on exit, on `kill`, on the signal, and on our own death. */
export function start(command: Command, { cwd, env, signal, stdin, contained }: StartOptions): Running {
  const marker = contained ? null : newMarker();
  const child = spawn(argumentsOf(command), cwd, marker ? { ...env, [marker]: "1" } : env);
  const dismissWatcher = marker ? watchOver(child.pid, marker) : null;
  let over = false;
  const end = () => over || killTree(child.pid, marker);
  const exited = child.status.then(async (status) => {
    signal?.removeEventListener("abort", end);
    end();
    over = true;
    await dismissWatcher?.();
    return status.signal ? null : status.code;
  });
  if (signal?.aborted) end();
  else signal?.addEventListener("abort", end);
  // A command may exit without reading its input.
  if (typeof stdin === "string") new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const kill = async () => {
    end();
    await exited;
  };
  return { pid: child.pid, stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, kill };
}

function spawn([program, ...args]: string[], cwd: string, env: Record<string, string>): Deno.ChildProcess {
  const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  try {
    return new Deno.Command(program, { args, cwd, env, clearEnv: true, detached: true, ...stdio }).spawn();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new UserError(`${program} could not be started in ${cwd}; install it, or put it on PATH.`);
  }
}

/** Runs a command to its end. When it is aborted or out of time, its exit code is null. */
export function run(command: Command, options: RunOptions): Promise<Finished> {
  return finish(() => start(command, { ...options, stdin: options.stdin ?? "" }), options);
}

/** Collects the output of what `begin` starts. */
export async function finish(begin: () => Running, caps: Caps = {}): Promise<Finished> {
  const { timeoutMs, memoryBytes, keptCharacters = KEPT_CHARACTERS } = caps;
  const began = performance.now();
  const running = begin();
  const output = new HeadAndTail(keptCharacters);
  let peakBytes: number | undefined;
  using _watch = memoryBytes === undefined ? null : watchMemory(running.pid, (bytes) => {
    peakBytes = Math.max(peakBytes ?? 0, bytes);
    if (bytes <= memoryBytes) return;
    output.add(`\nError: stopped for using more than ${Math.round(memoryBytes / 2 ** 20)} MB of memory\n`);
    running.kill();
  });
  let timedOut = false;
  const timer = timeoutMs === undefined ? undefined : setTimeout(() => {
    timedOut = true;
    running.kill();
  }, Math.min(timeoutMs, 2 ** 31 - 1));
  const readers = [running.stdout.getReader(), running.stderr.getReader()];
  const drained = Promise.all(readers.map(async (reader) => {
    const textOf = chunkDecoder();
    for (let read; !(read = await reader.read()).done;) output.add(textOf(read.value));
  }));
  const exitCode = await running.exited;
  const durationMs = Math.round(performance.now() - began);
  clearTimeout(timer);
  const patience = setTimeout(() => readers.forEach((reader) => reader.cancel()), DRAIN_MS);
  await drained;
  clearTimeout(patience);
  return {
    exitCode: timedOut ? null : exitCode,
    output: output.text(),
    durationMs,
    timedOut,
    ...peakBytes && { peakBytes },
  };
}

/** Whether the middle of an output was left out. */
export function isCut(output: string): boolean {
  return /^\[\d+ characters left out\]$/m.test(output);
}

export class HeadAndTail {
  #head = "";
  #tail = "";
  #dropped = 0;

  constructor(private readonly kept: number) {}

  add(text: string): void {
    if (this.#head.length < this.kept) this.#head += text;
    else this.#tail += text;
    if (this.#tail.length < 2 * this.kept) return;
    this.#dropped += this.#tail.length - this.kept;
    this.#tail = this.#tail.slice(-this.kept);
  }

  text(): string {
    return this.#head + (this.#dropped ? `\n[${this.#dropped} characters left out]\n` : "") + this.#tail;
  }
}
