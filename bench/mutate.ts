/**
 * What a default dream finds, and how soon: `bench/mutate.ts [REPOSITORY [SECONDS [LEAST_NOTES]]]`. It dreams in a clone,
 * with the repository's installed packages. With no repository, it takes the example project.
 */
import { cpSync, existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isMutationNote } from "../src/dream/mutate/notes.ts";
import { git } from "../src/git/run.ts";
import { LAUNCHER, printRows, type Row } from "./support/measure.ts";

const EXAMPLE = fileURLToPath(new URL("../examples/bike-hire", import.meta.url));

async function copyExample(folder: string): Promise<void> {
  cpSync(EXAMPLE, folder, { recursive: true });
  await git(folder, ["init", "-q"]);
  await git(folder, ["add", "."]);
  await git(folder, ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "commit", "-qm", "Start"]);
}

async function clone(repository: string, folder: string): Promise<void> {
  await git(repository, ["clone", "-q", ".", folder]);
  for (const name of ["node_modules", ".venv", "venv"]) {
    if (existsSync(join(repository, name))) Deno.symlinkSync(join(repository, name), join(folder, name));
  }
}

async function shadow(cwd: string, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(LAUNCHER, { args, cwd }).output();
  const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
  if (!success) throw new Error(`shadow-ls ${args.join(" ")} failed: ${decode(stderr)}${decode(stdout)}`);
  return decode(stdout);
}

async function dreamIn(repository: string, seconds: number, least: number): Promise<Row> {
  const temporary = Deno.makeTempDirSync();
  const folder = join(temporary, basename(repository));
  try {
    await (repository === EXAMPLE ? copyExample(folder) : clone(repository, folder));
    const began = performance.now();
    await shadow(folder, "dream", "--time", `${seconds}s`, "--dream-time", `${seconds}s`);
    const took = (performance.now() - began) / 1000;
    const { discoveries }: { discoveries: { text: string }[] } = JSON.parse(await shadow(folder, "list", "--json"));
    const notes = discoveries.filter(({ text }) => isMutationNote(text));
    const changes = notes.filter(({ text }) => !text.includes("aborts")).length;
    const load = `load ${Deno.loadavg()[0].toFixed(1)} on ${availableParallelism()} cores`;
    return {
      what: `mutate on ${basename(repository)}`,
      measured: `${notes.length} notes (${changes} of them surviving changes) in ${took.toFixed(0)} s, ${load}`,
      target: `${least} in ${seconds} s`,
      met: notes.length >= least && took <= seconds,
    };
  } finally {
    Deno.removeSync(temporary, { recursive: true });
  }
}

export async function measure(): Promise<Row[]> {
  return [await dreamIn(EXAMPLE, 30, 3)];
}

if (import.meta.main) {
  const [repository, seconds = "300", least = "1"] = Deno.args;
  printRows(repository ? [await dreamIn(resolve(repository), Number(seconds), Number(least))] : await measure());
}
