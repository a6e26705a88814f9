/** A real Temporal server on loopback, a bare remote, and clones of it with workers in them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertNothingLeft, branches, FILES, processesWith, quoted, resultOf } from "../dream/campaign/support.ts";
import { succeed } from "../support/package.ts";
import { until } from "../support/programs.ts";
import { LAUNCHER, Repo } from "../support/repo.ts";

/** None of the machine's own Temporal settings, which could name another server. */
const INHERITED = Object.fromEntries(
  Object.entries(Deno.env.toObject()).filter(([name]) => !name.startsWith("TEMPORAL_")),
);
const isolated = (folder, env = {}) => (
  { clearEnv: true, env: { ...INHERITED, TEMPORAL_CONFIG_FILE: join(folder, "temporal.toml"), ...env } }
);

export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** A process whose output is collected as it comes. */
export class Program {
  stdout = "";
  stderr = "";
  hasEnded = false;

  constructor(program, args, options) {
    this.child = new Deno.Command(program, { args, stdin: "null", stdout: "piped", stderr: "piped", ...options })
      .spawn();
    const read = async (name) => {
      for await (const text of this.child[name].pipeThrough(new TextDecoderStream())) this[name] += text;
    };
    /** Once all that share its output have gone too. */
    this.ended = Promise.all([this.child.status, read("stdout"), read("stderr")]).then(([{ code }]) => {
      this.hasEnded = true;
      return { code, stdout: this.stdout, stderr: this.stderr };
    });
  }

  says(pattern) {
    return until(() => `${pattern} in: ${this.stderr}`, () => {
      assert(!this.hasEnded || pattern.test(this.stderr), this.stderr);
      return pattern.exec(this.stderr);
    }, 180_000);
  }

  stop(signal = "SIGTERM") {
    try {
      this.child.kill(signal);
    } catch {
      // It has ended already.
    }
    return this.ended;
  }

  /** Its `--json`, beside its exit code. */
  async result() {
    const { code, stdout, stderr } = await this.ended;
    assert(stdout, stderr);
    return { ...JSON.parse(stdout), code, stderr };
  }
}

export class Server {
  folder = Deno.makeTempDirSync({ prefix: "shadow-temporal-" });
  port = freePort();
  address = `127.0.0.1:${this.port}`;

  /** Its data is in a file, and so outlives a restart. */
  async start() {
    const args = [
      "--headless",
      "--ip",
      "127.0.0.1",
      "--port",
      `${this.port}`,
      "--db-filename",
      join(this.folder, "db"),
    ];
    this.program = new Program(
      "temporal",
      ["server", "start-dev", ...args, "--namespace", "other"],
      isolated(this.folder),
    );
    await until(() => `the server: ${this.program.stderr}`, () => this.program.stdout.includes(`:${this.port}`));
    return this;
  }

  ask(...args) {
    return succeed("temporal", [...args, "--address", this.address], isolated(this.folder));
  }

  async events(id, ...flags) {
    return JSON.parse(await this.ask("workflow", "show", "--workflow-id", id, "--output", "json", ...flags)).events;
  }

  /** A workflow's history as text, with its payloads decoded. */
  async history(id, ...flags) {
    const decode = (key, value) => key === "data" && typeof value === "string" ? atob(value) : value;
    return JSON.stringify(await this.events(id, ...flags), decode);
  }

  async [Symbol.asyncDispose]() {
    await this.program?.stop("SIGKILL");
    Deno.removeSync(this.folder, { recursive: true });
  }
}

/** The user's checkout is `home`. Each worker has a clone of its own, under another name. */
export class Cluster {
  clones = [];
  programs = [];

  constructor(server, { files = {}, launcher = LAUNCHER } = {}) {
    Object.assign(this, { server, launcher, home: Repo.create({ ...FILES, ...files }) });
    this.remote = join(this.home.base, "remote.git");
    this.home.git("init", "-q", "--bare", "-b", "main", this.remote);
    this.home.git("remote", "add", "origin", this.remote);
    this.home.git("push", "-q", "origin", "main");
    this.home.env.DREAM_NAMESPACE = "team";
    // The state folder holds the workflow's bundle, which is slow to make.
    this.home.env.XDG_STATE_HOME = join(server.folder, "state");
  }

