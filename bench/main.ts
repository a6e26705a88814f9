/** The speed of the installed package, in one table: `npm run bench -- [--shadowfrog CHECKOUT] [--scale N] [BENCH...]`. */
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { INSTALLATION } from "../src/installation.ts";
import type { Row } from "./support/measure.ts";

/** `large`, `server_load`, `uses_speed`, `dreams`, `reconcile`, `mutate`, `temporal` and `report` run when they are named. */
const USUAL = ["hook", "commands", "upkeep", "editor"];

const { values: { shadowfrog, scale }, positionals } = parseArgs({
  args: Deno.args,
  options: { shadowfrog: { type: "string" }, scale: { type: "string", default: "1" } },
  allowPositionals: true,
});
const prefix = Deno.makeTempDirSync({ prefix: "shadow-bench-" });
try {
  const npm = (...args: string[]) => execFileSync("npm", args, { cwd: prefix, encoding: "utf8" }).trim();
  const tarball = npm("pack", "--silent", INSTALLATION);
  npm(
    "install",
    "--global",
    "--prefix",
    prefix,
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
    `./${tarball}`,
  );
  // The benches read these as they load.
  Deno.env.set("BENCH_LAUNCHER", join(prefix, "bin/shadow-ls"));
  if (shadowfrog) Deno.env.set("BENCH_SHADOWFROG", resolve(shadowfrog));
  const { floor, LAUNCHER, printRows } = await import("./support/measure.ts");
  // The first run bundles the packages.
  execFileSync(LAUNCHER, ["--version"]);

  console.log(`${availableParallelism()} cores of ${cpus()[0].model}; a floor is ${(await floor()).toFixed(0)} ms.\n`);
  console.log("| What | Measured | Target | Met |\n|---|---|---|---|");
  for (const name of positionals.length > 0 ? positionals : USUAL) {
    const { measure }: { measure(scale: number): Promise<Row[]> } = await import(`./${name}.ts`);
    await measure(Number(scale)).then(printRows, (error) => {
      console.error(`The bench ${name} failed:`, error);
      Deno.exitCode = 1;
    });
  }
} finally {
  Deno.removeSync(prefix, { recursive: true });
}
