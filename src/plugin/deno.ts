/** How Deno is run for a plugin: to list its modules, and to run it with its permissions and no others. */
import { fileURLToPath, pathToFileURL } from "node:url";
import { childEnvironment, userFolder } from "../environment.ts";
import { UserError } from "../errors.ts";
import { parentOf, realPathOf, statOf, writeAtomically } from "../files.ts";
import { findGit } from "../git/folders.ts";
import { trackedSymlinks } from "../git/symlinks.ts";
import { type PluginSetting, settingPath } from "../store/settings.ts";
import { decode } from "../text.ts";
import { OUT_OF_MEMORY } from "./child/protocol.ts";
import { digestOfFile, type Modules } from "./trust.ts";

const DEFAULT_MEMORY_MB = 512;
const LISTING_MS = 20_000;

const ownFile = (name: string): string => fileURLToPath(import.meta.resolve(name));

/** No `deno.json`, `package.json` or `.npmrc` of the repository is read. `shadow-ls/plugin` is an empty module. */
function deno([command, ...args]: string[], options: Deno.CommandOptions): Deno.Command {
  const map = JSON.stringify({ imports: { "shadow-ls/plugin": "data:text/javascript," } });
  const flags = ["-q", "--no-lock", "--node-modules-dir=none"];
  return new Deno.Command(Deno.execPath(), {
    args: [command, ...flags, `--import-map=data:application/json,${encodeURIComponent(map)}`, ...args],
    cwd: import.meta.dirname,
    clearEnv: true,
    env: childEnvironment({ DENO_NO_PACKAGE_JSON: "1", DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" }),
    stdout: "piped",
    stderr: "piped",
    ...options,
  });
}

interface Graph {
  modules: { specifier: string; dependencies?: { code?: { specifier?: string } }[] }[];
  redirects: Record<string, string>;
}

/** A plugin's local modules as they are now, and the remote ones that it names. It runs and fetches nothing. */
export async function listModules(path: string): Promise<{ modules: Modules; remote: string[] }> {
  const entry = pathToFileURL(path).href;
  const urls = new Set([entry]);
  if (statOf(path)?.isFile) {
    const options = { stdin: "null", signal: AbortSignal.timeout(LISTING_MS) } as const;
    const { success, stdout, stderr } = await deno(
      ["info", "--json", "--no-config", "--no-remote", "--no-npm", entry],
      options,
    )
      .output();
    if (!success) {
      throw new UserError(`The imports of ${path} cannot be listed (${decode(stderr).trim() || "timed out"}).`);
    }
    const graph: Graph = JSON.parse(decode(stdout));
    const imports = new Map(graph.modules.map(({ specifier, dependencies }) => [specifier, dependencies]));
    for (const url of urls) {
      if (graph.redirects[url]) urls.add(graph.redirects[url]);
      for (const { code } of imports.get(url) ?? []) if (code?.specifier) urls.add(code.specifier);
    }
  }
  const paths = [...urls].filter((url) => url.startsWith("file:")).map((url) => fileURLToPath(url));
  return {
    modules: Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await digestOfFile(path)]))),
    remote: [...urls].filter((url) => !/^(?:file|node|data):/.test(url)),
  };
}

export interface Place {
  root: string;
  modules: Modules;
  /** A dream's, which the plugin may read too. */
  worktree?: string;
}

/** The permissions go in a file, since Deno's flags would split a path at a comma. Dispose of it once Deno has started. */
export async function pluginCommand(
  setting: PluginSetting,
  place: Place,
): Promise<{ command: Deno.Command } & Disposable> {
  const { import: imports = false } = setting.permissions;
  const megabytes = setting.maxMemoryMb ?? DEFAULT_MEMORY_MB;
  const hosts = Array.isArray(imports) ? imports.filter((host) => host !== "npm") : imports;
  const permissions = { ...await permissionsOf(setting, place), import: orNothing(hosts) };
  const config = `${userFolder("state")}/plugins/${crypto.randomUUID()}.json`;
  writeAtomically(config, JSON.stringify({ permissions: { plugin: permissions } }));
  const command = deno([
    "run",
    `--config=${config}`,
    "--permission-set=plugin",
    "--no-prompt",
    `--v8-flags=--max-old-space-size=${megabytes}`,
    ...permissions.import ? [] : ["--no-remote"],
    ...imports === true || (imports && imports.includes("npm")) ? [] : ["--no-npm"],
    ownFile("./child/main.ts"),
    JSON.stringify({ parent: Deno.pid, bytes: megabytes * 2 ** 20, lastWords: OUT_OF_MEMORY }),
  ], { stdin: "piped" });
  return { command, [Symbol.dispose]: () => Deno.removeSync(config) };
}

async function permissionsOf({ permissions }: PluginSetting, { root, modules, worktree }: Place): Promise<object> {
  const { read, write, net, env, run, sys } = permissions;
  const tops = [root, ...worktree ? [worktree] : []].map((folder) => findGit(folder)?.top ?? folder);
  const deny = orNothing((await Promise.all(tops.map(waysOut))).flat());
  const paths = (list: string[]) => list.map((path) => settingPath(root, path));
  // Only code may be imported from outside the plugin's folder, or an import could read any data file.
  const home = `${parentOf(Object.keys(modules)[0])}/`;
  const code = Object.keys(modules).filter((path) => path.startsWith(home) || /\.[cm]?[jt]sx?$/.test(path));
  return {
    read: read === true || { allow: [...tops, ...code, ownFile("./child/watchdog.ts"), ...paths(read || [])], deny },
    write: write === true || { allow: orNothing(paths(write || [])), deny },
    net: orNothing(net),
    env: orNothing(env),
    run: orNothing(run),
    sys: orNothing(sys),
  };
}

/** Deno's flags take an empty list for everything, so none is ever given. */
function orNothing(grant: boolean | string[] = false): true | string[] | undefined {
  return grant === true || (grant && grant.length > 0) ? grant : undefined;
}

/**
 * Deno checks a path as it is spelt, so a symlink would lead past its permissions. One to a folder inside is closed as
 * well, since it gives every other link a second spelling.
 */
async function waysOut(top: string): Promise<string[]> {
  const links = findGit(top) ? (await trackedSymlinks(top)).map((link) => `${top}/${link}`) : symlinksBelow(top);
  return links.filter((link) => !statOf(link)?.isFile || !realPathOf(link).startsWith(`${top}/`));
}

function symlinksBelow(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isSymlink, isDirectory }) =>
    isSymlink ? [`${folder}/${name}`] : isDirectory ? symlinksBelow(`${folder}/${name}`) : []
  );
}
