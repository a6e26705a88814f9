/** Where shadow-ls itself is, with the packages that were installed for it. */
import { UserError } from "./errors.ts";
import { parentOf, statOf } from "./files.ts";

export const INSTALLATION = parentOf(import.meta.dirname!)!;

/** Editors and helper processes get the whole path, since their PATH is often not the shell's. */
export const LAUNCHER = `${INSTALLATION}/bin/shadow-ls`;

/** The folder of an installed package, found as Node finds it for code in the folder `from`. */
export function packageFolder(name: string, from: string = INSTALLATION): string {
  for (let folder: string | null = from; folder; folder = parentOf(folder)) {
    const path = `${folder}/node_modules/${name}`;
    if (statOf(path)) return Deno.realPathSync(path);
  }
  throw new UserError(`The package ${name} is missing; install shadow-ls again, with its optional dependencies.`);
}

/** Starts one of our own modules, named from the top of the installation, as a process. */
export function spawnModule(file: string, { args = [], ...options }: Deno.CommandOptions): Deno.ChildProcess {
  return new Deno.Command(LAUNCHER, { args: ["--module", file, ...args], ...options }).spawn();
}
