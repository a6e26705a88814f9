import assert from "node:assert/strict";
import { Client } from "../support/lsp.ts";
import { kiln } from "../support/lsp_kiln.ts";

const titlesOf = (actions) => actions.map(({ title }) => title);

Deno.test("the menu has what fits each note's state, and one entry for the rest", async () => {
  using repo = kiln();
  await repo.json("record", "kiln.py::Kiln.fire", "It is loud.");
  await repo.json("record", "kiln.py::Kiln.fire", "Gas may leak.", "--status", "uncertain");
  await using client = await Client.start(repo, { capabilities: { window: { showMessage: {} } } });
  await client.open("kiln.py");
  const menu = await client.actions("kiln.py", "fire");
  assert.deepEqual(titlesOf(menu).slice(0, 5), [
    "Confirm: Gas may leak.",
    "Refute: Gas may leak.",
    "Mark as fixed: A second call restarts the ramp.",
    "Fix with an agent: A second call restarts the ramp.",
    "Record a note on Kiln.fire",
  ]);
  assert.equal(menu.length, 7);
  assert.equal((await client.actions("kiln.py", "fire", { only: ["quickfix"] })).at(-1).title, menu.at(-1).title);
  // A note that asks for nothing lights no bulb.
  assert.deepEqual(await client.actions("kiln.py", "[0, ", { triggerKind: 2 }), []);
  const { command, arguments: [argument] } = menu.at(-1).command;
  assert.equal(await client.run(command, argument), null);
  client.choose = (actions) => actions.find(({ title }) => title === "Refute: It is loud.");
  assert.equal((await client.run(command, argument)).status, "refuted");

  await using helix = await Client.start(repo, { name: "helix" });
  await helix.open("kiln.py");
  const first = await helix.actions("kiln.py", "fire");
  const [rest] = first.at(-1).command.arguments;
  await helix.run(command, rest);
  await helix.message(/Open the code actions again/);
  assert.deepEqual(titlesOf(await helix.actions("kiln.py", "fire")), titlesOf(rest.actions));
  assert.deepEqual(await helix.actions("kiln.py", "fire"), first);
});
