/** `init` and `update` as whole processes, on Django. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../src/git/run.ts";
import { Shadow } from "../src/store/shadow.ts";
import { commitAll, djangoCopy, editMethod, LARGE_FILE, USUAL_FILE } from "./support/django.ts";
import { besideFrog, FROG } from "./support/frog.ts";
import { floor, inFloors, inTurns, LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";

export async function measure(): Promise<Row[]> {
  return [await measureInit(), ...await measureUpdate()];
}

/** From nothing each time: no shadow and no cache. */
async function measureInit(): Promise<Row> {
  using copy = await djangoCopy({ notes: 0 });
  const folders = [join(copy.root, ".shadow"), new Shadow(copy.root).cache.folder];
  const before = () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true }));
  const timers = [[LAUNCHER, "init"], ...FROG ? [FROG.init] : []].map((command) => () =>
    timeProcess(command, { cwd: copy.root, before, runs: 1, warmUps: 0 })
  );
  return besideFrog("`init`", await inTurns(3, timers), 0.5);
}

async function measureUpdate(): Promise<Row[]> {
  using copy = await djangoCopy();
  const cwd = copy.root;
  await timeProcess([LAUNCHER, "update"], { cwd, runs: 1, warmUps: 0 });
  const rows: Row[] = [];
  for (const [size, file] of [["300-line", USUAL_FILE], ["2,000-line", LARGE_FILE]]) {
    const time = await timeProcess([LAUNCHER, "update"], { cwd, runs: 7, before: (run) => commitEdit(cwd, file, run) });
    rows.push(inFloors(`\`update\` after a commit to one ${size} file`, time, await floor(), 10));
  }
  return rows;
}

/** Commits what the last update wrote, and then a statement in one more method of a file, and a new function. */
async function commitEdit(root: string, file: string, run: number): Promise<void> {
  await git(root, ["commit", "-qa", "--allow-empty", "--no-verify", "-m", "Update the shadow"]);
  editMethod(join(root, file));
  Deno.writeTextFileSync(join(root, file), `\n\ndef added_${run}():\n    return ${run}\n`, { append: true });
  await commitAll(root, "Edit one file");
}

if (import.meta.main) printRows(await measure());
