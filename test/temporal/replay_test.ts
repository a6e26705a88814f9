/** The histories are `temporal workflow show --output json` of a release's campaigns, with the host's name replaced. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { workerQueue, WORKFLOW_VERSION } from "../../packages/temporal/protocol.ts";
import { succeed } from "../support/package.ts";
import { testWith } from "../support/programs.ts";
import { Repo } from "../support/repo.ts";

const FOLDER = join(import.meta.dirname, "histories");
const eventsOf = (name) => readFileSync(join(FOLDER, name), "utf8").trim().split("\n").map((line) => JSON.parse(line));

function withInput(events, change) {
  const [payload] = events[0].workflowExecutionStartedEventAttributes.input.payloads;
  payload.data = btoa(JSON.stringify(change(JSON.parse(atob(payload.data)))));
  return events;
}

testWith(
  ["temporal"],
  "the workflow replays what each release recorded, and leaves a later version alone",
  async () => {
    using repo = new Repo();
    const names = readdirSync(FOLDER);
    const histories = {
      ...Object.fromEntries(names.map((name) => [name, eventsOf(name)])),
      later: withInput(eventsOf("0.1.0-finished.jsonl"), (input) => ({ ...input, version: WORKFLOW_VERSION + 1 })),
      shorter: withInput(
        eventsOf("0.1.0-finished.jsonl"),
        (input) => ({ ...input, plan: { ...input.plan, tasks: [] } }),
      ),
    };
    repo.write({ "histories.json": JSON.stringify(histories) });
    const args = ["run", "-A", "--no-check", join(import.meta.dirname, "replay.ts"), repo.path("histories.json")];
    const { later, shorter, ...released } = JSON.parse(await succeed(Deno.execPath(), args, { env: repo.env }));
    assert.deepEqual(released, Object.fromEntries(names.map((name) => [name, null])));
    assert.match(later, /needs a later release/);
    assert.match(shorter, /nondeterminism/i, "the replay can fail");
  },
);

Deno.test("workers wait on the queue on which release 0.1.0 starts its campaigns", () => {
  assert.equal(workerQueue("forge.invalid/team/kiln "), "shadow-ls-0.1.0-1f9lhxb0c1uv70");
});
