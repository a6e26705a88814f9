/** The commands that read, as whole processes, on Django with 35,000 notes. */
import { djangoCopy } from "./support/django.ts";
import { besideFrog, FROG } from "./support/frog.ts";
import { floor, inFloors, inTurns, LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";
import { SINCE, timeSince, WHOLE } from "./support/timings.ts";

/** One word, since ShadowFrog looks for the query's very text. */
const WORD = "queryset";

export async function measure(): Promise<Row[]> {
  using copy = await djangoCopy();
  const cwd = copy.root;
  const rows: Row[] = [];
  for (const { what, args, floors, isCold } of WHOLE) {
    const time = await timeProcess([LAUNCHER, ...args], { cwd, runs: isCold ? 1 : floors ? 5 : 3, warmUps: 0 });
    rows.push(inFloors(what, time, await floor(), floors));
  }
  const searches = [[LAUNCHER, "search"], ...FROG ? [FROG.search] : []];
  const searching = await inTurns(
    7,
    searches.map((command) => () => timeProcess([...command, WORD], { cwd, runs: 1, warmUps: 0, prints: /django/ })),
  );
  return [
    ...rows,
    besideFrog("`search`", searching, 0.25),
    inFloors(SINCE, await timeSince(cwd, 5), await floor(), 25),
  ];
}

if (import.meta.main) printRows(await measure());
