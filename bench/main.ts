/** Every speed target in one table: `npm run bench -- [SCALE]`. With a scale, also how each figure grows. */
import { availableParallelism, cpus } from "node:os";
import { floor, printRows, type Row } from "./support/measure.ts";

const BENCHES = [
  "editor",
  "hook",
  "uses_speed",
  "commands",
  "upkeep",
  "dreams",
  "reconcile",
  "mutate",
  "temporal",
  "report",
];

console.log(`${availableParallelism()} cores of ${cpus()[0].model}; a floor is ${(await floor()).toFixed(0)} ms.\n`);
console.log("| What | Measured | Target | Met |\n|---|---|---|---|");
for (const name of BENCHES) {
  const { measure }: { measure(scale: number): Promise<Row[]> } = await import(`./${name}.ts`);
  printRows(await measure(Number(Deno.args[0] ?? 1)));
}
