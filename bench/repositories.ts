/**
 * Whether a plain dream works on real projects: `bench/repositories.ts [--time 90s] REPOSITORY...`. Install each as its
 * own docs say. The dream runs in the repository itself, so it leaves notes and a branch there.
 */
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { decode } from "../src/text.ts";
import { LAUNCHER, printRows, type Row } from "./support/measure.ts";

const TARGET_SHARE = 0.9;

async function dreamIn(cwd: string, flags: string[]): Promise<Row> {
  const began = performance.now();
  const { success, stdout, stderr } = await new Deno.Command(LAUNCHER, { args: ["dream", ...flags], cwd }).output();
  const seconds = ((performance.now() - began) / 1000).toFixed(0);
  const said = decode(stderr) + decode(stdout);
  // A dream that ends well has not worked unless it changed the code and ran the tests.
  const log = await new Deno.Command(LAUNCHER, { args: ["dream", "log"], cwd }).output();
  const fates = decode(log.stdout).matchAll(/: (?:caught|survived)$|\bof (\d+) findings held/gm);
  const tried = fates.reduce((sum, [, together = 1]) => sum + Number(together), 0);
  const met = success && tried > 0;
  const measured = met ? `${tried} trials of changes in ${seconds} s` : said.replace(/\s+/g, " ").slice(-700);
  console.error(`${basename(cwd)}: ${measured}`);
  return { what: basename(cwd), measured, met };
}

if (import.meta.main) {
  const { values: { time }, positionals } = parseArgs({
    args: Deno.args,
    options: { time: { type: "string" } },
    allowPositionals: true,
  });
  const rows: Row[] = [];
  for (const repository of positionals) {
    rows.push(await dreamIn(repository, time ? ["--time", time, "--dream-time", time] : []));
  }
  const worked = rows.filter(({ met }) => met).length;
  const least = Math.ceil(TARGET_SHARE * rows.length);
  printRows([...rows, {
    what: "a plain dream works",
    measured: `on ${worked} of ${rows.length}`,
    target: `${least}`,
    met: worked >= least,
  }]);
}
