import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mergeLayers, readLayers } from "../../src/store/settings.ts";
import { checkFile, checkLayer } from "../../src/store/settings_schema.ts";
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
  assert.match(
    checkFile(`{ "plugins": [{ "path": "a", "permissions": { "net": "example.test" } }] }`, "f").errors[0],
    /f: "plugins.0.permissions.net" is wrong \(expected true, false or a list of strings\)/,
  );
  assert.throws(() => checkFile(`{\n"a" 1 }`, "f"), /f:2 is not valid JSON/);
});

Deno.test("a wrong setting drops only itself, and stops a command", async () => {
  const overrides = {
    severity: { bug: "loud", note: "off" },
    history: "no",
    dream: { count: 0, time: "1m" },
    plugins: [{ path: "/a.ts", timeoutMs: 0, permissions: { net: 1 } }, { path: "/b.ts" }],
    links: ["-x", "../lib"],
  };
  const { layer, errors } = checkLayer(overrides, "Settings");
  assert.deepEqual(layer, {
    severity: { note: "off" },
    dream: { time: "1m" },
    plugins: [{ path: "/b.ts", options: {}, permissions: {} }],
    links: ["../lib"],
  });
  assert.equal(errors.length, 6);
  await assert.rejects(settingsOf({}, { overrides }), /"severity\.bug" is wrong/);

  const key = fc.constantFrom("severity", "dream", "plugins", "links", "hook", "path", "count", "permissions", "x");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value")),
      fc.dictionary(key, tie("value")),
    ),
  }));
  const keepsTheRest = (part) => checkLayer({ ...part, history: false }, "f").layer.history === false;
  await fc.assert(fc.property(fc.dictionary(key, value), keepsTheRest), { seed: 1, numRuns: 200 });
});
