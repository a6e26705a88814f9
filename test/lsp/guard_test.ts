import assert from "node:assert/strict";
import { crossOf } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { KILN, kiln, withCode } from "../support/lsp_kiln.ts";

const guardsAfter = async (client, ...edit) => withCode(await client.edit(...edit), "edit-guard");

Deno.test("the guard warns of code under a bug note or a person's note, until the edit is undone", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  const [guard, ...more] = await guardsAfter(client, "kiln.py", "+ 1", "+ 2");
  assert.deepEqual([client.covered("kiln.py", guard.range), guard.severity, more], [
    "return self.cool(degrees + 2)",
    2,
    [],
  ]);
  assert.match(guard.message, /Kiln\.fire.*A second call restarts the ramp/);
  assert.deepEqual(await guardsAfter(client, "kiln.py", "+ 2", "+ 1"), []);

  const harmless = [["+ 1)", "+1 )  # why"], ["- 20", "- 30"], ["import math", "import os\n"], [
    "kiln.fire",
    "kiln.cool",
  ]];
  for (const [from, to] of harmless) assert.deepEqual(await guardsAfter(client, "kiln.py", from, to), [], to);
  assert.match((await guardsAfter(client, "kiln.py", "[0, ", "["))[0].message, /person's note: Keep the leading zero/);
  await client.configure({ severity: { "edit-guard": "off" } });
  await client.diagnostics("kiln.py", (all) => withCode(all, "edit-guard").length === 0);
});

Deno.test("it guards what a note involves, cross-cutting refs, and a symbol that is deleted", async () => {
  const refs = ["kiln.py::glaze", "shelf.py", "other.py::turn"];
  using repo = kiln({
    "other.py": "def turn():\n    return 1\n",
    ...crossOf("leak", "It leaks.", refs, "verified, source: exploration, labels: [security]"),
  });
  await using client = await Client.start(repo);
  await client.open("shelf.py");
  const involved = await guardsAfter(client, "shelf.py", "sorted", "list");
  assert.deepEqual(involved.map(({ message }) => /a note on Kiln\.fire involves: A second/.test(message)), [true]);
  await client.open("other.py");
  assert.match((await guardsAfter(client, "other.py", "1", "2"))[0].message, /security note: It leaks/);
  await client.open("kiln.py");
  const [gone] = await guardsAfter(client, "kiln.py", "def plan(degrees):\n    return [0, degrees]\n", "");
  assert.match(gone.message, /leading zero/);
});

Deno.test("fifty keystrokes give one warning, and saves repeat it once", async () => {
  using repo = kiln();
  await using client = await Client.start(repo, { name: "Neovim" });
  await client.open("kiln.py");
  await client.edit("kiln.py", "        self.ramp", "        \n        self.ramp");
  for (const [at, key] of [...'total = min(limit, len(rows["a"])) + other(1, 2.5)'].entries()) {
    const start = { line: 5, character: 8 + at };
    await client.change("kiln.py", { start, end: start }, key);
    assert.equal(withCode(await client.diagnostics("kiln.py"), "edit-guard").length, 1, `key ${at}`);
  }
  assert.deepEqual(client.messages, []);
  await client.save("kiln.py");
  const { message, type } = await client.message(/You edited Kiln\.fire: A second call/);
  assert.ok(message.length <= 66 && type === 2);
  assert.equal((await guardsAfter(client, "kiln.py", "2.5", "3")).length, 1);
  await client.save("kiln.py");
  await client.hover("kiln.py", "fire");
  assert.deepEqual(client.messages, []);
});

Deno.test("a dismissal outlasts further edits, is for one note, and ends when the file is closed", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.edit("kiln.py", "+ 1", "+ 2");
  await client.edit("kiln.py", "[0, ", "[1, ");
  await client.act("kiln.py", "+ 2", /Dismiss/);
  assert.deepEqual((await guardsAfter(client, "kiln.py", "+ 2", "+ 3")).map(({ range }) => range.start.line), [13]);
  assert.deepEqual(await client.run("shadow.dismiss"), { dismissed: 1 });
  assert.deepEqual(await guardsAfter(client, "kiln.py", "+ 3", "+ 4"), []);
  await client.close("kiln.py");
  await client.open("kiln.py");
  assert.equal((await guardsAfter(client, "kiln.py", "+ 1", "+ 2")).length, 1);
  await client.act("kiln.py", "+ 2", /Mark as fixed: A second/);
  assert.deepEqual(withCode(await client.diagnostics("kiln.py"), "edit-guard"), []);
});

Deno.test("a reload after git switch is no edit, and neither is the reload after switching back", async () => {
  using repo = kiln();
  repo.git("switch", "-qc", "other");
  repo.write({ "kiln.py": KILN.replace("+ 1", "+ 2") });
  repo.commit();
  repo.git("switch", "-q", "main");
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  repo.git("switch", "-q", "other");
  assert.deepEqual(await guardsAfter(client, "kiln.py", "+ 1", "+ 2"), []);
  repo.git("switch", "-q", "main");
  assert.deepEqual(await guardsAfter(client, "kiln.py", "+ 2", "+ 1"), []);
  assert.equal((await guardsAfter(client, "kiln.py", "+ 1", "+ 3")).length, 1);
});

const allGuards = (diagnostics) => diagnostics.filter(({ code }) => /guard/.test(code)).map(({ code }) => code);

Deno.test("an unsaved edit that the editor restores warns, and the code that it is reverted to does not", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  assert.deepEqual(allGuards(await client.open("kiln.py", KILN.replace("+ 1", "+ 2"))), ["edit-guard"]);
  assert.deepEqual(allGuards(await client.edit("kiln.py", "+ 2", "+ 1")), []);
  await client.close("kiln.py");
  assert.deepEqual(allGuards(await client.open("kiln.py", KILN.replaceAll("\n", "\r\n"))), []);
});

Deno.test("an edit warns that was saved before the server heard that its file is open", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  repo.edit("kiln.py", "+ 1", "+ 2");
  await client.open("kiln.py", KILN);
  await client.edit("kiln.py", "+ 1", "+ 2");
  await client.notify("textDocument/didSave", { textDocument: { uri: client.uri("kiln.py") } });
  await client.diagnostics("kiln.py", (all) => allGuards(all).length === 1);
});

Deno.test("code that is back to what is committed, or to what its note was made on, does not warn", async () => {
  using repo = kiln();
  repo.edit("kiln.py", "plan(degrees)\n", "None\n");
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  assert.deepEqual(allGuards(await client.edit("kiln.py", "None", "plan(1)")), ["edit-guard", "call-guard"]);
  assert.deepEqual(allGuards(await client.edit("kiln.py", "plan(1)", "plan(degrees)")), []);
  await client.close("kiln.py");

  repo.git("restore", "kiln.py");
  repo.edit("kiln.py", "- 20", "- 30");
  await repo.json("record", "kiln.py::Kiln.cool", "It cracks the glaze.", "--label", "bug");
  repo.edit("kiln.py", "- 30", "- 40");
  await client.open("kiln.py");
  for (const [from, to, count] of [["40", "50", 1], ["50", "30", 0], ["30", "60", 1], ["60", "20", 0]]) {
    assert.equal((await guardsAfter(client, "kiln.py", from, to)).length, count, to);
  }
});
