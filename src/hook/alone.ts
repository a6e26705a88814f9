/** Answers an event in the hook's own process. */
import { statOf } from "../files.ts";
import { shadowPathOf } from "../format/paths.ts";
import { spawnModule } from "../installation.ts";
import { readEvent } from "./event.ts";
import type { Answer } from "../agents/agent.ts";
import { fillFixesLater } from "./fixes_later.ts";
import { filesOf, respond } from "./respond.ts";
import type { Job, Placed } from "./types.ts";

/** Parsing more than this in one go could keep the deadline's timer from firing. */
const HEAVY_BYTES = 250_000;

/** The line to print, if any. `atDeadline` takes what is to be done if the time runs out. */
export async function answerAlone(job: Job, atDeadline: (last: () => void) => void): Promise<string> {
  const event = await readEvent(job.agent, job.input, job);
  if (!event) return "";
  const files = filesOf(event);
  atDeadline(() => {
    if (files.length > 0) fillCachesLater(files[0].shadow.root, files[0].file);
    if (event.kind === "prompt") fillCachesLater(event.cwd);
  });
  await fillFixesLater(files, event.cwd);
  // How much a prompt or a whole turn will need is not known beforehand.
  const isHeavy = event.kind === "prompt" || event.kind === "stop" ||
    files.reduce((sum, file) => sum + bytesOf(file), job.input.length) > HEAVY_BYTES;
  const answer = await (isHeavy ? answerInWorker(job) : respond(event));
  return answer ? event.print(answer) : "";
}

/** A shadow file counts for a tenth of its size, since notes are parsed much faster than code. */
function bytesOf({ shadow, file }: Placed<object>): number {
  return (statOf(`${shadow.root}/${file}`)?.size ?? 0) + (shadow.info(shadowPathOf(file))?.size ?? 0) / 10;
}

function answerInWorker(job: Job): Promise<Answer | null> {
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
