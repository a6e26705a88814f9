import assert from "node:assert/strict";
import { join } from "node:path";
import { Reading } from "../../src/dream/learn/reading.ts";
import { connect } from "../mcp/client.ts";
import { testWith } from "../support/programs.ts";
import { assertNothingLeft, CLAIM, PROBE, project, script } from "./campaign/support.ts";

const TOKEN = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"}`;
const PROSE =
  `# Kiln\r\n\r\nA heat of **ten** is still\r\ncold. The dial rounds for the old display.\r\n\r\nUse ${TOKEN} to log in.\r\n`;
const DIAL = {
  anchor: "ui/dial.js::set",
  text: "It rounds for the display's sake.",
  quotation: "rounds for the old display",
};
const learn = (repo, agent, ...args) => repo.json("learn", "--agent", "command", "--agent-command", agent, ...args);

testWith(["node"], "notes need a quotation and an anchor, and text is read once", async () => {
  using repo = project({ "AGENTS.md": PROSE });
  assert.match((await repo.run(["learn"])).stderr, /No agent is chosen/);
  const agent = script([
    { ...CLAIM, quote: "A heat of ten is still cold." },
    DIAL,
    { ...DIAL, text: "Invented.", quotation: "The dial is made of brass." },
    { ...DIAL, text: "Misplaced.", anchor: "ui/dial.js::spin" },
    { anchor: DIAL.anchor, text: "Unquoted." },
  ], {
    files: { "probe.js": PROBE },
    before: `if cat - AGENTS.md "$SHADOW_DREAM_TASK" | grep -q ghp_aB3; then exit 1; fi`,
  });
  const statuses = ({ discoveries }) => discoveries.map(({ status }) => status);
  assert.deepEqual(statuses(await learn(repo, agent, "--dry-run")), ["verified", "uncertain"]);
  assert.equal(repo.git("status", "--porcelain") + repo.git("branch", "--list", "dream/*"), "");

  const first = await learn(repo, agent);
  assert.deepEqual([statuses(first), first.dropped.length], [["verified", "uncertain"], 3]);
  assert.deepEqual(first.discoveries[0].quotation, { text: "A heat of ten is still cold.", document: "AGENTS.md" });
  assert.match((await repo.run(["show", DIAL.anchor])).stdout, /AGENTS.md: "rounds for the old display"/);
  assertNothingLeft(repo);

  await repo.json("forget", first.discoveries[1].id);
  assert.equal((await learn(repo, "exit 1")).total, 0);
  assert.equal((await learn(repo, script([DIAL]), "--again")).total, 0);
  repo.edit("AGENTS.md", "display.", "display. Halves go up on the dial.");
  const more = script([{ ...DIAL, text: "Reworded." }, { ...DIAL, text: "Halves go up.", quotation: "Halves go up" }]);
  assert.deepEqual((await learn(repo, more)).discoveries.map(({ text }) => text), ["Halves go up."]);
});

Deno.test("a running agent learns from a transcript, and no secret is stored", async () => {
  const said = `The "dial" rounds\nfor the café; ${TOKEN} opens it.`;
  const line = JSON.stringify({ type: "user", message: { content: [{ type: "text", text: said }] } });
  using repo = project({ "chat.jsonl": `${line.replace("é", "\\u00e9")}\n{"type":"assis` });
  await using mcp = await connect(repo);
  const files = ["chat.jsonl"];
  const { prompt } = await mcp.call("learn", { files });
  assert(prompt.includes("café") && !prompt.includes(TOKEN));
  const result = JSON.stringify({ discoveries: [{ ...DIAL, text: `It takes ${TOKEN} too.`, quotation: said }] });
  const learned = await mcp.call("learn", { files, result });
  assert.equal(learned.total, 1);
  assert(!(JSON.stringify(learned) + repo.read(".shadow/_meta/ledger/ui/dial.js.jsonl")).includes(TOKEN));
  assert.match(await mcp.refusal("learn", { files: [join(repo.base, "other.md")] }), /outside this project/);
});

Deno.test("a quotation is found however it is wrapped or escaped, but not once its sense has changed", () => {
  const reading = new Reading(
    [{ name: "d", passages: ['> Never call "fire"\n> when heat < 5. It cracks.'] }],
    new Set(),
  );
  for (const quote of ["never call “fire” when heat < 5. It", 'call \\"fire\\"\\nwhen heat \\u003c 5']) {
    assert(reading.find(quote), quote);
  }
  for (const quote of ["when heat > 5", "when heat < 6", "It"]) assert.equal(reading.find(quote), null);
});
