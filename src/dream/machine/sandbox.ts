import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { childEnvironment } from "../../environment.ts";
import { messageOf, UserError } from "../../errors.ts";
import { type Request, type Role, rulesFor, stateFoldersFor, TEMPORARY_VARIABLES } from "./access.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { removeAll, temporaryFolder } from "./folders.ts";
import { mostMemory } from "./memory.ts";
import {
  argumentsOf,
  type Command,
  finish,
  type Finished,
  type Running,
  type RunOptions,
  start,
  type StartOptions,
} from "./process.ts";
import { seatbelt } from "./seatbelt.ts";
import { scrubbedEnvironment } from "./variables.ts";

export type SandboxMode = "auto" | "required" | "off";

export interface Confinement {
  /** `probe` is for tests and probes: no network, no credentials. The others have the network and the user's variables. */
  role: Role;
  /** A folder of a worktree opens the whole worktree. */
  writable: string[];
  /** Paths in a home or temporary folder that the command must be able to read. */
  readable?: string[];
  /** Added to the role's own variables. */
  env?: Record<string, string>;
}

export type SandboxStartOptions = Omit<StartOptions, "env" | "contained"> & Confinement;
export type SandboxRunOptions = Omit<RunOptions, "env" | "contained"> & Confinement;

export interface Sandbox {
  /** `bubblewrap`, `seatbelt` or `none`. */
  name: string;
  start(command: Command, options: SandboxStartOptions): Running;
  run(command: Command, options: SandboxRunOptions): Promise<Finished>;
}

/** The machine's sandbox, if a trial command shows that it works. */
export async function openSandbox(mode: SandboxMode, warn: (message: string) => void): Promise<Sandbox> {
  if (mode === "off") return sandboxNamed("none");
  const sandbox = sandboxNamed(Deno.build.os === "darwin" ? "seatbelt" : "bubblewrap");
  const failure = await sandbox.run("exit 0", { role: "probe", cwd: "/", writable: [], timeoutMs: 60_000 }).then(
    ({ exitCode, output }) => exitCode === 0 ? null : output.trim().split("\n")[0] || "its trial failed",
    (error) => messageOf(error).replace(/ in \/;.*/, ""),
  );
  if (failure === null) return sandbox;
  const cause = `This machine has no sandbox that works (${failure})`;
  const cure = "on Linux, install bubblewrap and allow user namespaces";
  if (mode === "required") throw new UserError(`${cause}, and "sandbox" is "required"; ${cure}.`);
  warn(`${cause}, so tests, probes and agents run with your own rights; ${cure}.`);
  return sandboxNamed("none");
}

function sandboxNamed(name: "bubblewrap" | "seatbelt" | "none"): Sandbox {
  const begin = (command: Command, options: SandboxStartOptions): Running => {
    const { role, cwd, signal, stdin, readable = [] } = options;
    const args = argumentsOf(command);
    const env = (role === "probe" ? scrubbedEnvironment : childEnvironment)(options.env ?? {});
    if (name === "none") return start(args, { cwd, env, signal, stdin });

    const caches = temporaryFolder("caches");
    Object.assign(env, { GOCACHE: join(caches, "go") }, role === "probe" && { CARGO_NET_OFFLINE: "true" }, options.env);
    if (role === "agent" && env.HOME) stateFoldersFor(args, env.HOME).forEach(makeIfPossible);
    const request: Request = { role, args, cwd, env, readable, writable: [...options.writable, caches] };
    if (name === "bubblewrap") {
      env.TMPDIR = options.env?.TMPDIR ?? "/tmp";
      return start(bubblewrap(request, rulesFor(request), blankFile()), {
        cwd: "/",
        env,
        signal,
        stdin,
        contained: true,
      });
    }
    // A socket's path has at most 104 bytes, and the user's own temporary folder takes half of them.
    const temporary = Deno.makeTempDirSync({ dir: Deno.realPathSync("/tmp"), prefix: "shadow-" });
    for (const name of TEMPORARY_VARIABLES) env[name] = temporary;
    const running = start(seatbelt(request, rulesFor(request)), { cwd, env, signal, stdin });
    return { ...running, exited: running.exited.finally(() => removeAll(temporary)) };
  };
  return {
    name,
    start: begin,
    run: (command, options) =>
      finish(() => begin(command, { ...options, stdin: options.stdin ?? "" }), {
        ...options,
        memoryBytes: options.role === "probe" ? Math.min(mostMemory(), options.memoryBytes ?? Infinity) : undefined,
      }),
  };
}

function blankFile(): string {
  const path = join(temporaryFolder("."), "blank");
  Deno.writeTextFileSync(path, "");
  return path;
}

function makeIfPossible(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch {
    // If the agent needs the folder, it reports the failure itself.
  }
}
