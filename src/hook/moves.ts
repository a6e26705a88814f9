/** Where the next `update` would move notes, for a hook whose last look is out of date. */
import { messageOf } from "../errors.ts";
import { spawnModule } from "../installation.ts";
import { openProject } from "../notes/project.ts";
import { Shadow } from "../store/shadow.ts";
import { pendingMoves } from "../upkeep/pending/find.ts";
import { type Moves, NO_MOVES } from "../upkeep/update/moves.ts";
import { open } from "./open.ts";
import type { Visit } from "./types.ts";

/** It gives up this long before plugins do, so that a slow git costs a file none of the notes that have not moved. */
const EARLY_MS = 400;
/** How long a look that took a hook too long may go on in a process of its own. */
const BACKGROUND_MS = 60_000;

export function findMoves(visit: Visit, files: string[]): Promise<Moves> {
  const find = async () => {
    await using opened = await open(visit);
    return await pendingMoves(opened.project, files);
  };
  return new Promise((resolve) => {
    const { pluginsUntil = Date.now() + BACKGROUND_MS } = visit;
    const late = AbortSignal.timeout(Math.max(Math.round(pluginsUntil - EARLY_MS - Date.now()), 0));
    const giveUp = () => {
      resolve(NO_MOVES);
      finishLater(visit.shadow, files);
    };
    late.addEventListener("abort", giveUp);
    find().finally(() => late.removeEventListener("abort", giveUp)).then(resolve, (error) => {
      visit.warn(`notes were not followed to moved code: ${messageOf(error)}`);
      resolve(NO_MOVES);
    });
  });
}

/** Without this, a change that is too large to follow within one hook's time would slow every hook. */
function finishLater({ root }: Shadow, files: string[]): void {
  spawnModule("src/hook/moves.ts", {
    args: [root, ...files],
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  });
}

if (import.meta.main) {
  const [root, ...files] = Deno.args;
  const shadow = new Shadow(root);
  Deno.mkdirSync(shadow.stateFolder, { recursive: true });
  using lock = Deno.openSync(`${shadow.stateFolder}/looking`, { write: true, create: true });
  if (lock.tryLockSync(true)) {
    const project = await openProject(shadow, { interactive: true });
    await Promise.race([pendingMoves(project, files), new Promise((resolve) => setTimeout(resolve, BACKGROUND_MS))]);
    await project.close();
  }
  Deno.exit();
}
