/** A hook never reads history. It has another process do that, so that the hooks after it find the fixes cached. */
import { historyStamp, isFilled } from "../code/fixes/stored.ts";
import { headOf } from "../git/folders.ts";
import { spawnModule } from "../installation.ts";
import { Shadow } from "../store/shadow.ts";
import type { Placed } from "./types.ts";

/** Where the cache stays unfilled, as when git fails or history is turned off, it is tried no more often than this. */
const RETRY_MS = 60_000;

/** For the shadows of an event's files, or with no files for the one round `cwd`. */
export async function fillFixesLater(files: Placed<object>[], cwd: string): Promise<void> {
  const shadows = files.length > 0 ? files.map(({ shadow }) => shadow) : [Shadow.around(cwd, cwd)];
  for (const shadow of shadows) await fillLater(shadow, files.map(({ file }) => file));
}

async function fillLater(shadow: Shadow, files: string[]): Promise<void> {
  const head = shadow.git && shadow.exists() && await headOf(shadow.git).catch(() => null);
  if (!head || isFilled(shadow, head, files)) return;
  const { cache } = shadow;
  const stamp = historyStamp(shadow, head);
  if (Math.abs(Date.now() - (cache.get<number>("fix-log", "tried", stamp) ?? 0)) < RETRY_MS) return;
  cache.set("fix-log", "tried", stamp, Date.now());
  // A cache that cannot be written cannot be filled.
  if (!cache.has("fix-log", "tried")) return;
  spawnModule("src/hook/fill_fixes.ts", {
    args: [shadow.root],
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).unref();
}
