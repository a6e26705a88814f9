import assert from "node:assert/strict";
import * as fc from "fast-check";
import { brief, search } from "../../src/search/mod.ts";
import { runs } from "../support/fuzz.ts";
import { KILN, note, projectOf, shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const entry = (text, status = "verified") => `- ${text}\n  _(${status}, source: exploration)_`;
const NOTES = {
  ...KILN,
  ...shadowOf(
    "oven/kiln.py",
    "## `Kiln.fire`",
    entry("Gives up after maxRetries attempts."),
    entry("Fails when x < 0."),
    entry("Fails when x > 0."),
    entry("Deadlocks on a second call.", "refuted"),
    "## `Kiln.cool`",
    entry("Throws if the list is empty."),
    entry("Le café est réchauffé; 窯が冷える."),
  ),
  ...shadowOf("oven/ramp.py", "## `plan`", entry("Sorts by retry_count, with authentication first.")),
  ...shadowOf("ui/dial.py", "## `Dial.set`", entry("Stores the value unchecked.")),
};

async function found(repo, query, options = {}) {
  return (await search(await projectOf(repo), query, options)).notes.map(({ text }) => text);
}

Deno.test("search ranks across spellings of an identifier, word endings, other words and scripts", async () => {
  using repo = Repo.create(NOTES);
  const best = {
    "max_retries": "Gives up after maxRetries attempts.",
    "RetryCount": "Sorts by retry_count, with authentication first.",
    "sorting": "Sorts by retry_count, with authentication first.",
    "authent": "Sorts by retry_count, with authentication first.",
    "raises an exception for a blank array": "Throws if the list is empty.",
    "x > 0": "Fails when x > 0.",
    "x < 0": "Fails when x < 0.",
    "<": "Fails when x < 0.",
    "dial": "Stores the value unchecked.",
    "CAFE": "Le café est réchauffé; 窯が冷える.",
    "冷える": "Le café est réchauffé; 窯が冷える.",
  };
  for (const [query, text] of Object.entries(best)) assert.equal((await found(repo, query))[0], text, query);
  assert.deepEqual(await found(repo, "zebra"), []);
  assert.deepEqual(await found(repo, "deadlocks"), []);
  assert.deepEqual(await found(repo, "deadlocks", { all: true }), ["Deadlocks on a second call."]);
  const limited = await search(await projectOf(repo), "kiln", { limit: 2 });
  assert.deepEqual([limited.notes.length, limited.total], [2, 5]);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("any query is plain text", async () => {
  using repo = Repo.create(NOTES);
  const project = await projectOf(repo);
  const syntax = fc.constantFrom(..."\" ' * ( ) : ^ - + % _ \\ \0 AND NOT NEAR claim".split(" "), " ");
  const query = fc.array(fc.oneof(syntax, fc.string({ unit: "binary", maxLength: 3 }))).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(query, async (text) => {
      assert((await search(project, `unchecked ${text}`)).notes.some((note) => note.text.includes("unchecked")));
      assert((await brief(project, text)).text.length <= 4000);
    }),
    runs(40),
  );
});

Deno.test("the index follows edits and removals, and survives being damaged", async () => {
  using repo = Repo.create(NOTES);
  assert.equal((await found(repo, "unchecked")).length, 1);
  repo.write({ ".shadow/ui": null });
  await note(repo, "oven/ramp.py::plan", "Leaves steps unchecked.");
  assert.deepEqual(await found(repo, "unchecked"), ["Leaves steps unchecked."]);
  const { folder } = (await projectOf(repo)).shadow.cache;
  const { name } = [...Deno.readDirSync(folder)].find(({ name }) => name.endsWith(".sqlite"));
  Deno.writeTextFileSync(`${folder}/${name}`, "not a database".repeat(100));
  assert.deepEqual(await found(repo, "unchecked"), ["Leaves steps unchecked."]);
});

Deno.test("a brief leads with the code that a stack frame, a symbol or a path points at, within its limit", async () => {
  using repo = Repo.create(NOTES);
  const project = await projectOf(repo);
  const leads = {
    'File "/srv/app/oven/kiln.py", line 11, in cool': "Kiln.cool",
    'File "C:\\app\\oven\\kiln.py", line 900, in cool': "Kiln.cool",
    "    at run (file:///srv/oven/kiln.py:7:13)": "Kiln.fire",
    "Rework `plan` soon": "plan",
    "dial.set() is odd": "Dial.set",
    "Tidy ramp.py.": "plan",
    "It throws on an empty list": "Kiln.cool",
  };
  for (const [task, symbol] of Object.entries(leads)) {
    assert.equal((await brief(project, task)).notes[0].symbol, symbol, task);
  }
  assert.equal((await brief(project, "Translate the manual")).total, 0);

  const short = await brief(project, "oven/kiln.py", { maxChars: 250 });
  assert(short.text.length <= 250 && short.notes.length > 0 && short.notes.length < short.total);
  assert.doesNotMatch((await brief(project, "Kiln.fire deadlocks")).text, /Deadlocks/);
});
