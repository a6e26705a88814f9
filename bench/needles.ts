/**
 * Whether a planted fact is found again: `bench/needles.ts [--tuning] [--agent-command CMD] [SIZE...]`.
 * Tune search only on the `--tuning` needles, so that the others stay a fair test.
 * It searches by meaning where `shadow-ls setup search` has been run; an empty XDG_DATA_HOME gives words alone.
 */
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { isMeaningWanted } from "../src/search/meaning/model.ts";
import { vectorsFolder } from "../src/search/meaning/vectors.ts";
import { Shadow } from "../src/store/shadow.ts";
import heldOut from "./needles/held_out.json" with { type: "json" };
import { type Needle, study } from "./needles/study.ts";
import tuning from "./needles/tuning.json" with { type: "json" };
import { djangoCopy } from "./support/django.ts";
import { printRows, type Row } from "./support/measure.ts";

const SIZES = [50, 2500, 35_000];
/** The model takes minutes to read the largest haystack, so all runs share its vectors. */
const VECTORS = join(tmpdir(), "shadow-ls-bench", "vectors");

function shareVectors(root: string, size: number): void {
  const [shared, own] = [join(VECTORS, `${size}`), vectorsFolder(new Shadow(root))];
  for (const folder of [shared, dirname(own)]) Deno.mkdirSync(folder, { recursive: true });
  Deno.symlinkSync(shared, own);
}

function aimAt(size: number): number {
  return !isMeaningWanted() || size < 2500 ? 90 : size < 35_000 ? 85 : 65;
}

async function rowsFor(needles: Needle[], sizes: number[], agent?: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const size of sizes) {
    using copy = await djangoCopy({ notes: 0 });
    shareVectors(copy.root, size);
    const recall = await study(copy.root, needles, size, agent);
    const add = (what: string, found: number, of: number, aim: number) =>
      rows.push({
        what: `${size} facts: ${what}`,
        measured: `${found} of ${of}`,
        target: `${aim}%`,
        met: 100 * found >= aim * of,
      });
    add("`show`, given the symbol", recall.bySymbol, size, 100);
    add("`search`, given other words", recall.search, needles.length, aimAt(size));
    add("`brief`, given other words", recall.brief, needles.length, aimAt(size));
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
