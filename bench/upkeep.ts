/** `init` and `update` as whole processes, on Django. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Shadow } from "../src/store/shadow.ts";
import { djangoCopy, LARGE_FILE, USUAL_FILE } from "./support/django.ts";
import { besideFrog, FROG } from "./support/frog.ts";
import { floor, inFloors, inTurns, LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";
import { timeUpdate } from "./support/timings.ts";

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
  const rows: Row[] = [];
  for (const [size, file] of [["300-line", USUAL_FILE], ["2,000-line", LARGE_FILE]]) {
    rows.push(
      inFloors(
        `\`update\` after a commit to one ${size} file`,
        await timeUpdate(copy.root, file, 7),
        await floor(),
        10,
      ),
    );
  }
  return rows;
}

if (import.meta.main) printRows(await measure());
