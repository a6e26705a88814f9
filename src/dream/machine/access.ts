/** Decides what a sandboxed command may see and change. Each sandbox only translates the rules. */
import { basename, dirname, isAbsolute, join } from "node:path";
import { AGENT_PROGRAMS } from "../../agents/mod.ts";
import { entryAt, isWithin, namesIn, realPath } from "./paths.ts";
import { interpreterFolders } from "./python.ts";
import { TOOLCHAIN_VARIABLES } from "./variables.ts";

export type Role = "probe" | "agent" | "setup";

/** A rule covers all below its path, until a deeper one says otherwise. With no rule, a path can only be read. */
export interface Rule {
  path: string;
  /** `private` is an empty folder that lasts for one command. */
  access: "read" | "write" | "private" | "hidden";
}

/** What a worktree needs of the sandbox, whoever runs a command in it. */
export interface WorktreeAccess {
  top: string;
  /** The user's checkout and git directory, to which its links lead. */
  readable: string[];
  secrets: string[];
}

export interface Request {
  role: Role;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  writable: string[];
  readable: string[];
}

const words = (text: string) => text.trim().split(/\s+/);

/** All of a home folder that a probe sees, beside what its variables name. */
const TOOLCHAINS = words(`
  .nvm .volta .fnm .nodenv .bun .deno .pyenv .virtualenvs .conda/envs miniconda3 miniforge3 anaconda3 micromamba .cargo
  .rustup go/pkg go/bin sdk .asdf .tool-versions .config/mise .sdkman .jdks .m2/repository .m2/wrapper .gradle/caches
  .gradle/wrapper .ivy2/cache .dotnet .nuget/packages .rbenv .rvm .gem/ruby .luarocks .swiftly .nix-profile .linuxbrew
  .local/bin .local/lib .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/pnpm
  .local/share/fnm .local/share/mise .local/share/virtualenvs .local/share/gem/ruby .cache/deno .cache/node/corepack
  .cache/pypoetry/virtualenvs .cache/ms-playwright .cache/coursier .yarn/berry/cache Library/Caches/deno Library/Python
  Library/pnpm Library/Caches/pypoetry/virtualenvs
`);
const AGENTS = Object.values(AGENT_PROGRAMS);
export const TEMPORARY_VARIABLES = ["TMPDIR", ...AGENTS.flatMap(({ temporaryVariable }) => temporaryVariable ?? [])];
const AGENT_LOGINS = AGENTS.flatMap(({ logins = [] }) => logins);
const AGENT_STATE = [...AGENT_LOGINS, ...AGENTS.flatMap(({ state = [] }) => state), ".npm"];
const CREDENTIALS = AGENT_LOGINS.concat(words(`
  .ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .git-credentials .config/gh .config/gcloud
  .cargo/credentials .cargo/credentials.toml
`));
const PACKAGE_CACHES = words(`
  .cache .cargo/registry .cargo/git go/pkg .m2/repository .gradle .nuget/packages .bun/install .yarn/berry
  .local/share/pnpm .local/share/uv Library/Caches Library/pnpm
`);

/** Untracked files of the user's checkout that are likely to hold credentials. */
const SECRET =
  /^\.env|\.env$|^\.(?:npmrc|yarnrc\.yml|pypirc|netrc|dev\.vars|direnv|mcp\.json|aws|ssh|terraform)$|secret|credential|^auth\.json$|^id_|\.(?:pem|key|p12|pfx|jks|tfvars|tfstate)$/i;
export const isSecret = (name: string) => SECRET.test(name) || AGENT_LOGINS.includes(name.toLowerCase());

const worktrees = new Map<string, WorktreeAccess>();

/** Makes a worktree known, so that no caller of the sandbox can forget its secrets. */
export function declareWorktree(worktree: WorktreeAccess): void {
  for (const top of worktrees.keys()) if (!entryAt(top)) worktrees.delete(top);
  worktrees.set(worktree.top, worktree);
}

