import assert from "node:assert/strict";
import { join } from "node:path";
import { userConfig } from "../plugin/support.ts";
import { editEvent, FIRE, hook, KILN, kiln } from "./support.ts";

function withPlugin(source, files = {}) {
  const repo = kiln(undefined, files);
  const plugins = [{ path: join(repo.base, "house.ts"), timeoutMs: 60_000 }];
  repo.write({ "../house.ts": source, ...userConfig({ plugins }) });
  return repo;
}

Deno.test("a plugin's warning holds an edit once in each file, also where there are no notes", async () => {
  using repo = withPlugin(`export default { name: "house", beforeEdit: () => [{ message: "It is generated." }] }`, {
    "a.py": KILN,
  });
  const other = { ...FIRE, file_path: "a.py" };
  const edit = (input) => hook(repo, editEvent(repo, input));
  assert.match(await edit(other), /"deny".*a\.py .*It is generated\..*from a plugin/);
  assert.equal(await edit(other), "");
  const next = await edit(FIRE);
  assert.match(next, /"deny".*kiln\.py .*It is generated\./);
  assert.doesNotMatch(next, /restarts the ramp/, "the plugin left the note out");
});

Deno.test("what a plugin adds to a note's warning reaches the agent", async () => {
  using repo = withPlugin(`export default {
    name: "house",
    beforeEdit: (all) => all.map((each) => ({ ...each, message: each.message + " Ask the owner." })),
  }`);
  const output = await hook(repo, editEvent(repo));
  assert.match(output, /"deny".*restarts the ramp.*Ask the owner\..*in a plugin's words; verified/);
});

for (
  const [when, source, said, pluginsMs] of [
    ["throws", `export default { name: "house", beforeEdit() { throw new Error("Oops.") } }`, /beforeEdit: Oops\./],
    ["hangs in a call", `export default { name: "house", beforeEdit() { for (;;); } }`, /house.*ran out of time/, 1800],
    ["hangs as it loads", "for (;;);", /cannot be loaded: it ran out of time/, 1800],
  ]
) {
  Deno.test(`a plugin that ${when} is reported, and the notes still come`, async () => {
    using repo = withPlugin(source);
    const output = await hook(repo, editEvent(repo), { pluginsMs });
    assert.match(output, said);
    assert.match(output, /"deny".*restarts the ramp/);
  });
}
