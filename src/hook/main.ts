import { messageOf } from "../errors.ts";
import { statOf } from "../files.ts";
import { shadowPathOf } from "../format/paths.ts";
import { spawnModule } from "../installation.ts";
import { Shadow } from "../store/shadow.ts";
import { chunkDecoder } from "../text.ts";
import { dialectOf, readEvent } from "./event.ts";
import type { Answer } from "../agents/agent.ts";
import { fillFixesLater } from "./fixes_later.ts";
import { placed, respond } from "./respond.ts";
import type { Placed } from "./types.ts";

/** Counted from the start of the process. It leaves room to end within three seconds on a busy machine. */
const DEADLINE_MS = 2400;
/** Early enough that a plugin which hangs costs only its own warnings, and not the notes. */
const PLUGIN_DEADLINE_MS = 1800;
/** Parsing more than this in one go could keep the deadline's timer from firing. */
const HEAVY_BYTES = 150_000;

/** Answers the event on stdin. It always exits 0, since some agents take any other code as a refusal of the edit. */
export async function runHook(
  [agent]: string[],
  deadlineMs = DEADLINE_MS,
  pluginsMs = PLUGIN_DEADLINE_MS,
): Promise<never> {
  let files: Placed<object>[] = [];
  let prompted: string | undefined;
  // The first `setTimeout` of a process loads Node's timers, which takes a third of Deno's whole start-up.
  AbortSignal.timeout(Math.max(deadlineMs - Math.round(performance.now()), 0)).addEventListener("abort", () => {
    if (files.length > 0) fillCachesLater(files[0].shadow.root, files[0].file);
    if (prompted) fillCachesLater(prompted);
    giveUp("it ran out of time");
  });
  try {
    // A wrong name is refused without waiting for stdin.
    await dialectOf(agent);
    const input = await readInput();
    const pluginsUntil = performance.timeOrigin + pluginsMs;
    const event = await readEvent(agent, input, pluginsUntil);
    if (event?.kind === "prompt") prompted = event.cwd;
    if (event && ("reads" in event || "edits" in event)) {
      files = placed<{ path: string }>(event.kind === "read" ? event.reads : event.edits, event.cwd);
    }
    if (event) {
      const shadows = files.length > 0 ? files.map(({ shadow }) => shadow) : [Shadow.around(event.cwd, event.cwd)];
      for (const shadow of shadows) await fillFixesLater(shadow, files.map(({ file }) => file));
    }
    // How much a prompt or a whole turn will need is not known beforehand.
    const isHeavy = event?.kind === "prompt" || event?.kind === "stop" ||
      files.reduce((sum, file) => sum + bytesOf(file), input.length) > HEAVY_BYTES;
    const answer = event && await (isHeavy ? answerInWorker(agent, input, pluginsUntil) : respond(event));
    if (answer) console.log(event.print(answer));
  } catch (error) {
    giveUp(messageOf(error));
  }
  Deno.exit(0);
}

function giveUp(reason: string): never {
  console.error(`shadow-ls: the hook gave no notes: ${reason}`);
  Deno.exit(0);
}

/** Reads by hand, since the first use of a web stream costs several milliseconds. */
async function readInput(): Promise<string> {
  const textOf = chunkDecoder();
  const buffer = new Uint8Array(65536);
  let text = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    text += textOf(buffer.subarray(0, count));
  }
  return text;
}

/** A shadow file counts for a tenth of its size, since notes are parsed much faster than code. */
function bytesOf({ shadow, file }: Placed<object>): number {
  return (statOf(`${shadow.root}/${file}`)?.size ?? 0) + (shadow.info(shadowPathOf(file))?.size ?? 0) / 10;
}

function answerInWorker(...job: Parameters<typeof readEvent>): Promise<Answer | null> {
  const worker = new Worker(import.meta.resolve("./worker.ts"), { type: "module" });
  worker.postMessage(job);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
  });
}

/** Without this, a shadow or a file that is too large to read within one hook's time would never get an answer. */
function fillCachesLater(folder: string, file?: string): void {
  spawnModule("src/hook/warm.ts", {
    args: file ? [folder, file] : [folder],
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  });
}
