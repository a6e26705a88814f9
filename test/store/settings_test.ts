import assert from "node:assert/strict";
import { mergeLayers, readLayers } from "../../src/store/settings.ts";
import { checkFile } from "../../src/store/settings_schema.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Repo } from "../support/repo.ts";

/** The settings of a repository, for a user with the settings `user`. */
async function settingsOf(shared, { user = {}, overrides = {}, trusted = false } = {}) {
  using repo = Repo.create({ ".shadow/_config.json": JSON.stringify(shared) });
  const layers = await readLayers(new Shadow(repo.root), { overrides, warn: assert.fail });
  return mergeLayers({ ...layers, user }, trusted);
}

Deno.test("later layers win key by key, and plugins add up", async () => {
  const { severity, hook, plugins } = await settingsOf(
    { severity: { bug: "error", note: "off" }, hook: { maxChars: 300 }, plugins: [{ path: "b.ts" }] },
    {
      user: { severity: { bug: "hint", format: "off" }, hook: { beforeEdit: "off" }, plugins: [{ path: "/a.ts" }] },
      overrides: { severity: { note: "hint" }, plugins: [{ path: "/c.ts" }] },
      trusted: true,
    },
  );
  assert.deepEqual(severity, { bug: "error", format: "off", note: "hint" });
  assert.deepEqual(hook, { beforeEdit: "off", maxChars: 300 });
  assert.deepEqual(plugins.map(({ path }) => path), ["/a.ts", "b.ts", "/c.ts"]);
});

Deno.test("what a repository would run waits for trust, and it never loosens the user's limits", async () => {
  const runs = { agent: "command", agentCommand: "a", testCommand: "t", setupCommand: "s" };
  const shared = {
    dream: { ...runs, sandbox: "off", maxTokens: 900, count: 2 },
    bundled: { secrets: false, documents: false },
  };
  const user = { dream: { maxTokens: 100 } };
  const kept = { sandbox: "auto", maxTokens: 100, count: 2 };
  const before = await settingsOf(shared, { user });
  const after = await settingsOf(shared, { user, trusted: true });
  assert.deepEqual([before.dream, before.bundled], [{ agent: "mutate", ...kept }, { secrets: true, documents: false }]);
  assert.deepEqual([after.dream, after.bundled], [{ ...runs, ...kept }, shared.bundled]);
});

Deno.test("a file may have comments, an unknown key warns, and a wrong value names its key", () => {
  const { layer, warnings } = checkFile(
    `{ // ours\r\n "plugins": [{ "path": "a", "permissions": { "ffi": true } },], }`,
    "f",
  );
  assert.deepEqual(layer.plugins, [{ path: "a", options: {}, permissions: {} }]);
  assert.deepEqual(warnings, [`f: "plugins.0.permissions.ffi" is no setting, and is ignored.`]);
  assert.throws(
    () => checkFile(`{ "plugins": [{ "path": "a", "permissions": { "net": "example.test" } }] }`, "f"),
    /f: "plugins.0.permissions.net" is wrong \(expected true, false or a list of strings\)/,
  );
  assert.throws(() => checkFile(`{\n"a" 1 }`, "f"), /f:2 is not valid JSON/);
});
