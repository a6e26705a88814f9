/** The process that `src/dream/campaign/temporal.ts` starts: a campaign's coordinator, or a worker. */
import { print, warn } from "../../src/cli/terminal.ts";
import { describeAwaitedTrust } from "../../src/dream/campaign/request.ts";
import { type Answer, type Errand, firstLine } from "../../src/dream/campaign/temporal.ts";
import { messageOf } from "../../src/errors.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { coordinate } from "./coordinator.ts";
import { Remote } from "./remote.ts";
import { Server, takeSettings } from "./server.ts";
import { work } from "./worker.ts";

const input = Deno.stdin.readable.getReader();
const errand: Errand = JSON.parse(await firstLine(input));
const stop = new AbortController();
const isWorker = errand.role === "worker";
let hasAnswered = false;

function answer(words: Answer = {}): void {
  print(JSON.stringify(words));
  hasAnswered = true;
}

/** We lead a process group, in which git may have left a helper that waits for a silent remote. */
function exit(code: number): never {
  Deno.kill(-Deno.pid, "SIGTERM");
  Deno.exit(code);
}

for (const name of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(name, () => stop.abort());
// Whoever started us has been killed. A worker clears up; a coordinator leaves its campaign to be taken up again.
input.read().then(() => isWorker ? stop.abort() : errand.detached && hasAnswered || exit(1));

try {
  const settings = takeSettings();
  const shadow = new Shadow(errand.root);
  const [server, remote] = await Promise.all([Server.connect(errand.address, settings), Remote.open(shadow)]);
  const project = await openProject(shadow, { overrides: errand.overrides, warn: isWorker ? warn : undefined });
  const untrusted = isWorker && describeAwaitedTrust(project);
  if (untrusted) warn(untrusted);
  await (isWorker ? work : coordinate)({ errand, project, server, remote }, answer, stop.signal).finally(() =>
    project.close()
  );
} catch (error) {
  hasAnswered ? warn(messageOf(error)) : answer({ refusal: messageOf(error) });
  if (Deno.env.get("SHADOW_LS_DEBUG")) console.error(error);
  exit(2);
}
exit(0);
