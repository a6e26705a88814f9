import assert from "node:assert/strict";
import { check } from "../../src/check/mod.ts";
import { LARGE_SOURCE } from "../../src/limits.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { outline, tokensOf } from "../../src/symbols/mod.ts";
import { Client } from "../support/lsp.ts";
import { kiln, withCode } from "../support/lsp_kiln.ts";

const CODE = "int get(void) { return 1; }\nint twice(void) { return 2 * get(); }\n";
const TABLE = `${CODE}const char table[] = {\n${"0x12, 0x34, 0x56, 0x78,\n".repeat(LARGE_SOURCE / 24)}};\n`;
const shadowOf = (file, symbol, claims) =>
  `# Shadow: ${file}\n\n## \`${symbol}\`\n\n` +
  claims.map((claim) => `- ${claim}\n  _(verified, source: user, labels: [bug])_\n`).join("");

Deno.test("a large file is read on a thread as a small one is in place", async () => {
  const [small, large] = [await outline("a.c", CODE), await outline("a.c", TABLE)];
  assert.deepEqual(large.symbols.slice(0, 2), JSON.parse(JSON.stringify(small.symbols)));
  assert.deepEqual((await tokensOf("a.c", TABLE)).get("twice"), (await tokensOf("a.c", CODE)).get("twice"));
});

Deno.test("a large file with a note holds up no other file, and has its guard and hover", async () => {
  using repo = kiln({ "table.c": TABLE, ".shadow/table.c.md": shadowOf("table.c", "get", ["It is always one."]) });
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.hover("kiln.py", "fire");
  let isOpen = false;
  const opening = client.open("table.c", `${TABLE}int unsaved;\n`).finally(() => isOpen = true);
  // Diagnostics, since a hover first waits a moment for the search for moved notes.
  let answers = 0;
  for (; !isOpen; answers++) await client.edit("kiln.py", "import", "import");
  assert(answers > 5, `${answers} keystrokes were answered meanwhile`);
  assert.equal(client.covered("table.c", withCode(await opening, "bug")[0].range), "get");
  assert.equal(withCode(await client.edit("table.c", "return 1", "return 3"), "edit-guard").length, 1);
  assert.match(await client.hover("table.c", "get();"), /always one/);
});

Deno.test("neither check nor the menu of actions parses a large file that has no notes", async () => {
  using repo = kiln({ "table.c": TABLE, ".shadow/table.c.md": "# Shadow: table.c\n" });
  await using client = await Client.start(repo);
  assert.deepEqual(await client.open("table.c"), []);
  assert.equal((await client.actions("table.c", "return"))[0].title, "Record a note on this code");
  const project = await openProject(new Shadow(repo.root));
  await check(project);
  assert.deepEqual(["kiln.py", "table.c"].map((file) => project.shadow.cache.has("outlines", file)), [true, false]);
});

Deno.test("of many diagnostics, a new warning is pushed at once, and a mere move after a pause", async () => {
  const claims = Array.from({ length: 150 }, (_, at) => `Case ${at} is wrong.`);
  using repo = kiln({ "few.c": CODE, ".shadow/few.c.md": shadowOf("few.c", "get", claims) });
  await using client = await Client.start(repo);
  await client.open("few.c");
  await client.edit("few.c", "int get", "\nint get");
  const versions = [];
  const remember = client.published.set.bind(client.published);
  client.published.set = (uri, push) => (versions.push(push.version), remember(uri, push));
  const top = { line: 0, character: 0 };
  for (let count = 0; count < 20; count++) {
    await client.change("few.c", { start: top, end: top }, "\n");
    await client.hover("few.c", "get");
  }
  const moved = withCode(await client.diagnostics("few.c"), "bug");
  assert.deepEqual([moved.length, client.covered("few.c", moved[0].range)], [150, "get"]);
  assert(versions.length < 10, `versions ${versions} were pushed`);

  // Typing goes on, so only a push that waits for no pause can bring the warning.
  const one = client.position("few.c", "1;");
  await client.change("few.c", { start: one, end: one }, "4");
  const hasGuard = () => withCode(client.published.get(client.uri("few.c")).diagnostics, "edit-guard").length > 0;
  for (let count = 0; count < 200 && !hasGuard(); count++) {
    await client.hover("few.c", "get");
    await client.change("few.c", { start: top, end: top }, "\n");
  }
  assert(hasGuard());
});
