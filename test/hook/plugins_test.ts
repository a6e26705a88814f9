import assert from "node:assert/strict";
import { join } from "node:path";
import { userConfig } from "../plugin/support.ts";
import { until } from "../support/programs.ts";
import { editEvent, FIRE, KILN, kiln } from "./support.ts";

function withPlugin(source, files = {}) {
  const repo = kiln(undefined, files);
  const plugins = [{ path: join(repo.base, "house.ts"), timeoutMs: 60_000 }];
  repo.write({ "../house.ts": source, ...userConfig({ plugins }) });
  return repo;
}

/** One session's edits, one after another. A busy machine can miss a deadline, so it is tried until `isWhole` says so. */
function session(repo, edits, isWhole = ({ stderr }) => !/ran out of time/.test(stderr)) {
  return until("a session that kept its deadlines", async () => {
    const session_id = crypto.randomUUID();
    const runs = [];
    for (const edit of edits) {
      runs.push(await repo.run(["hook", "claude"], { stdin: JSON.stringify(editEvent(repo, edit, { session_id })) }));
    }
    assert.deepEqual(runs.map(({ code }) => code), edits.map(() => 0));
    return runs.every(isWhole) && runs;
  });
}

Deno.test("a plugin's warning holds an edit once in each file, also where there are no notes", async () => {
  using repo = withPlugin(`export default { name: "house", beforeEdit: () => [{ message: "It is generated." }] }`, {
    "a.py": KILN,
  });
  const other = { ...FIRE, file_path: "a.py" };
  const [first, retry, next] = await session(repo, [other, other, FIRE]);
  assert.match(first.stdout, /"deny".*a\.py .*It is generated\..*from a plugin/);
  assert.equal(retry.stdout, "");
  assert.match(next.stdout, /"deny".*kiln\.py .*It is generated\./);
  assert.doesNotMatch(next.stdout, /restarts the ramp/, "the plugin left the note out");
});

Deno.test("what a plugin adds to a note's warning reaches the agent", async () => {
  using repo = withPlugin(`export default {
    name: "house",
    beforeEdit: (all) => all.map((each) => ({ ...each, message: each.message + " Ask the owner." })),
  }`);
  const [{ stdout }] = await session(repo, [FIRE]);
  assert.match(stdout, /"deny".*restarts the ramp.*Ask the owner\..*in a plugin's words; verified/);
});

for (
  const [when, source, said] of [
    ["throws", `export default { name: "house", beforeEdit() { throw new Error("Oops.") } }`, /beforeEdit: Oops\./],
    ["hangs in a call", `export default { name: "house", beforeEdit() { for (;;); } }`, /house.*ran out of time/],
    ["hangs as it loads", "for (;;);", /cannot be loaded: it ran out of time/],
  ]
) {
  Deno.test(`a plugin that ${when} is reported, and the notes still come before the deadline`, async () => {
    using repo = withPlugin(source);
    const [{ stdout }] = await session(repo, [FIRE], ({ stderr }) => said.test(stderr) && !/no notes/.test(stderr));
    assert.match(stdout, /"deny".*restarts the ramp/);
  });
}
