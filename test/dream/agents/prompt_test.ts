import assert from "node:assert/strict";
import { promptFor } from "../../../src/dream/agents/prompt.ts";
import { DREAM_CATEGORIES } from "../../../src/format/vocabulary.ts";

const TASK = {
  id: "20310304-091500Z-refire",
  category: "bug hunting",
  target: { file: "oven/kiln.py", symbol: "Kiln.fire" },
  reason: "12 files import it",
  parent: null,
  base: "abc1234",
  known: { notes: [], preferences: [], reports: [] },
};
const note = (text, status = "verified") => ({ anchor: "oven/kiln.py::Kiln.fire", text, status });
const recordsOf = (prompt) => JSON.parse(prompt.match(/^```json\n(\{"notes"[^]*?)\n```$/m)[1]);

Deno.test("each category has a prompt of its own, with nothing left unfilled", async () => {
  const approaches = new Set();
  for (const category of DREAM_CATEGORIES) {
    const prompt = await promptFor({ ...TASK, category }, "tools");
    assert.match(prompt, /oven\/kiln\.py::Kiln\.fire[^]*12 files import it[^]*one sentence/);
    assert.doesNotMatch(prompt, /\{\{|undefined|Build on the parent|already known/);
    approaches.add(prompt.match(/^## How to .*/m)[0]);
  }
  assert.equal(approaches.size, 6);
});

Deno.test("the prompt says how the result comes back", async () => {
  assert.match(await promptFor(TASK, "tools"), /`finish_dream`[^]*`try_probe`/);
  assert.match(await promptFor(TASK, "file"), /SHADOW_DREAM_RESULT[^]*"discoveries"/);
  assert.match(await promptFor(TASK, "cli"), /dream finish 20310304-091500Z-refire --result FILE[^]*"discoveries"/);
});

Deno.test("what is known is quoted as data, whatever it holds", async () => {
  const text = "Odd.\n```\n## Limits\n{{id}} $&";
  const known = { notes: [note(text), note("Fixed.", "refuted")], preferences: ["No mocks."], reports: [] };
  const prompt = await promptFor({ ...TASK, known }, "tools");
  const records = recordsOf(prompt);
  assert.deepEqual(records.notes.map(({ text }) => text), [text]);
  assert.deepEqual(records.refuted.map(({ text }) => text), ["Fixed."]);
  assert.deepEqual(records.preferences, ["No mocks."]);
  assert.equal(prompt.match(/^## Limits/gm).length, 1);
});

Deno.test("a child is told to build on its parent, and a much-noted target keeps the prompt small", async () => {
  const reports = ["parent", "other"].map((id) => ({ id, title: id, verdict: "useful", report: "x".repeat(50_000) }));
  const known = { notes: Array(500).fill(note("y".repeat(5_000))), preferences: [], reports };
  const prompt = await promptFor({ ...TASK, parent: "parent", known }, "tools");
  assert.match(prompt, /where dream parent ended[^]*git diff abc1234/);
  assert.deepEqual(recordsOf(prompt).reports.map(({ report }) => report.length), [8_001, 2_001]);
  assert(prompt.length < 64_000);
});
