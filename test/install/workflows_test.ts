import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { agentCommand, HONEST, project } from "../dream/fix/support.ts";
import { exampleRepo, publishedRepo, succeed } from "../support/package.ts";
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
  const action = await publishedRepo();
  Deno.renameSync(action.root, join(runner.base, "action"));
  action[Symbol.dispose]();
  Object.assign(runner.env, {
    npm_config_prefer_offline: "true",
    GITHUB_ACTION_PATH: join(runner.base, "action"),
    GITHUB_PATH: join(runner.base, "path"),
    GITHUB_STEP_SUMMARY: join(runner.base, "summary"),
    GITHUB_RUN_ID: "7",
    RUNNER_TEMP: runner.base,
    GITHUB_SHA: runner.git("rev-parse", "HEAD"),
  });
  runner.write({ "../path": "" });
  /** Runs our action's steps as GitHub does, with the inputs that a workflow gives it, and gives the log. */
  async function runSteps(name, more = {}) {
    const { steps } = Object.values(parse(Deno.readTextFileSync(workflow(name))).jobs)[0];
    const given = { ...steps.find(({ uses }) => uses.includes("/shadow-ls@")).with, ...more };
    const { inputs, runs } = parse(runner.read("../action/action.yml"));
    const valueOf = (name) =>
      ({ "github.base_ref": "main", "github.token": "dummy" })[name] ??
        expand(given[name.slice("inputs.".length)] ?? inputs[name.slice("inputs.".length)].default);
    const expand = (text) => text.replace(/\$\{\{ (\S+) \}\}/, (_, name) => valueOf(name));
    let log = "";
    for (const { run, env = {}, if: condition } of runs.steps) {
      const terms = [...condition?.matchAll(/(\S+) ([=!])= '(\w*)'/g) ?? []];
      if (terms.some(([, name, sign, value]) => (valueOf(name) === value) !== (sign === "="))) continue;
      const PATH = [...runner.read("../path").split("\n").filter(Boolean), bin, Deno.env.get("PATH")].join(":");
      const own = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, expand(value)]));
      log += await succeed("bash", ["-eo", "pipefail", "-c", `exec 2>&1\n${run}`], {
        cwd: runner.root,
        env: { ...runner.env, ...own, PATH },
      });
    }
    return log;
  }
  return Object.assign(runner, { remote, runSteps });
}

testWith(["actionlint"], "the workflows pass actionlint", async () => {
  assert.equal(await succeed("actionlint", ["check", "changes", "dream", "issues"].map(workflow), {}), "");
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

testWith(["bash"], "a dream about a pull request annotates the changed line, and commits nothing", async () => {
  using repo = exampleRepo();
  repo.git("switch", "-qc", "work");
  repo.edit("src/station.js", ">= LEAST_CHARGE;", ">= LEAST_CHARGE + 1;");
  repo.commit();
  using runner = await runnerFor(repo, "work");
  const refs = () => [runner.git("rev-parse", "HEAD"), runner.git("ls-remote", "origin")];
  const before = refs();
  const annotations = (await runner.runSteps("changes")).match(/^::.*/gm);
  assert.equal(annotations.length, 1);
  assert.match(annotations[0], /file=src\/station.js,line=32,.*Nothing checks the boundary/);
  assert.deepEqual(refs(), before);
  assert.doesNotMatch(runner.read("../calls"), /^gh /m);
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

testWith(["bash"], "the nightly workflow opens a pull request for each fix, security fixes aside", async () => {
  using repo = project();
  const { id } = await repo.json("record", "kiln.mjs::cool", "It cools below zero.", "--label", "bug");
  await repo.json("record", "kiln.mjs::cool", "A working exploit.", "--label", "bug,security");
  const dream = { agent: "command", count: 1, agentCommand: agentCommand(HONEST) };
  repo.write({ ".shadow/_config.json": JSON.stringify({ dream }) });
  repo.commit();
  using runner = await runnerFor(repo, "main");
  const log = await runner.runSteps("dream", { fix: "bug" });
  const fixesIn = (...where) => runner.git(...where, "branch", "--list", "--format=%(refname:short)", "shadow-fix/*");
  assert.equal(fixesIn().split("\n").length, 2);
  assert.equal(fixesIn("--git-dir", runner.remote), `shadow-fix/${id}`);
  assert.match(runner.read("../calls"), new RegExp(`^gh pr create --head shadow-fix/${id} --title Stop cooling`, "m"));
  assert.doesNotMatch(runner.read("../calls") + log, /A working exploit/);
});

testWith(["pre-commit"], "pre-commit installs the hook, shows a guarded note, and fails as it is told to", async () => {
  using repo = exampleRepo();
  using published = await publishedRepo();
  const configure = (args) =>
    repo.write({
      ".pre-commit-config.yaml": JSON.stringify({
        repos: [{
          repo: published.root,
          rev: published.git("rev-parse", "HEAD"),
          hooks: [{ id: "shadow-check", args }],
        }],
      }),
    });
  const env = { ...repo.env, PRE_COMMIT_HOME: join(repo.base, "pre-commit"), npm_config_prefer_offline: "true" };
  const commit = () => succeed("sh", ["-c", "git add -A && git commit -m Change 2>&1"], { cwd: repo.root, env });
  await succeed("pre-commit", ["install"], { cwd: repo.root, env });
  repo.edit("src/rides.js", "this.#open.delete(rider.id);", "this.#open.clear();");
  configure(["--fail-on", "edit-guard"]);
  await assert.rejects(commit(), /The check fails on 2 findings/);
  configure([]);
  assert.match(await commit(), /You are changing Rides.finish/);
});
