import assert from "node:assert/strict";
import { runCommand } from "../../src/notes/write/plugin_commands.ts";
import { findingsIn } from "../../src/notes/findings.ts";
import { notesAbout } from "../../src/notes/find.ts";
import { record } from "../../src/notes/write/record.ts";
import { PLACE, TOKEN, withPlugins } from "./support.ts";

Deno.test("hooks in a sequence run in the order of the settings, and secrets come last", async () => {
  await using it = await withPlugins([
    {
      source: `{ name: "one", beforeRecord: (note, { options }) => ({ ...note, text: note.text + options.suffix }),
        hover: (sections, { symbol, root }) => [...sections, symbol, root] }`,
      options: { suffix: ` ${TOKEN}` },
    },
    `{ name: "two", async beforeRecord(note) { note.labels.push("bug"); note.symbol = "cool"; },
      hover: (sections) => sections.slice(1) }`,
  ]);
  const note = await record(it.project, { anchor: "kiln.py::fire", text: "Needs" }, { by: "person" });
  assert.deepEqual([note.text, note.labels, note.symbol], ["Needs [REDACTED]", ["bug"], "Kiln.cool"]);
  assert.deepEqual(await it.host.sequence("hover", ["ours"], PLACE), ["Kiln.fire", it.repo.root]);
  assert.deepEqual(it.warnings, []);
});

Deno.test("the first outline wins, and its notes go stale with a symbol's own lines alone", async () => {
  await using it = await withPlugins([
    `{ name: "shy", outline: () => null }`,
    `{ name: "ini", extensions: [".INI"], outline: ({ text }) => [
      { name: "db.port", kind: "key", line: 2 }, { name: text.slice(1, 3), kind: "table", line: 1, endLine: 99 }] }`,
    `{ name: "late", extensions: [".ini"], outline: () => [{ name: "never", kind: "key", line: 1 }] }`,
  ]);
  const outline = async (text, file = "a.ini") => (await it.project.sources.of(file, text).outline()).symbols;
  const [table, key] = await outline("[db]\r\n  port = 1\r\n");
  assert.deepEqual([table.name, table.parent, key.name, key.parent], ["db", null, "db.port", "db"]);
  assert.deepEqual(key.nameRange, { start: { line: 1, character: 2 }, end: { line: 1, character: 6 } });
  const same = async (text) =>
    (await outline(text)).map(({ fingerprint }, at) => fingerprint === [table, key][at].fingerprint);
  assert.deepEqual(await same("[db]\nport  =  1\n"), [true, true]);
  assert.deepEqual(await same("[db]\nport = 2\n"), [true, false]);
  assert.equal((await outline("[pg]\nport = 1\n"))[0].fingerprint, table.fingerprint);
  assert.deepEqual((await outline("def f(): pass\n", "a.py")).map(({ name }) => name), ["f"]);
});

Deno.test("a plugin's findings get its name, a range and the user's severity, and it can drop ours", async () => {
  await using it = await withPlugins([
    `{ name: "house", diagnostics: (findings, { text }) => [...findings.filter(({ code }) => code !== "bug"),
      { message: text.slice(0, 5), line: 2 }, { message: "loud", code: "loud" }, { message: "off", code: "off" }] }`,
  ], { settings: { severity: { "house/loud": "error", "house/off": "off" } } });
  await record(it.project, { anchor: "kiln.py::fire", text: "Hidden.", labels: ["bug"] }, { by: "person" });
  await record(it.project, { anchor: "kiln.py::cool", text: "Shown." }, { by: "person" });
  const findings = await findingsIn(it.project, "kiln.py", await notesAbout(it.project, "kiln.py"));
  assert.deepEqual(findings.map(({ code, severity, line, range }) => [code, severity, line, range.start.character]), [
    ["note", "information", 5, 8],
    ["house/note", "warning", 2, 4],
    ["house/loud", "error", 1, 0],
  ]);
  assert.equal(findings[1].message, "class");
});

Deno.test("a command reads notes, records notes and gives data, and notifications hear of it", async () => {
  await using it = await withPlugins([{
    source: `{ name: "house",
      afterRecord: (note, { root }) => Deno.writeTextFileSync(root + "/heard", note.text + "\\n", { append: true }),
      commands: { copy: { description: "Copies", readsNotes: true, run: ({ to }, { notes }) =>
        ({ data: notes.length, record: notes.map(({ text }) => ({ anchor: to, text: "Also: " + text })) }) } } }`,
    permissions: { write: ["heard"] },
  }]);
  await record(it.project, { anchor: "kiln.py::fire", text: "Hot." }, { by: "person" });
  const { data, recorded } = await runCommand(it.project, "copy", { to: "kiln.py::cool" }, { by: "person" });
  assert.deepEqual([data, recorded.map(({ symbol }) => symbol)], [1, ["Kiln.cool"]]);
  assert.equal(it.repo.read("heard"), "Hot.\nAlso: Hot.\n");
  await assert.rejects(
    runCommand(it.project, "house.paste", {}, { by: "person" }),
    /No plugin has the command "house.paste"/,
  );
});

Deno.test("a dreamer reads its worktree, writes only inside it, and stops on the signal", async () => {
  await using it = await withPlugins([`{ name: "lab", dreamers: { lab: { description: "", extensions: [".py"],
    dream({ reason }, { worktree }) {
      while (reason === "spin");
      return { files: { [reason]: Deno.readTextFileSync(worktree + "/seed") }, command: "true" };
    } } } }`]);
  it.repo.write({ "../tree/seed": "grown" });
  const worktree = `${it.repo.base}/tree`;
  const [dreamer] = await it.host.dreamers();
  Deno.symlinkSync(it.repo.root, `${worktree}/out`);
  const dream = (reason, signal = new AbortController().signal) =>
    dreamer.dream({ task: { reason }, worktree, deadline: 0, signal });
  assert.deepEqual([dreamer.name, dreamer.accepts("a.py"), dreamer.accepts("a.go")], ["lab", true, false]);
  const [answer] = await Promise.all([
    dream("probes/p.txt"),
    assert.rejects(dream("out/p.txt"), /Plugin lab failed in its dreamer lab: "out\/p.txt" is no path inside/),
    assert.rejects(dream("spin", AbortSignal.timeout(700)), { name: "TimeoutError" }),
  ]);
  assert.deepEqual([answer, it.repo.read("../tree/probes/p.txt")], [{ command: "true" }, "grown"]);
  assert.equal(it.repo.exists("p.txt"), false);
});
