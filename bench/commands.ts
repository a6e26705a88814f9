/** `search` and `check` as whole processes, on Django with 35,000 notes. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../src/git/run.ts";
import { Shadow } from "../src/store/shadow.ts";
import { commitAll, django, editMethod, LARGE_FILE, USUAL_FILE } from "./support/django.ts";
import { besideFrog, FROG } from "./support/frog.ts";
import { floor, inFloors, inTurns, LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";
import { type Usage, usageOf } from "./support/usage.ts";

/** One word, since ShadowFrog looks for the query's very text. */
const QUERY = "queryset";
const CHANGED = [LARGE_FILE, USUAL_FILE, "django/core/paginator.py"];
const SINCE = "`check --since` with no cache, on a three-file change";
const MOST_MEGABYTES = 500;

export async function measure(scale = 1): Promise<Row[]> {
  const cwd = await django();
  const since = inFloors(SINCE, await timeSince(cwd, 5), await floor(), 25);
  const check = await usageOf([LAUNCHER, "check"], { cwd, runs: 5 });
  const checking = inFloors("`check`", check.time, await floor(), 50);
  const searches = [[LAUNCHER, "search"], ...FROG ? [FROG.search] : []];
  const searching = await inTurns(
    7,
    searches.map((command) => () => timeProcess([...command, QUERY], { cwd, runs: 1, warmUps: 0, prints: /django/ })),
  );
  const rows = [besideFrog("`search`", searching, 0.25), since, checking];
  if (scale === 1) return rows;

  const large = await django({ scale });
  const size = `at ${scale} times the size`;
  rows.push(inFloors(`${SINCE}, ${size}`, await timeSince(large, 1), await floor(), 25));
  const once = () => usageOf([LAUNCHER, "check"], { cwd: large, runs: 1, warmUps: 0 });
  forgetCache(large);
  const cold = await once();
  const warm = await once();
  const inWords = ({ memory, time }: Usage) => `${memory.toFixed(0)} MB in ${(time / 1000).toFixed(0)} s`;
  return [...rows, {
    what: `\`check\`, ${size}`,
    measured: `${inWords(warm)}; with no cache, ${inWords(cold)}`,
    target: `${MOST_MEGABYTES} MB`,
    met: Math.max(cold.memory, warm.memory) < MOST_MEGABYTES,
  }];
}

/** The change is a commit on no branch, so the repository is left as it was. */
async function timeSince(cwd: string, runs: number): Promise<number> {
  await git(cwd, ["checkout", "-qf", "--detach", "main"]);
  try {
    for (const file of CHANGED) editMethod(join(cwd, file));
    await commitAll(cwd, "Edit three files");
    const before = () => forgetCache(cwd);
    return await timeProcess([LAUNCHER, "check", "--since", "main"], {
      cwd,
      before,
      runs,
      warmUps: 0,
      prints: /stale/,
    });
  } finally {
    await git(cwd, ["checkout", "-qf", "main"]);
  }
}

function forgetCache(root: string): void {
  rmSync(new Shadow(root).cache.folder, { recursive: true, force: true });
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
