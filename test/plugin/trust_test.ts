import assert from "node:assert/strict";
import { listModules } from "../../src/plugin/deno.ts";
import { IsolatedPlugin } from "../../src/plugin/isolated.ts";
import { Repo } from "../support/repo.ts";
import { config, KILN, userConfig } from "./support.ts";

const PLUGIN = {
  "kiln.py": KILN,
  "tools/house.ts": `import type { Plugin } from "shadow-ls/plugin";
    import { mark } from "./lib/mark.ts";
    export default { name: "house", beforeRecord: (note) => ({ ...note, text: note.text + mark }) } satisfies Plugin;`,
  "tools/lib/mark.ts": `export { default as mark } from "./mark.json" with { type: "json" };`,
  "tools/lib/mark.json": `" (house)"`,
};
const SETTINGS = { plugins: [{ path: "tools/house.ts" }], dream: { testCommand: "make\n\x1b[2Kcheck" } };

let count = 0;
const runs = async (repo, options) =>
  (await repo.run(["record", "kiln.py", `Note ${count++}.`], options)).stdout.includes("(house)");

Deno.test("trust shows what would run, asks, and keeps its record outside the repository", async () => {
  using repo = Repo.create({
    ...PLUGIN,
    ...config({ ...SETTINGS, plugins: [{ path: "tools/house.ts", permissions: { net: true } }] }),
  });
  const refused = await repo.run(["trust"]);
  assert.equal(refused.code, 1);
  assert.deepEqual(refused.stdout.split("\n").slice(0, 7), [
    `Plugin "tools/house.ts"`,
    `  module "tools/house.ts" (new)`,
    `  module "tools/lib/mark.ts" (new)`,
    `  module "tools/lib/mark.json" (new)`,
    "  may read this repository",
    "  may connect to ANYTHING (net)",
    String.raw`Setting dream.testCommand: "make\n\u001b[2Kcheck"`,
  ]);
  assert.equal((await repo.run(["trust"], { stdin: "y\n" })).code, 0);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.equal(await runs(repo), true);

  repo.git("clone", "-q", ".", "../copy");
  assert.equal(JSON.parse((await repo.run(["trust", "--json"], { cwd: "../copy" })).stdout).trusted, false);
  assert.deepEqual(await repo.json("trust", "--revoke"), { trusted: false, revoked: true });
  assert.equal(await runs(repo), false);
  assert.equal(await runs(repo, { env: { SHADOW_LS_TRUST: "1" } }), true);
});

Deno.test("a change to a plugin, its modules, its permissions or a command withdraws the trust", async () => {
  const files = { ...PLUGIN, ...config(SETTINGS) };
  using repo = Repo.create(files);
  await repo.json("trust", "--yes");
  for (
    const change of [
      { "tools/house.ts": `${PLUGIN["tools/house.ts"]}\n` },
      config({ ...SETTINGS, plugins: [{ path: "tools/house.ts", permissions: { run: true } }] }),
      config({ ...SETTINGS, dream: { testCommand: "make other" } }),
      { "tools/lib/mark.json": `" (house) again"` },
    ]
  ) {
    repo.write({ ...files, ...change });
    assert.match((await repo.run(["run"])).stderr, /left out until you allow them with `shadow-ls trust`/);
  }
  assert.deepEqual((await repo.json("trust")).plugins[0].modules.map(({ state }) => state), [
    "trusted",
    "trusted",
    "changed",
  ]);
  repo.write({ ...files, ...config({ expireAfterDays: 3, dream: SETTINGS.dream, plugins: SETTINGS.plugins }) });
  assert.equal(await runs(repo), true);
});

Deno.test("the user's own plugin needs no trust, unless its path names a file of the repository", async () => {
  using repo = Repo.create(PLUGIN);
  repo.write(userConfig({ plugins: [{ path: "tools/house.ts" }, { path: "tools/elsewhere.ts" }] }));
  assert.equal(await runs(repo), false);
  assert.deepEqual((await repo.json("trust", "--yes")).plugins.map(({ path }) => path), ["tools/house.ts"]);
  assert.equal(await runs(repo), true);
  repo.write({ "../state": null, ...userConfig({ plugins: [{ path: repo.path("tools/house.ts") }] }) });
  assert.equal(await runs(repo), true);
});

Deno.test("a module that trust could not show is not loaded", async () => {
  using repo = Repo.create({
    "tools/rule.ts": "",
    "tools/house.ts": `export default { name: "house", commands: { go: { run: ({ name }) => import(name) } } }`,
    ...config({ plugins: [{ path: "tools/house.ts" }] }),
  });
  await repo.json("trust", "--yes");
  const { code, stderr } = await repo.run(["run", "go", `{"name": "./rule.ts"}`]);
  assert.equal(code, 2);
  assert.match(stderr, /house\.go failed: .*rule\.ts is not among its modules/);
  assert.match((await repo.run(["run", "go", "name=x"])).stderr, /"name=x" is no JSON object/);
});

Deno.test("a module that changes between the check of trust and the plugin's start is not loaded", async () => {
  using repo = Repo.create(PLUGIN);
  const { modules } = await listModules(repo.path("tools/house.ts"));
  const setting = { path: "tools/house.ts", options: {}, permissions: {} };
  const plugin = new IsolatedPlugin(setting, { root: repo.root, modules, warn: assert.fail });
  repo.write({ "tools/lib/mark.ts": `export const mark = "other";` });
  await assert.rejects(plugin.load(), /mark\.ts has changed since it was trusted/);
});

Deno.test("receipts from another machine are shown, and trusted against their content", async () => {
  const id = "20260101-000000Z-kiln";
  const path = `.shadow/_dreams/${id}/manifest.json`;
  const receipt = {
    ...{
      version: 1,
      anchor: "kiln.py",
      command: "sh probe.sh",
      files: { "probe.sh": "true" },
      on: "base",
      commit: "abc1234",
    },
    ...{ exitCode: 0, output: "", durationMs: 1, tripwire: "reached", sandbox: "none", agent: "command", at: "" },
  };
  const manifest = {
    dream_id: id,
    category: "investigation",
    verdict: "useful",
    discoveries: [{ text: "Hot.", receipt }],
  };
  using repo = Repo.create({ [path]: JSON.stringify(manifest) });
  assert.match((await repo.run(["trust", "--yes"])).stdout, /runs "sh probe.sh"\n {2}adds "probe.sh"/);
  assert.equal((await repo.json("trust")).trusted, true);
  repo.edit(path, `"true"`, `"false"`);
  assert.equal((await repo.json("trust")).trusted, false);
});
