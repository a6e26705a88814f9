/** Gives a worktree the packages that are installed in the user's checkout, without copying them. */
import { cpSync, mkdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { childEnvironment } from "../../environment.ts";
import { UserError } from "../../errors.ts";
import { entryAt, isWithin, namesIn, realPath } from "./paths.ts";
import { run } from "./process.ts";
import { editableFolders, environmentFor, isVirtualEnvironment } from "./python.ts";

/** The tops of the user's checkout and of the worktree. */
export interface Tops {
  checkout: string;
  top: string;
}

/** What tools write inside `node_modules`. A link would send that to the user's checkout. */
const TOOL_OUTPUT = /^\.(?:cache|tmp|temp|vite.*|nuxt|astro)$/;
/** Composer's loader finds the project's code from its own real path. */
const COPIED_FROM_VENDOR = ["autoload.php", "composer", "bin"];

/** Whether an untracked folder holds installed packages. */
export function isDependencyFolder(folder: string): boolean {
  return /\/(?:node_modules|vendor|\.yarn\/(?:cache|unplugged))$/.test(folder) || isVirtualEnvironment(folder);
}

/** The folders of installed packages among a checkout's untracked paths. */
export function dependencyFolders(checkout: string, untracked: string[]): string[] {
  return untracked.filter((path) => isDependencyFolder(join(checkout, path)));
}

/** Copies a folder of packages whole, for a tool that writes among them. `cp` is several times as quick as Deno. */
export async function copyFolder({ checkout, top }: Tops, path: string): Promise<void> {
  const flags = Deno.build.os === "darwin" ? "-cRPp" : "-RPp";
  const command = ["cp", flags, realPath(join(checkout, path))!, join(top, path)];
  const { exitCode, output } = await run(command, { cwd: top, env: childEnvironment() });
  if (exitCode !== 0) throw new UserError(`${path} could not be copied: ${output.split("\n")[0]}`);
}

/** Mirrors each folder of the checkout as a writable folder of links, where the worktree has room. Gives those made. */
export function linkFolders(tops: Tops, paths: string[]): string[] {
  return paths.filter((path) => {
    const from = join(tops.checkout, path);
    const to = join(tops.top, path);
    const free = !entryAt(to) || (realPath(to) === to && namesIn(to).length === 0);
    if (!free || realPath(dirname(to)) !== dirname(to) || !isWithin(tops.top, to)) return false;
    linkFolder(tops, from, to);
    return true;
  });
}

function linkFolder(tops: Tops, from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  const composer = basename(from) === "vendor" && entryAt(join(from, "autoload.php"));
  for (const name of namesIn(from)) {
    if (name === ".git" || TOOL_OUTPUT.test(name)) continue;
    const source = join(from, name);
    const link = join(to, name);
    const entry = entryAt(source);
    // Small files such as npm's hidden lockfile are rewritten in place, and pnpm's launchers look around themselves.
    const copied = composer ? COPIED_FROM_VENDOR.includes(name) : entry?.isFile;
    if (copied) cpSync(source, link, { recursive: true, verbatimSymlinks: true });
    else if (entry?.isDirectory && (name.startsWith("@") || name === ".bin")) linkFolder(tops, source, link);
    else Deno.symlinkSync(entry?.isSymlink ? workspaceTarget(tops, source) ?? source : source, link);
  }
}

/** Where a link to one of the project's own packages must lead instead. */
function workspaceTarget({ checkout, top }: Tops, link: string): string | null {
  const target = realPath(link) ?? resolve(dirname(link), Deno.readLinkSync(link));
  const path = relative(checkout, target);
  const counterpart = join(top, path);
  return isWithin(checkout, target) && !path.split("/").includes("node_modules") && entryAt(counterpart)
    ? counterpart
    : null;
}

/** The variables with which commands in `path` load the worktree's code and find its programs. */
export function variablesFor(tops: Tops, path: string, dependencies: string[]): Record<string, string> {
  const { checkout, top } = tops;
  const around = (folder: string) => isWithin(dirname(folder), path);
  const folders = dependencies.map((each) => join(top, each)).filter(around).sort((a, b) => b.length - a.length);
  const venv = folders.find(isVirtualEnvironment) ?? environmentFor(join(checkout, relative(top, path)));
  const programs = [
    ...venv ? [join(venv, "bin")] : [],
    ...folders.filter((folder) => basename(folder) === "node_modules").map((folder) => join(folder, ".bin")),
  ];
  const moved = (folder: string) => isWithin(checkout, folder) ? join(top, relative(checkout, folder)) : folder;
  const modules = [
    ...Deno.env.get("PYTHONPATH")?.split(":").filter(Boolean).map(moved) ?? [],
    ...venv ? editableFolders(venv).map(moved).filter((folder) => isWithin(top, folder)) : [],
    // The folder of a package is no place to import from: its `types.py` would hide Python's own.
    ...[join(path, "src"), path].filter((folder) => entryAt(folder) && !entryAt(join(folder, "__init__.py"))),
  ];
  return {
    PATH: [...programs, Deno.env.get("PATH") ?? "/usr/bin:/bin"].join(":"),
    PYTHONPATH: [...new Set(modules)].join(":"),
    // Python would take a cached module for current after a change of the same size within the same second.
    PYTHONDONTWRITEBYTECODE: "1",
    // Before a script, pnpm 11 would install all anew, since the project has moved.
    ...folders.some((folder) => entryAt(join(folder, ".modules.yaml"))) &&
      { pnpm_config_verify_deps_before_run: "false" },
    ...venv && { VIRTUAL_ENV: venv, UV_NO_SYNC: "1" },
    ...Deno.env.has("CARGO_TARGET_DIR") && { CARGO_TARGET_DIR: join(path, "target") },
  };
}