/** The rules for one command, shallowest first. Every path exists and is free of links. */
export function rulesFor(request: Request): Rule[] {
  const { role, cwd, env } = request;
  const rules = new Map<string, Rule["access"]>();
  const set = (access: Rule["access"], paths: (string | undefined)[]) => {
    for (const path of paths) {
      const real = path && isAbsolute(path) && realPath(path);
      if (real && real !== "/") rules.set(real, access);
    }
  };
  const homes = [...new Set([env.HOME, ...role === "probe" ? [Deno.env.get("HOME")] : []])]
    .filter((home): home is string => Boolean(home) && home !== "/");
  const atHome = (names: string[]) => homes.flatMap((home) => names.map((name) => join(home, name)));
  const worktreeAround = (path: string) => [...worktrees.values()].find(({ top }) => isWithin(top, path));
  const involved = [cwd, ...request.writable].flatMap((path) => worktreeAround(path) ?? []);
  const temporary = ["/tmp", "/var/tmp"];

  if (role === "probe") {
    set("read", [...atHome(TOOLCHAINS), ...toolchainsNamedIn(env, homes), "/run/current-system"]);
  } else {
    set("read", homes.flatMap((home) => namesIn(home).map((name) => join(home, name))));
    set("read", temporaryFoldersIn(Object.values(env), () => true));
    set("write", [...atHome(AGENT_STATE), ...AGENTS.map(({ homeVariable = "" }) => env[homeVariable])]);
    set("write", role === "setup" ? [...atHome(PACKAGE_CACHES), env.GOMODCACHE, env.DENO_DIR] : []);
    set("read", atHome(AGENTS.flatMap(({ settings = [] }) => settings)));
  }
  set("read", temporaryFoldersIn(request.args, (path) => role !== "probe" || Boolean(entryAt(path)?.isFile)));
  set("read", [worktreeAround(cwd)?.top ?? cwd, ...request.readable, ...involved.flatMap(({ readable }) => readable)]);
  // /run holds the sockets of the desktop's keyring, of Docker and of the service manager.
  set("private", [...temporary, ...homes, ...role === "probe" ? ["/run"] : []]);
  // A command could have swapped a folder of its worktree for a link, so only the top is ever opened.
  const writable = request.writable.flatMap((path) => worktreeAround(path)?.top ?? realPath(path) ?? []);
  for (const [path, access] of rules) {
    if (access === "read" && writable.some((folder) => isWithin(folder, path))) rules.delete(path);
  }
  set("write", writable);
  set("read", involved.map(({ top }) => join(top, ".git")).filter((path) => entryAt(path)?.isFile));
  if (role === "probe") {
    const cargo = env.CARGO_HOME ? ["credentials", "credentials.toml"].map((name) => join(env.CARGO_HOME, name)) : [];
    const secrets = involved.flatMap(({ secrets }) => secrets);
    set("hidden", [...atHome(CREDENTIALS), ...cargo, ...secrets, Deno.env.get("SSH_AUTH_SOCK"), "/etc/shadow"]);
  }
  return withoutIdle([...rules].map(([path, access]) => ({ path, access })));
}

/** Folders where an agent keeps its state, for the agents that a command names. They must exist to be writable. */
export function stateFoldersFor(args: string[], home: string): string[] {
  const named = args.join(" ").split(/\W+/).filter((word) => Object.hasOwn(AGENT_PROGRAMS, word));
  return AGENT_STATE.filter((path) => named.some((name) => basename(path).replace(/^\./, "") === name))
    .map((path) => join(home, path));
}

function toolchainsNamedIn(env: Record<string, string>, homes: string[]): string[] {
  const list = (name: string) => env[name]?.split(":").filter(isAbsolute) ?? [];
  // A `bin` needs the `lib` beside it; but a tool's own folder at the top of a home may hold its login.
  const prefixes = list("PATH").filter((path) => basename(path) === "bin").map((path) => dirname(path))
    .flatMap((prefix) => homes.includes(dirname(prefix)) ? [join(prefix, "lib"), join(prefix, "pyvenv.cfg")] : prefix);
  // What is in a `node_modules/.bin` leads to the packages beside it.
  const packages = list("PATH").filter((path) => path.endsWith("/node_modules/.bin")).map((path) => dirname(path));
  const goPackages = list("GOPATH").map((path) => join(path, "pkg"));
  const moved = [
    ...list("XDG_CACHE_HOME").flatMap((path) => ["deno", "node/corepack"].map((name) => join(path, name))),
    ...list("XDG_DATA_HOME").flatMap((path) => ["pnpm", "yarn/berry/cache"].map((name) => join(path, name))),
    ...list("YARN_GLOBAL_FOLDER").map((path) => join(path, "cache")),
  ];
  const python = list("VIRTUAL_ENV").flatMap(interpreterFolders);
  return [
    ...list("PATH"),
    ...prefixes,
    ...packages,
    ...goPackages,
    ...moved,
    ...python,
    ...TOOLCHAIN_VARIABLES.flatMap(list),
  ];
}

/** The temporary folder is private, so a script or a program that is named in it must be let in, with its neighbours. */
function temporaryFoldersIn(texts: string[], wanted: (path: string) => boolean): string[] {
  return texts.flatMap((text) => [...text.matchAll(/(?<![\w.-])((?:\/var)?\/tmp\/[^\s/:'";]+)[^\s:'";]*/g)])
    .filter(([path]) => wanted(path)).map(([, folder]) => folder);
}

/** Each rule costs a mount, so those that change nothing are dropped. */
function withoutIdle(rules: Rule[]): Rule[] {
  const kept: Rule[] = [];
  for (const rule of rules.sort((a, b) => a.path.length - b.path.length)) {
    const around = kept.findLast(({ path }) => isWithin(path, rule.path))?.access ?? "read";
    const idle = rule.access === "hidden" ? around === "private" || around === "hidden" : rule.access === around;
    if (!idle || rule.access === "private") kept.push(rule);
  }
  return kept;
}
