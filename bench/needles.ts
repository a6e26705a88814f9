/**
 * Whether a planted fact is found again: `bench/needles.ts [--tuning] [--agent-command CMD] [SIZE...]`.
 * Tune search only on the `--tuning` needles, so that the others stay a fair test.
 */
import { parseArgs } from "node:util";
import heldOut from "./needles/held_out.json" with { type: "json" };
import { type Needle, study } from "./needles/study.ts";
import tuning from "./needles/tuning.json" with { type: "json" };
import { djangoCopy } from "./support/django.ts";
import { printRows, type Row } from "./support/measure.ts";

const SIZES = [50, 2500, 35_000];

async function rowsFor(needles: Needle[], sizes: number[], agent?: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const size of sizes) {
    using copy = await djangoCopy({ notes: 0 });
    const recall = await study(copy.root, needles, size, agent);
    const add = (what: string, found: number, of: number, aim: number) =>
      rows.push({
        what: `${size} facts: ${what}`,
        measured: `${found} of ${of}`,
        target: `${aim}%`,
        met: 100 * found >= aim * of,
      });
    add("`show`, given the symbol", recall.bySymbol, size, 100);
    add("`search`, given other words", recall.search, needles.length, 90);
    add("`brief`, given other words", recall.brief, needles.length, 90);
    if (!recall.agent) continue;
    add("the agent, given the symbol", recall.agent.bySymbol, needles.length, 100);
    add("the agent, given other words", recall.agent.byWords, needles.length, 90);
  }
  return rows;
}

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { tuning: { type: "boolean" }, "agent-command": { type: "string" } },
});
const sizes = positionals.length > 0 ? positionals.map(Number) : SIZES;
printRows(await rowsFor(values.tuning ? tuning : heldOut, sizes, values["agent-command"]));