  clone(...flags) {
    const clone = new Repo();
    clone.git("clone", "-q", ...flags, `file://${this.remote}`, ".");
    for (const name of ["XDG_STATE_HOME", "XDG_DATA_HOME"]) clone.env[name] = this.home.env[name] ?? "";
    this.clones.push(clone);
    return clone;
  }

  start(repo, args, env = {}) {
    const program = new Program(this.launcher, args, {
      cwd: repo.root,
      ...isolated(this.server.folder, { ...repo.env, ...env }),
    });
    this.programs.push(program);
    return program;
  }

  /** With no `command`, the flags say who dreams. */
  async worker(command, { clone = this.clone(), flags = [], env = {}, address = this.server.address } = {}) {
    const agent = command ? ["--agent", "command", "--agent-command", command] : [];
    const program = this.start(
      clone,
      [
        "dream",
        "worker",
        "--temporal",
        address,
        ...flags.includes("--parallel") ? [] : ["--parallel", "1"],
        ...agent,
        ...flags,
      ],
      env,
    );
    const [, name] = await program.says(/Worker (\S+) is ready/);
    return Object.assign(program, { clone, name });
  }

  dream(flags = [], env = {}) {
    return this.start(this.home, ["dream", "--temporal", this.server.address, "--json", ...flags], env);
  }

  status() {
    return this.start(this.home, ["dream", "status", "--json"]).result();
  }

  pushed() {
    return this.home.git("-C", this.remote, "for-each-ref", "--format=%(refname:short)", "refs/heads/dream").split("\n")
      .filter(Boolean);
  }

  /** Each dream has one branch on the remote, one row in the index and one note. */
  assertLandedOnce(dreams) {
    assert.deepEqual(this.pushed(), dreams.map(({ branch }) => branch).sort());
    const rows = this.home.read(".shadow/_dreams/_index.md").split("\n");
    const notes = this.home.read(".shadow/oven/kiln.js.md");
    for (const { id, outcome, landing } of dreams) {
      assert.deepEqual([outcome, landing], ["finished", { merged: true, pushed: true }]);
      assert.equal(rows.filter((row) => row.startsWith(`| ${id} `)).length, 1);
      assert.equal(notes.split(`Found by ${id} `).length, 2, notes);
    }
  }

  assertClean() {
    for (const repo of [this.home, ...this.clones]) {
      assertNothingLeft(repo);
      assert.deepEqual(branches(repo), []);
      assert.deepEqual(processesWith(repo.env.DREAM_WORKTREE_BASE), []);
    }
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.programs.map((program) => program.stop("SIGKILL")));
    for (const repo of [this.home, ...this.clones]) repo[Symbol.dispose]();
  }
}

/** An agent whose one note names its dream and its process, so that a dream which landed twice would show. */
export function agent({ before = "true", claim = {} } = {}) {
  const result = resultOf([{ anchor: "oven/kiln.js::fire", text: "Found by DREAM in RUN.", ...claim }]);
  // Such notes are often alike enough that the agent is run again, to ask whether it repeats one. It works only once.
  return `id=$(git branch --show-current | cut -d/ -f3)
    [ -e "$SHADOW_DREAM_RESULT.worked" ] || { ${before}
    }; touch "$SHADOW_DREAM_RESULT.worked"
    printf %s ${quoted(JSON.stringify(result))} | sed "s/DREAM/$id/; s/RUN/$(date +%s)$$/" > "$SHADOW_DREAM_RESULT"`;
}

/** The process that a worker's or a coordinator's command has started. */
export async function innerProcess(program) {
  const listing = await succeed("ps", ["-axww", "-o", "pid=,ppid="]);
  return listing.trim().split("\n").map((line) => line.trim().split(/\s+/).map(Number)).find(([, parent]) =>
    parent === program.child.pid
  )[0];
}
