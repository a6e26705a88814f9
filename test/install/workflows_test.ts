import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { exampleRepo, packInto, succeed } from "../support/package.ts";
import { testWith } from "../support/programs.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

const workflow = (name) => join(CHECKOUT, "examples/workflows", `shadow-${name}.yml`);

/** A bare remote of a repository, and a runner's clone of it. `gh` and `sudo` there only write down how they were called. */
async function runnerFor(repo, branch) {
  const runner = new Repo();
  const remote = join(repo.base, "remote.git");
  const bin = join(runner.base, "bin");
  repo.git("clone", "-q", "--bare", ".", remote);
  runner.git("clone", "-q", "--branch", branch, remote, ".");
  Deno.mkdirSync(bin);
  for (const name of ["gh", "sudo"]) {
    Deno.writeTextFileSync(join(bin, name), `#!/bin/sh\necho "${name} $*" >> '${runner.base}/calls'\n`, {
      mode: 0o755,
    });
  }
  const values = {
    "vars.SHADOW_LS_PACKAGE": await packInto(runner.base),
    "github.base_ref": "main",
    "github.token": "dummy",
  };
  Object.assign(runner.env, {
    PATH: `${bin}:${Deno.env.get("PATH")}`,
    npm_config_prefix: runner.base,
    npm_config_prefer_offline: "true",
    GITHUB_STEP_SUMMARY: join(runner.base, "summary"),
    GITHUB_RUN_ID: "7",
    GITHUB_SHA: runner.git("rev-parse", "HEAD"),
  });
  /** Runs a workflow's shell steps as GitHub does, and gives the log. */
  async function runSteps(name) {
    let log = "";
    for (
      const { run, env = {} } of Object.values(parse(Deno.readTextFileSync(workflow(name))).jobs)[0].steps.filter((
        { run },
      ) => run)
    ) {
      const own = Object.entries(env).map((
        [key, value],
      ) => [key, value.replace(/\$\{\{ (\S+) \}\}/, (_, name) => values[name])]);
      log += await succeed("bash", ["-ec", `exec 2>&1\n${run}`], {
        cwd: runner.root,
        env: { ...runner.env, ...Object.fromEntries(own) },
      });
    }
    return log;
  }
  return Object.assign(runner, { remote, runSteps });
}

testWith(["actionlint"], "the workflows pass actionlint", async () => {
  assert.equal(await succeed("actionlint", [workflow("check"), workflow("dream")], {}), "");
});

testWith(["bash"], "the pull-request workflow annotates a change to guarded code", async () => {
  using repo = exampleRepo();
  repo.git("switch", "-qc", "work");
  repo.edit("src/rides.js", "this.#open.delete(rider.id);", "this.#open.clear();");
  repo.commit();
  using runner = await runnerFor(repo, "work");
  assert.match(
    await runner.runSteps("check"),
    /^::warning file=src\/rides.js,line=\d+,.*You are changing Rides.finish/m,
  );
  assert.match(runner.read("../summary"), /\| edit-guard \|/);
});

testWith(
  ["bash"],
  "the nightly workflow opens a pull request with the new notes, and holds security findings back",
  async () => {
    using repo = exampleRepo();
    const answer = (anchor, text, labels) =>
      JSON.stringify({ title: text, verdict: "useful", report: text, discoveries: [{ anchor, text, labels }] });
    repo.write({
      "public.json": answer("src/fares.js::fareFor", "A plain finding.", []),
      "secret.json": answer("src/vouchers.js::redeem", "A working exploit.", ["security"]),
      ".shadow/_config.json": JSON.stringify({
        dream: {
          agent: "command",
          count: 6,
          agentCommand:
            `if grep -q 'security audit' "$SHADOW_DREAM_TASK"; then f=secret; else f=public; fi; cp $f.json "$SHADOW_DREAM_RESULT"`,
        },
      }),
    });
    repo.commit();
    using runner = await runnerFor(repo, "main");
    const log = await runner.runSteps("dream");
    const remote = (...args) => runner.git("--git-dir", runner.remote, ...args);
    assert.match(runner.read("../calls"), /^gh pr create --head shadow\/night-7 /m);
    assert.deepEqual(remote("branch", "--format=%(refname:short)").split("\n"), ["main", "shadow/night-7"]);
    assert(
      remote("diff", "--name-only", "main", "shadow/night-7").split("\n").every((file) => file.startsWith(".shadow/")),
    );
    assert.match(remote("diff", "main", "shadow/night-7"), /A plain finding/);
    assert.match(runner.git("log", "--all", "--not", "main", "-p"), /A working exploit/);
    assert.doesNotMatch(remote("log", "-p", "main..shadow/night-7") + log, /A working exploit/);
  },
);
