import { rm } from "node:fs/promises";
import { join } from "node:path";
import { exampleRepo } from "../support/package.ts";
import { until } from "../support/programs.ts";

/** The example project, with an editor set up as the manual says: `await using repo = await exampleFor("helix")`. */
export async function exampleFor(editor) {
  const repo = exampleRepo();
  Object.assign(repo.env, {
    XDG_DATA_HOME: join(repo.base, "data"),
    XDG_CACHE_HOME: join(repo.base, "cache"),
    // Deno keeps its packages under XDG_CACHE_HOME too.
    DENO_DIR: await denoFolder(),
    NVIM_APPNAME: "nvim",
  });
  if (editor) await repo.json("setup", editor);
  // A server may still be on its way out.
  repo[Symbol.asyncDispose] = () => rm(repo.base, { recursive: true, force: true, maxRetries: 10 });
  return repo;
}

async function denoFolder() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

/** Waits until the shadow has a note with this text, and gives it. */
export function stored(repo, pattern) {
  return until(`a note ${pattern}`, async () => (await notesOf(repo)).find(({ text }) => pattern.test(text)));
}

export async function notesOf(repo) {
  return (await repo.json("list")).discoveries;
}

/** Makes the project's tests wait, so that a dream goes on for as long as a test needs. Gives what lets them go. */
export function holdDreams(repo) {
  const gate = repo.path("gate");
  const testCommand = `while [ ! -e '${gate}' ]; do sleep 0.1; done; node --test`;
  repo.write({ "../config/shadow-ls/config.json": JSON.stringify({ dream: { testCommand, sandbox: "off" } }) });
  return () => repo.write({ gate: "" });
}
