import assert from "node:assert/strict";
import { DREAM_CATEGORIES } from "../../../src/format/vocabulary.ts";
import { Repo } from "../../support/repo.ts";
import { byCommand, campaign, project, script } from "../campaign/support.ts";

const CODE = "def one(x):\n    return x + 1\n\ndef two(x):\n    return x + 2\n";

Deno.test("dream plan gives twelve tasks over six categories, from committed code that is no test, and writes nothing", async () => {
  const modules = Array.from({ length: 14 }, (_, index) => [`shop/m${index}.py`, `import shop.é_core\n${CODE}`]);
  const others = ["shop/é_core.py", "tests/helper.py", "shop/test_m.py", "vendor/lib.py"].map((name) => [name, CODE]);
  using repo = Repo.create({ ...Object.fromEntries([...modules, ...others]), "shop/values.py": "A = 1\n" });
  for (const number of [3, 4]) {
    repo.edit("shop/m9.py", `x + ${number - 1}`, `x + ${number}`);
    repo.commit();
  }
  repo.write({ "shop/new.py": CODE });
  Deno.utimeSync(repo.path("shop/m1.py"), 1, 1);
  const index = Deno.readFileSync(repo.path(".git/index"));

  const { tasks } = await repo.json("dream", "plan");
  const files = tasks.map(({ target }) => target.file);
  assert.deepEqual(files.slice(0, 2), ["shop/é_core.py", "shop/m9.py"]);
  assert.match(tasks[1].reason, /2 recent commits/);
  assert.equal(new Set(files).size, 12);
  assert.deepEqual(files.filter((file) => /test|vendor|values|new/.test(file)), []);
  assert.deepEqual(tasks.map(({ category }) => category).sort(), [...DREAM_CATEGORIES, ...DREAM_CATEGORIES].sort());
  assert.deepEqual([Deno.readFileSync(repo.path(".git/index")), repo.exists(".shadow")], [index, false]);
});

Deno.test("a dead end is not planned again until its file changes", async () => {
  using repo = project();
  const aim = ["--scope", "ui/dial.js::set", "--category", "bug-hunting"];
  await campaign(repo, byCommand(script([], { verdict: "dead_end" }), ...aim));
  const { tasks, skipped } = await repo.json("dream", "plan", ...aim);
  assert.deepEqual([tasks, skipped.map(({ target }) => target)], [[], ["ui/dial.js::set"]]);
  repo.edit("ui/dial.js", "round", "floor");
  repo.commit();
  assert.equal((await repo.json("dream", "plan", ...aim)).tasks.length, 1);
});
