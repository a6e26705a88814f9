import assert from "node:assert/strict";
import * as fc from "fast-check";
import { shadowOf } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { kiln } from "../support/lsp_kiln.ts";

Deno.test("hover gives a symbol's notes in trust order, on its definition and on its uses", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.open("shelf.py");
  const fire = await client.hover("kiln.py", "fire(self");
  assert.match(fire, /restarts the ramp.*\n— verified, exploration.*shelf\.py::stack[^]*ignores the door.*\n— refuted/);
  assert.match(await client.hover("kiln.py", "plan(degrees)\n"), /`plan`\n\nKeep the leading zero/);
  assert.match(await client.hover("kiln.py", "cool(degrees + 1"), /`Kiln.cool`\n\nCooling is linear/);
  assert.match(await client.hover("kiln.py", "fire(plan"), /matched by name[^]*restarts the ramp/);
  assert.match(await client.hover("kiln.py", "import"), /Celsius/);
  assert.match(await client.hover("shelf.py", "stack"), /restarts the ramp[^]*on `kiln\.py::Kiln\.fire`/);
  for (const place of ["glaze", "Kiln:", "degrees - 20", "plan)\n", { line: 999, character: 9 }]) {
    assert.equal(await client.hover("kiln.py", place), null, JSON.stringify(place));
  }
  await client.edit("kiln.py", "- 20", "- 30");
  assert.match(await client.hover("kiln.py", "cool(self"), /```diff[^]*\n-.*degrees - 20\n\+.*degrees - 30/);
});

Deno.test("hover says first that a note is closed, and repeats nothing that VS Code shows above it", async () => {
  using repo = kiln();
  await repo.json("record", "kiln.py::glaze", "It fires the kiln whatever the plan says.");
  await using client = await Client.start(repo, { name: "Visual Studio Code" });
  await client.open("kiln.py");
  const fire = await client.hover("kiln.py", "fire(self");
  assert.match(fire, /\n\*\*Refuted:\*\* ~~Firing ignores the door\.~~/);
  assert.doesNotMatch(fire, /restarts the ramp/);
  assert.match(await client.hover("kiln.py", "fire(plan"), /restarts the ramp/);
  assert.match(await client.hover("kiln.py", "ol(self"), /Cooling is linear/);
  const messages = (await client.edit("kiln.py", "fire(plan)", "fire(1)")).map(({ message }) => message);
  const glaze = await client.hover("kiln.py", "glaze");
  assert.match(glaze, /“It fires the kiln whatever th…” — recorded [^]*```diff/);
  assert.ok(messages.includes('Confirm or refute "It fires the kiln whatever th…": the code has changed since.'));
  await client.act("kiln.py", "glaze", /Mark as fixed: It fires/);
  assert.match(await client.hover("kiln.py", "glaze"), /\n\*\*Fixed:\*\* ~~It fires the kiln whatever/);
});

Deno.test("a note's text stays text in hover", async () => {
  const text = "<img src=x> and [a](command:quit) and __init__ with `a < b`.";
  using repo = kiln(shadowOf("shelf.py", "## `stack`", `- ${text}`, "  _(verified, source: user)_"));
  await using client = await Client.start(repo);
  await client.open("shelf.py");
  assert.ok(
    (await client.hover("shelf.py", "stack")).includes("\\<img src=x> and [a\\](command:quit) and \\_\\_init_"),
  );
});

Deno.test("a note's text makes no link in a message of VS Code's", async () => {
  using repo = kiln();
  const { id } = await repo.json("record", "kiln.py::glaze", "See [this](command:quit) and a[0](b).");
  await using client = await Client.start(repo, { name: "Visual Studio Code" });
  await client.run("shadow.confirm", { id });
  await client.message(/See \[this\] \(command:quit\) and a\[0\]\(b\)/);
});

Deno.test("a lens counts the live notes of its symbol, and opens the shadow there", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.edit("kiln.py", "- 20", "- 30");
  const lenses = await client.request("textDocument/codeLens", { textDocument: { uri: client.uri("kiln.py") } });
  assert.deepEqual(lenses.map(({ range, command }) => [range.start.line, command.title]), [
    [0, "1 note on this file: 1 changed"],
    [4, "1 note: 1 bug"],
    [8, "1 note: 1 changed"],
    [12, "1 note"],
  ]);
  const shadow = repo.read(".shadow/kiln.py.md").split("\n");
  for (const { command } of lenses) await client.run(command.command, ...command.arguments);
  assert.ok(client.shown.every(({ uri }) => uri === client.uri(".shadow/kiln.py.md")));
  assert.deepEqual(client.shown.map(({ selection }) => shadow[selection.start.line]), [
    "# Shadow: kiln.py",
    "### `Kiln.fire`",
    "### `Kiln.cool`",
    "## `plan`",
  ]);
});

Deno.test("workspace symbols find notes with no file open, and any query is plain text", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const find = (query) => client.request("workspace/symbol", { query });
  const [{ name, location }] = await find("restarts ramp");
  assert.equal(name, "Kiln.fire: [bug] A second call restarts the ramp.");
  assert.deepEqual([location.uri, location.range.start], [client.uri("kiln.py"), { line: 4, character: 8 }]);
  assert.equal((await find("")).length, 4);
  assert.deepEqual(await find('(["*\\'), []);
});

Deno.test("after any run of edits, the editor shows what it would on opening that text", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const piece = fc.constantFrom("", "x", "\n", "\r\n", "(", '"', "😀", " # c", "\ndef plan(a):\n    pass\n", "cool");
  const position = fc.record({ line: fc.nat(18), character: fc.nat(20) });
  const edits = fc.array(fc.tuple(position, fc.nat(6), piece), { minLength: 1, maxLength: 6 });
  const notes = (all) => all.filter(({ code }) => !code.endsWith("-guard")).map((each) => JSON.stringify(each)).sort();
  await client.open("kiln.py");
  await client.hover("kiln.py", "fire");
  const property = fc.asyncProperty(edits, async (edits) => {
    await client.open("kiln.py");
    for (const [start, length, text] of edits) {
      await client.change("kiln.py", { start, end: { ...start, character: start.character + length } }, text);
      await Promise.all([client.hover("kiln.py", start), client.actions("kiln.py", start)]);
    }
    const typed = await client.diagnostics("kiln.py");
    const text = client.text("kiln.py");
    await client.close("kiln.py");
    assert.deepEqual(notes(typed), notes(await client.open("kiln.py", text)));
    await client.close("kiln.py");
  });
  await client.close("kiln.py");
  await fc.assert(property, { seed: 2, numRuns: 30 });
});
