import assert from "node:assert/strict";
import { campaign, CLAIM, PROBE, project, resultOf, script, UNPROBED } from "./support.ts";

const PLUGIN = `export default {
  name: "house",
  planDreams: (plan, { agent }) => [
    { target: "ui/dial.js::set", category: "refactoring", reason: "House rule for " + agent },
    { target: "ui/gone.js", category: "refactoring", reason: "It is not there." },
    ...plan.filter(({ target }) => target.startsWith("oven/kiln.js")).slice(0, 1),
  ],
  dreamers: {
    potter: {
      description: "Fires the kiln",
      dream: (task) => task.target.file === "ui/dial.js"
        ? { command: ${JSON.stringify(script([UNPROBED]))} }
        : { files: { "probe.js": ${JSON.stringify(PROBE)} }, result: ${JSON.stringify(resultOf([CLAIM]))} },
    },
  },
  afterDream(dream) {
    throw new Error("saw " + dream.outcome + " " + dream.id);
  },
};`;

Deno.test("a plugin amends the plan, dreams, and hears of each dream, once it is trusted", async () => {
  using repo = project({ "house.ts": PLUGIN, ".shadow/_config.json": `{ "plugins": [{ "path": "house.ts" }] }` });
  const refused = await repo.run(["dream", "--agent", "potter"]);
  assert.deepEqual([refused.code, /no agent "potter".*shadow-ls trust/.test(refused.stderr)], [2, true]);

  const trusted = { env: { SHADOW_LS_TRUST: "1" } };
  const { tasks } = await campaign(repo, ["dream", "plan", "--agent", "potter"], trusted);
  assert.equal(tasks[0].reason, "House rule for potter");
  const { dreams, skipped, stderr } = await campaign(repo, [
    "dream",
    "--agent",
    "potter",
    "--count",
    "6",
    "--parallel",
    "1",
  ], trusted);
  assert.deepEqual(dreams.map(({ target, discoveries }) => [target, discoveries[0].status]), [
    ["ui/dial.js::set", "uncertain"],
    ["oven/kiln.js::fire", "verified"],
  ]);
  assert.deepEqual(skipped.map(({ target }) => target), ["ui/gone.js"]);
  assert.ok(stderr.includes(`saw finished ${dreams[0].id}`), stderr);
});
