import assert from "node:assert/strict";
import { reconcile } from "../../../src/dream/reconcile/mod.ts";
import { frogDream, kilnRepo, shadowFiles, withProject } from "../../support/dreams.ts";
import { CHECKOUT } from "../../support/repo.ts";

function addDreams(repo, count) {
  for (let at = 0; at < count; at++) {
    frogDream(repo, `d${at}`, { discoveries: [{ anchor: "kiln.mjs::cool", text: `Fact ${at}.` }] });
  }
}

/** Times differ from run to run. */
const timeless = (repo) => JSON.stringify(shadowFiles(repo)).replace(/\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?/g, "");

Deno.test("Reconciles that run at once lose nothing and double nothing", async () => {
  using repo = kilnRepo();
  addDreams(repo, 5);
  const results = await Promise.all([1, 2, 3].map(() => repo.json("reconcile", "--commit")));
  assert.equal(results.flatMap(({ dreams }) => dreams).length, 5);
  assert.equal(repo.read(".shadow/kiln.mjs.md").match(/Fact/g).length, 5);
  assert.equal(repo.read(".shadow/_dreams/_index.md").match(/^\| 2031/gm).length, 5);
  assert.deepEqual([repo.git("rev-list", "--count", "HEAD"), repo.git("status", "--porcelain")], ["2", ""]);
});

/** Reconciles, and takes a real SIGKILL just before its nth rename into the shadow, or of the plan. */
const DYING = `
  const [root, last] = Deno.args, rename = Deno.renameSync;
  let count = 0;
  Deno.renameSync = (from, to) => {
    if (/\\.shadow\\/|plan\\.json$/.test(to) && ++count === Number(last)) Deno.kill(Deno.pid, "SIGKILL");
    rename(from, to);
  };
  const { runCli } = await import(${JSON.stringify(`${CHECKOUT}/src/cli/main.ts`)});
  await runCli(["-C", root, "reconcile"]);
`;

Deno.test("A reconcile that is killed at any step, and run again, ends as one that was not", async () => {
  using repo = kilnRepo();
  addDreams(repo, 1);
  const script = `${repo.base}/dying.mjs`;
  const finish = () => withProject(repo, reconcile);
  Deno.writeTextFileSync(script, DYING);
  await finish();
  const whole = timeless(repo);
  const steps = Object.keys(shadowFiles(repo)).length + 1;
  for (let step = 1; step <= steps; step++) {
    repo.write({ ".shadow": null });
    const args = ["run", "-A", "--config", `${CHECKOUT}/deno.json`, script, repo.root, `${step}`];
    const { signal } = await new Deno.Command(Deno.execPath(), { args, env: repo.env }).output();
    assert.equal(signal, "SIGKILL", `step ${step}`);
    await finish();
    assert.equal(timeless(repo), whole, `step ${step}`);
  }
});
