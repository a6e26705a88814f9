import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { Client } from "../support/lsp.ts";
import { has, kiln, lacks, withCode } from "../support/lsp_kiln.ts";

const HOUSE = `export default {
  name: "house",
  beforeRecord(note) {
    if (note.text.includes("TODO")) throw new Error("Say what is, not what should be.");
    return note;
  },
  diagnostics: (findings) => [...findings, { message: "House rule one." }],
  beforeEdit: (findings, { symbols, by }) => [...findings, { message: "A " + by + " edits " + symbols }],
  hover: (sections, { symbol }) => [...sections, "Owner of " + symbol],
  codeActions: (actions, { symbol }) => [...actions, { title: "Greet", command: "house.greet", argument: { symbol } }],
  commands: { greet: { description: "Greets", run: ({ symbol }) => ({ message: "Hello, " + symbol }) } },
};
`;
const withPlugin = (code) =>
  kiln({ "house.ts": code, ".shadow/_config.json": '{ "plugins": [{ "path": "house.ts" }] }' });

Deno.test("a repository's plugin waits for trust, then has a say everywhere, until it is changed", async () => {
  using repo = withPlugin(HOUSE);
  await using client = await Client.start(repo);
  assert.ok(lacks(/House rule/)(await client.open("kiln.py")));
  await client.open("shelf.py");
  await client.message(/wait for `shadow-ls trust`/);
  assert.deepEqual(client.messages, []);

  await repo.run(["trust", "--yes"]);
  await client.diagnostics("kiln.py", has(/House rule one/));
  assert.match(await client.hover("kiln.py", "glaze"), /Owner of glaze/);
  assert.ok(has(/A person edits Kiln\.cool/)(await client.edit("kiln.py", "- 20", "- 30")));
  await client.act("kiln.py", "glaze", /Greet/);
  await client.message(/Hello, glaze/);
  assert.equal((await client.run("house.greet", { symbol: "you" })).message, "Hello, you");
  assert.deepEqual(await client.run("shadow.run"), { commands: ["house.greet"] });
  assert.match((await client.run("shadow.record", "TODO: cool it.")).error, /Say what is/);
  assert.match(Deno.readTextFileSync(fileURLToPath(client.shown.at(-1).uri)), /TODO: cool it/);

  repo.edit("house.ts", "rule one", "rule two");
  await client.diagnostics("kiln.py", lacks(/House rule/));
  await client.message(/wait for `shadow-ls trust`/);
});

Deno.test("a plugin that throws is reported once, and the notes still show", async () => {
  using repo = withPlugin('export default { name: "clumsy", diagnostics() { throw new Error("Oops"); } };');
  await using client = await Client.start(repo, { env: { SHADOW_LS_TRUST: "1" } });
  assert.equal(withCode(await client.open("kiln.py"), "bug").length, 1);
  assert.equal(withCode(await client.edit("kiln.py", "+ 1", "+ 2"), "edit-guard").length, 1);
  await client.message(/clumsy.*diagnostics/);
  assert.deepEqual(client.messages, []);
});

Deno.test("a note on a Markdown heading is shown there, and goes stale with its section", async () => {
  using repo = kiln({ "design.md": "# Design\n\n## Heat\n\nIt is hot.\n\n## Cold\n\nIt is not.\n" });
  await using client = await Client.start(repo);
  await client.open("design.md");
  await client.run("shadow.record", "design.md", 5, "Measured in May.");
  assert.equal(client.covered("design.md", (await client.diagnostics("design.md"))[0].range), "Heat");
  assert.deepEqual(withCode(await client.edit("design.md", "not", "cool"), "changed"), []);
  assert.equal(withCode(await client.edit("design.md", "hot", "warm"), "changed").length, 1);
});
