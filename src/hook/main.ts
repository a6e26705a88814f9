import { NAMES } from "../agents/table.ts";
import { messageOf } from "../errors.ts";
import { lazy } from "../lazy.ts";
import { askResident, readAll, writeAll } from "./socket.ts";
import type { Job } from "./types.ts";

/** Counted from the start of the process. It leaves room to end within three seconds on a busy machine. */
const DEADLINE_MS = 2400;
/** Early enough that a plugin which hangs costs only its own warnings, and not the notes. */
const PLUGIN_DEADLINE_MS = 1800;

const alone = () => lazy<typeof import("./alone.ts")>("./alone.ts", import.meta);

/** Answers the event on stdin. It always exits 0, since some agents take any other code as a refusal of the edit. */
export async function runHook(
  [agent]: string[],
  deadlineMs = DEADLINE_MS,
  pluginsMs = PLUGIN_DEADLINE_MS,
): Promise<never> {
  let beforeGivingUp = () => {};
  // The first `setTimeout` of a process loads Node's timers, which takes a third of Deno's whole start-up.
  AbortSignal.timeout(Math.max(deadlineMs - Math.round(performance.now()), 0)).addEventListener("abort", () => {
    beforeGivingUp();
    giveUp("it ran out of time");
  });
  try {
    // A wrong name is refused without waiting for stdin.
    if (!NAMES.includes(agent)) throw new Error(`it needs one of ${NAMES.join(", ")}`);
    const job: Job = {
      agent,
      input: await readAll(Deno.stdin),
      until: performance.timeOrigin + deadlineMs,
      pluginsUntil: performance.timeOrigin + pluginsMs,
    };
    const output = await askResident(job) ?? await (await alone()).answerAlone(job, (last) => beforeGivingUp = last);
    if (output) await writeAll(Deno.stdout, `${output}\n`);
  } catch (error) {
    giveUp(messageOf(error));
  }
  Deno.exit(0);
}

function giveUp(reason: string): never {
  console.error(`shadow-ls: the hook gave no notes: ${reason}`);
  Deno.exit(0);
}
