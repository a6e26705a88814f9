/** How times and memory grow from Django with 35,000 notes to ten copies of it. Each long command runs once. */
import { djangoCopy, LARGE_FILE } from "./support/django.ts";
import { keystrokes, startServer, timeStart } from "./support/editor.ts";
import { floor, inFloors, inTurns, LAUNCHER, percentile, printRows, type Row } from "./support/measure.ts";
import { SINCE, SMALL_EDITS, timeSince, timeSmallEdit, timeUpdate, WHOLE } from "./support/timings.ts";
import { growth, usageOf } from "./support/usage.ts";

const SCALE = 10;
const SIZE = `at ${SCALE} times the size`;
const MOST_MEGABYTES = 500;

export async function measure(): Promise<Row[]> {
  using small = await djangoCopy();
  using large = await djangoCopy({ scale: SCALE });
  const atBoth = <T>(run: (root: string) => Promise<T>) => Array.fromAsync([small.root, large.root], run);
  const rows: Row[] = [];
  for (const { what, args } of WHOLE) {
    const [before, after] = await atBoth((cwd) => usageOf([LAUNCHER, ...args], { cwd, runs: 1, warmUps: 0 }));
    const row = growth(what, SCALE, before, after);
    rows.push(
      args[0] === "check" ? { ...row, target: `${MOST_MEGABYTES} MB`, met: after.memory < MOST_MEGABYTES } : row,
    );
  }
  for (const { what, file } of SMALL_EDITS) rows.push(flat(what, await atBoth((root) => timeSmallEdit(root, file))));
  rows.push(
    flat("Spawn to first diagnostics", await inTurns(5, [small, large].map(({ root }) => () => timeStart(root)))),
    flat("Keystroke to the guard's warning, at p95", await atBoth(typing)),
    inFloors(
      `\`update\` after a commit to one 2,000-line file, ${SIZE}`,
      await timeUpdate(large.root, LARGE_FILE, 3),
      await floor(),
    ),
    inFloors(`${SINCE}, ${SIZE}`, await timeSince(large.root, 3), await floor(), 25),
  );
  return rows;
}

async function typing(root: string): Promise<number> {
  await using client = await startServer(root);
  await client.open(LARGE_FILE);
  return percentile((await keystrokes(client, LARGE_FILE)).warnings, 0.95);
}

/** For what should not grow with the repository. */
function flat(what: string, [before, after]: number[]): Row {
  const measured = `${after.toFixed(0)} ms, ${(after / before).toFixed(2)} times`;
  return { what: `${what}, ${SIZE}`, measured, target: "1.2 times", met: after <= 1.2 * before };
}

if (import.meta.main) printRows(await measure());
