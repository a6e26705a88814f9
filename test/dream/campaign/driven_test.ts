import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { tryProbe } from "../../../src/dream/campaign/mod.ts";
import { openProject } from "../../../src/notes/project.ts";
import { Shadow } from "../../../src/store/shadow.ts";
import { findProgram } from "../../support/programs.ts";
import { assertNothingLeft, branches, CLAIM, PROBE, project, resultOf, UNPROBED } from "./support.ts";

Deno.test("an agent starts a dream, tries a probe, corrects its result and finishes from within the worktree", async () => {
  using repo = project();
  await repo.json("record", "--pref", "Heat is in tenths.");
  const { id, worktree, task, prompt, outcome } = await repo.json("dream", "start", "--scope", "oven/kiln.js");
  assert.deepEqual([outcome, task.target, task.known.preferences], [
    "running",
    { file: "oven/kiln.js", symbol: "fire" },
    ["Heat is in tenths."],
  ]);
  assert.ok(prompt.includes(`dream finish ${id}`));
  await repo.json("dream", "prune");
  Deno.writeTextFileSync(join(worktree, "probe.js"), PROBE);

  const opened = await openProject(new Shadow(repo.root));
  assert.equal((await tryProbe(opened, id, CLAIM)).holds, true);
  await assert.rejects(tryProbe(opened, id, { ...CLAIM, probe: {} }), /probe\.command is wrong/);
  await opened.close();

  const finish = (result, cwd) => repo.run(["dream", "finish", id, "--result", "-", "--json"], { stdin: result, cwd });
  const refused = await finish(JSON.stringify(resultOf([{ ...UNPROBED, anchor: "probe.js::main" }])));
  assert.deepEqual([refused.code, /discoveries\.0\.anchor: "probe\.js::main" is not in/.test(refused.stderr)], [
    2,
    true,
  ]);
  assert.match((await finish("{")).stderr, /not JSON/);
  const done = await finish(`\uFEFF${JSON.stringify(resultOf([CLAIM]))}`, relative(repo.root, worktree));
  assert.equal(done.code, 0, done.stderr);
  assert.deepEqual(JSON.parse(done.stdout).discoveries.map(({ status }) => status), ["verified"]);

  assert.equal(repo.exists(".shadow/oven/kiln.js.md"), false);
  assert.deepEqual((await repo.json("dream", "status")).waiting, [id]);
  assert.match((await finish("{}")).stderr, /No started dream/);
  await repo.json("reconcile");
  assert.match(repo.read(".shadow/oven/kiln.js.md"), /counts as cold/);
  assertNothingLeft(repo);
});

Deno.test("started dreams take different targets, and cancel drops one by its id", async () => {
  using repo = project();
  const first = await repo.json("dream", "start");
  const second = await repo.json("dream", "start");
  assert.notEqual(first.target, second.target);
  await repo.json("dream", "cancel", first.id);
  assert.deepEqual([existsSync(first.worktree), branches(repo)], [false, [second.branch]]);
  assert.deepEqual((await repo.json("dream", "list")).dreams.map(({ id }) => id), [second.id]);
});

Deno.test({
  name: "with no sandbox, requireSandbox refuses whatever the settings say",
  ignore: Deno.build.os !== "linux",
  async fn() {
    using repo = project();
    const bin = join(repo.base, "bin");
    const from = (path) => JSON.stringify(import.meta.resolve(`../../../${path}`));
    Deno.mkdirSync(bin);
    Deno.symlinkSync(findProgram("git"), join(bin, "git"));
    const code = `import { startDream } from ${from("src/dream/campaign/mod.ts")};
      import { openProject } from ${from("src/notes/project.ts")};
      import { Shadow } from ${from("src/store/shadow.ts")};
      const project = await openProject(new Shadow(Deno.cwd()), { overrides: { dream: { sandbox: "off" } } });
      await startDream(project, { requireSandbox: true }).catch((error) => console.log(error.message));`;
    const config = new URL("../../../deno.json", import.meta.url).pathname;
    const { stdout } = await new Deno.Command(Deno.execPath(), {
      args: ["eval", "--config", config, code],
      cwd: repo.root,
      env: { ...repo.env, PATH: bin },
    }).output();
    assert.match(new TextDecoder().decode(stdout), /no sandbox that works/);
    assert.deepEqual(branches(repo), []);
  },
});
