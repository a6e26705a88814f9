import assert from "node:assert/strict";
import { Client } from "../support/lsp.ts";
import { crossOf, shadowOf } from "../support/kiln.ts";
import { has, KILN, kiln, linesWith, NOTES, withCode } from "../support/lsp_kiln.ts";

Deno.test("notes are diagnostics on their symbol's name, as loud as they matter, and reading dirties nothing", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const diagnostics = await client.open("kiln.py");
  assert.deepEqual(diagnostics.map(({ range, code, severity }) => [client.covered("kiln.py", range), code, severity]), [
    ["import math", "note", 3],
    ["fire", "bug", 2],
    ["cool", "note", 4],
    ["plan", "note", 3],
  ]);
  const [bug] = withCode(diagnostics, "bug");
  assert.equal(bug.message, "A second call restarts the ramp. (verified, exploration)");
  assert.equal(bug.source, "shadow");
  assert.equal(bug.data.id, (await repo.json("show", "kiln.py::Kiln.fire")).discoveries[0].id);
  assert.deepEqual(bug.relatedInformation.map(({ location }) => [location.uri, location.range.start.line]), [
    [client.uri(".shadow/kiln.py.md"), 13],
    [client.uri("shelf.py"), 0],
  ]);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("the editor and check show the same findings", async () => {
  using repo = kiln();
  repo.write({ "kiln.py": KILN.replace("- 20", "- 30").replace("def plan(degrees)", "def other(steps, more)") });
  await using client = await Client.start(repo);
  const shown = (await client.open("kiln.py")).map(({ range, code, message }) => [range.start.line + 1, code, message]);
  const { findings } = JSON.parse((await repo.run(["check", "--json"])).stdout);
  const checked = findings.filter(({ file }) => file === "kiln.py").map((
    { line, code, message },
  ) => [line, code, message]);
  assert.deepEqual(shown.sort(), checked.sort());
  assert.ok(shown.some(([line, code]) => line === 1 && code === "orphaned"));
  assert.ok(shown.some(([line, code]) => line === 9 && code === "changed"));
});

Deno.test("a range covers exactly the name, whatever comes before it and however lines end", async () => {
  const names = ["accent", "emoji", "mark", "größe"];
  const before = ["é", "😀😀", "e\u0301", "\t"];
  const lines = names.map((name, at) => `/* ${before[at]} */ function ${name}() { return ${at}; }`);
  const notes = names.flatMap((name) => [`## \`${name}\``, `- About ${name}.`, "  _(verified, source: user)_"]);
  const texts = { "lf.js": lines.join("\n"), "crlf.js": lines.join("\r\n"), "cr.js": lines.join("\r") };
  texts["bom.js"] = `\uFEFF${texts["lf.js"]}`;
  using repo = kiln(Object.assign({}, texts, ...Object.keys(texts).map((file) => shadowOf(file, ...notes))));
  await using client = await Client.start(repo);
  const ranges = (await client.open("lf.js")).map(({ range }) => range);
  assert.deepEqual(ranges.map((range) => client.covered("lf.js", range)), names);
  for (const file of ["crlf.js", "cr.js", "bom.js"]) {
    assert.deepEqual((await client.open(file)).map(({ range }) => range), ranges, file);
    assert.match(await client.hover(file, "emoji"), /About emoji/);
    const [guard] = withCode(await client.edit(file, "return 1", "return -1"), "edit-guard");
    assert.deepEqual([guard.range.start.line, guard.range.end.line], [1, 1], file);
  }
});

Deno.test("a note is changed or orphaned by the unsaved buffer, and fresh again on undo", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const first = await client.open("kiln.py");
  assert.deepEqual(linesWith(await client.edit("kiln.py", "- 20", "- 30"), "changed"), [0, 8]);
  assert.deepEqual(await client.edit("kiln.py", "- 30", "- 20"), first);
  const [orphan] = withCode(await client.edit("kiln.py", "def cool", "def chill"), "orphaned");
  assert.deepEqual([orphan.range.start.line, orphan.message.split(" (")[0]], [0, "Cooling is linear."]);
  assert.deepEqual(await client.edit("kiln.py", "def chill", "def cool"), first);

  await client.open("shelf.py");
  await client.edit("shelf.py", "sorted", "reversed");
  await client.diagnostics("kiln.py", has(/Confirm or refute "A second call/));
  await client.close("shelf.py");
  assert.deepEqual(await client.diagnostics("kiln.py", (all) => withCode(all, "changed").length === 0), first);
});

Deno.test("a cross-cutting note shows at each ref, and any text file can have notes", async () => {
  using repo = kiln({
    ...crossOf("order", "Order matters.", ["kiln.py::glaze", "shelf.py::stack", "Makefile::File-Level"]),
    ...shadowOf("Makefile", "## File-Level", "- Needs GNU make.", "  _(verified, source: user, labels: [tech-debt])_"),
    "Makefile": "all:\n\ttrue\n",
  });
  await using client = await Client.start(repo);
  assert.equal(withCode(await client.open("Makefile"), "tech-debt")[0].severity, 3);
  for (const [file, name] of [["Makefile", "all:"], ["kiln.py", "glaze"], ["shelf.py", "stack"]]) {
    await client.open(file);
    const found = (await client.diagnostics(file, has(/Order matters/))).find(({ message }) => /Order/.test(message));
    assert.equal(client.covered(file, found.range), name);
  }
});

Deno.test("an expired note leaves the diagnostics and stays in hover", async () => {
  using repo = kiln();
  repo.edit("kiln.py", "- 20", "- 30");
  repo.commit();
  await using client = await Client.start(repo);
  assert.ok(has(/Cooling is linear/)(await client.open("kiln.py")));
  repo.env.GIT_COMMITTER_DATE = repo.env.GIT_AUTHOR_DATE = "2020-01-01T00:00:00Z";
  repo.git("rebase", "-q", "--root", "--force-rebase");
  await using later = await Client.start(repo);
  assert.ok(!has(/Cooling is linear/)(await later.open("kiln.py")));
  assert.match(await later.hover("kiln.py", "cool(self"), /Cooling is linear[^]*expired/);
});

Deno.test("settings apply at once, from the editor, the repository and the user's own file", async () => {
  using repo = kiln();
  await using client = await Client.start(repo, { settings: { severity: { bug: "error" } } });
  const loudness = (severity) => client.diagnostics("kiln.py", (all) => withCode(all, "bug")[0]?.severity === severity);
  assert.equal(withCode(await client.open("kiln.py"), "bug")[0].severity, 1);
  await client.configure({ severity: { bug: "off" } });
  await loudness(undefined);
  await client.configure({});
  await loudness(2);
  repo.write({ "../config/shadow-ls/config.json": '{ "severity": { "bug": "hint" } }' });
  await loudness(4);
  repo.write({ ".shadow/_config.json": '{ "severity": { "bug": "information" } }' });
  await loudness(3);
  await client.configure({ severity: { bug: "deafening" } });
  await client.message(/severity\.bug/);
  repo.write({ ".shadow/_config.json": "{ broken" });
  await client.message(/_config\.json/);
  await loudness(4);
});

Deno.test("a file past a limit is refused by name, and other files go on working", async () => {
  using repo = kiln({}, { git: false });
  await using client = await Client.start(repo);
  const diagnostics = await client.open("kiln.py", KILN + "# padding\n".repeat(600_000));
  await client.message(/kiln\.py.*5 MB/);
  assert.deepEqual([...new Set(diagnostics.map(({ range }) => range.start.line))], [0]);
  assert.match(await client.hover("kiln.py", "import"), /restarts the ramp/);
  await client.close("kiln.py");
  assert.equal(client.covered("kiln.py", withCode(await client.open("kiln.py"), "bug")[0].range), "fire");
  repo.write({ ".shadow/kiln.py.md": NOTES + " ".repeat(21 * 2 ** 20) });
  await client.diagnostics("kiln.py", (all) => all.length === 0);
  await client.message(/kiln\.py\.md.*20 MB/);
});
