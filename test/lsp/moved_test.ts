import assert from "node:assert/strict";
import { note } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { has, lacks, withCode } from "../support/lsp_kiln.ts";
import { Repo } from "../support/repo.ts";
import { FILE, OVEN, rename, snapshot, SOAK, SOAK_CODE } from "../upkeep/update/support.ts";

const CLAIM = /Zero minutes divide by zero/;

async function oven() {
  const repo = Repo.create(OVEN);
  await note(repo, SOAK, "Zero minutes divide by zero.", { labels: ["bug"] });
  repo.commit();
  return repo;
}

async function shownOn(client, file, name) {
  const isThere = (all) => withCode(all, "bug").some(({ range }) => client.covered(file, range) === name);
  assert.deepEqual(withCode(await client.diagnostics(file, isThere), "orphaned"), []);
}

async function assertGuarded(client, file) {
  const guards = withCode(await client.edit(file, "drift > ", "drift >= "), "edit-guard");
  assert.deepEqual(guards.map(({ message }) => CLAIM.test(message)), [true]);
}

Deno.test("after git mv, a note is shown, guarded and confirmed in its new file", async () => {
  using repo = await oven();
  repo.git("mv", FILE, "oven/furnace.py");
  const before = snapshot(repo);
  await using client = await Client.start(repo);
  await client.open("oven/furnace.py");
  await shownOn(client, "oven/furnace.py", "soak");
  assert.match(await client.hover("oven/furnace.py", "soak"), CLAIM);
  await assertGuarded(client, "oven/furnace.py");
  await client.open("oven/ramp.py");
  const call = "from oven.furnace import soak\n\nsoak(0, None)\n";
  assert.equal(withCode(await client.edit("oven/ramp.py", "", call), "call-guard").length, 1);
  assert.match(await client.hover("oven/ramp.py", "soak(0"), CLAIM);
  assert.deepEqual(snapshot(repo), before);

  const { file, symbol, freshness } = await client.act("oven/furnace.py", "soak", /^Confirm/);
  assert.deepEqual([file, symbol, freshness], ["oven/furnace.py", "soak", "fresh"]);
});

Deno.test("a note follows renames in an unsaved buffer, and back, and its guard stays", async () => {
  using repo = await oven();
  rename(repo, FILE, "furnace.py");
  repo.commit();
  await using client = await Client.start(repo);
  await client.open("furnace.py");
  await shownOn(client, "furnace.py", "soak");
  for (const [from, to] of [["soak", "steep"], ["steep", "soak"], ["soak", "hold"]]) {
    await client.edit("furnace.py", `def ${from}`, `def ${to}`);
    await shownOn(client, "furnace.py", to);
  }
  await assertGuarded(client, "furnace.py");
  const position = client.position("furnace.py", "hold");
  assert.equal((await client.run("shadow.refute", { uri: client.uri("furnace.py"), position })).status, "refuted");
});

Deno.test("a note goes with a function that is cut from one buffer and pasted in another", async () => {
  using repo = await oven();
  await using client = await Client.start(repo);
  await client.open(FILE);
  await client.open("oven/ramp.py");
  assert.equal(withCode(await client.edit(FILE, SOAK_CODE, ""), "orphaned").length, 1);
  await client.hover(FILE, "Kiln");
  await client.edit("oven/ramp.py", "def plan", `${SOAK_CODE}\n\ndef plan`);
  await shownOn(client, "oven/ramp.py", "soak");
  await client.diagnostics(FILE, lacks(CLAIM));
  await assertGuarded(client, "oven/ramp.py");

  await client.close("oven/ramp.py");
  await client.diagnostics(FILE, has(CLAIM));
});
