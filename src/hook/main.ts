import { messageOf } from "../errors.ts";
import { AGENTS, isAgent, printAnswer } from "./agents.ts";
import { readEvent } from "./event.ts";
import { respond } from "./respond.ts";

/** Counted from the start of the process. It leaves room to end within three seconds on a busy machine. */
const DEADLINE_MS = 2300;

/** Answers the event on stdin. It always exits 0, since some agents take any other code as a refusal of the edit. */
export async function runHook([agent]: string[]): Promise<never> {
  setTimeout(() => giveUp("it ran out of time"), DEADLINE_MS - performance.now());
  try {
    if (!isAgent(agent)) giveUp(`it needs one of ${AGENTS.join(", ")}`);
    const event = readEvent(agent, await readInput());
    const answer = event && await respond(event);
    if (answer) console.log(printAnswer(event, answer));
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
  const decoder = new TextDecoder(), buffer = new Uint8Array(65536);
  let text = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
  }
  return text;
}
