import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");
export const LAUNCHER = join(CHECKOUT, "bin/shadow-ls");

/**
 * A throwaway project, with its own git identity and XDG folders: `using repo = Repo.create({ "a.py": "…" })`.
 * The files are committed on `main`, unless `git` is false.
 */
export class Repo {
  static create(files = {}, { git = true } = {}) {
    const repo = new Repo();
    repo.write(files);
    if (git) {
      repo.git("init", "-q", "-b", "main");
      repo.git("config", "user.name", "Test");
      repo.git("config", "user.email", "test@example.invalid");
      repo.commit("Start");
    }
    return repo;
  }

  /** Holds the project and all that a test writes beside it. */
  base = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "shadow-test-" }));
  root = join(this.base, "project");
  env = {
    XDG_CONFIG_HOME: join(this.base, "config"),
    XDG_STATE_HOME: join(this.base, "state"),
    DREAM_WORKTREE_BASE: join(this.base, "dreams"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    SHADOW_LS_TRUST: "",
    NO_COLOR: "1",
  };

  constructor() {
    mkdirSync(this.root);
  }

  path(file) {
    return join(this.root, file);
  }

  /** Writes each file; `null` removes one. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      if (content === null) Deno.removeSync(this.path(file), { recursive: true });
      else {Deno.writeFileSync(
          this.path(file),
          typeof content === "string" ? new TextEncoder().encode(content) : content,
        );}
    }
  }

  read(file) {
    return Deno.readTextFileSync(this.path(file));
  }

  exists(file) {
    try {
      return Boolean(Deno.lstatSync(this.path(file)));
    } catch {
      return false;
    }
  }

  edit(file, from, to) {
    const text = this.read(file);
    if (!text.includes(from)) throw new Error(`${file} does not hold ${JSON.stringify(from)}`);
    this.write({ [file]: text.replaceAll(from, () => to) });
  }

  git(...args) {
    const { code, stdout, stderr } = new Deno.Command("git", { args, cwd: this.root, env: this.env }).outputSync();
    if (code !== 0) throw new Error(`git ${args.join(" ")}: ${decode(stderr)}${decode(stdout)}`);
    return decode(stdout).trimEnd();
  }

  commit(message = "Change") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  /** Set it where a test is about processes: their races, or what one leaves for the next. */
  alwaysSpawns = false;

  /** Runs a command line, in this process if it can be. Options: `cwd` (relative to the root), `env`, `stdin`. */
  async run(args, options = {}) {
    if (this.alwaysSpawns || options.env || options.stdin !== undefined) return await this.spawn(args, options);
    const { canRunInProcess, runInProcess } = await import("./in_process.ts");
    if (!canRunInProcess(args)) return await this.spawn(args, options);
    return await runInProcess(args, join(this.root, options.cwd ?? "."), this.env);
  }

  /** Starts the real program. */
  async spawn(args, { cwd = ".", env = {}, stdin = undefined } = {}) {
    const child = new Deno.Command(LAUNCHER, {
      args,
      cwd: join(this.root, cwd),
      env: { ...this.env, ...env },
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    const feeding = stdin !== undefined && new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), feeding]);
    return { code, stdout: decode(stdout), stderr: decode(stderr) };
  }

  /** Runs a command that must succeed, and gives its `--json`. */
  async json(...args) {
    const { code, stdout, stderr } = await this.run([...args, "--json"]);
    if (code !== 0) throw new Error(`shadow-ls ${args.join(" ")} exited ${code}: ${stderr}${stdout}`);
    return JSON.parse(stdout);
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.base, { recursive: true });
  }
}

function decode(bytes) {
  return new TextDecoder().decode(bytes);
}
