/** shadow-ls as users get it: packed, or in a git repository of its own. */
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, Repo } from "./repo.ts";

/** Runs a program that must succeed, and gives what it printed. */
export async function succeed(program, args, options) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, stdin: "null", ...options }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited ${code}: ${err}${out}`);
  return out;
}

export async function packInto(folder) {
  return join(
    folder,
    (await succeed("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: CHECKOUT })).trim(),
  );
}

/** A repository that holds the working tree as it is now, committed or not. */
export async function publishedRepo() {
  const repo = Repo.create();
  const files = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: CHECKOUT,
  });
  for (const file of files.split("\0").filter((file) => file && existsSync(join(CHECKOUT, file)))) {
    cpSync(join(CHECKOUT, file), repo.path(file));
  }
  repo.commit();
  return repo;
}

/** A repository with the example project in it. */
export function exampleRepo() {
  const repo = Repo.create();
  cpSync(join(CHECKOUT, "examples/bike-hire"), repo.root, { recursive: true });
  repo.commit();
  return repo;
}
