import assert from "node:assert/strict";
import { fix } from "../../src/check/fix.ts";
import { check, shadowFindings } from "../../src/check/mod.ts";
import { confirm } from "../../src/notes/write/correct.ts";
import { allStored } from "../../src/notes/find.ts";
import { init, update } from "../../src/upkeep/update/mod.ts";
import { crossOf, KILN, note, projectOf, shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const FILE = "oven/kiln.py";
const FIRE = `${FILE}::Kiln.fire`;
const PLAN = "oven/ramp.py::plan";
const SET = "ui/dial.py::Dial.set";
const SHADOW = `.shadow/${FILE}.md`;
const entry = (text, ...more) => [`- ${text}`, "  _(verified, source: exploration)_", ...more].join("\n");

async function found(repo, codes, options = {}) {
  const findings = await check(await projectOf(repo), options);
  return findings.filter(({ code }) => codes.split(" ").includes(code)).map(({ file, line, code }) =>
    `${file}:${line} ${code}`
  );
}

Deno.test("a sparse shadow and a full one are both valid, and checking changes nothing", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "In tenths.", { alsoInvolves: [PLAN, SET], labels: ["bug"] });
  assert.deepEqual(await found(repo, "bug format upkeep"), [`${FILE}:5 bug`, "oven/ramp.py:1 bug", "ui/dial.py:2 bug"]);
  await init(await projectOf(repo));
  repo.commit();
  assert.deepEqual(await found(repo, "format upkeep"), []);
  assert.deepEqual(await fix(await projectOf(repo)), []);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("a full shadow that lags behind the code is upkeep, and is mended", async () => {
  using repo = Repo.create(KILN);
  await init(await projectOf(repo));
  repo.write({ "new.py": "def g(): pass\n", [FILE]: `${KILN[FILE]}\n\ndef vent(): pass\n` });
  assert.deepEqual(await found(repo, "format upkeep"), [`${SHADOW}:1 upkeep`, "new.py:1 upkeep"]);
  await fix(await projectOf(repo));
  assert.deepEqual(await found(repo, "format upkeep"), []);
  assert.match(repo.read(SHADOW), /`Kiln.cool`[^]*## `vent`/);
});

const POINTER = (link) => ({
  ".shadow/ui/dial.py.md": `# Shadow: ui/dial.py\n\n## Cross-References\n\n- [s](${link})\n`,
});
const MECHANICAL = {
  "a pointer to no note": [POINTER("../_cross/s.md"), ".shadow/ui/dial.py.md:5"],
  "a pointer of the wrong depth": [
    { ...POINTER("_cross/s.md"), ...crossOf("s", "S.", [SET]) },
    ".shadow/ui/dial.py.md:5",
  ],
  "a pointer that no ref answers": [{
    ...POINTER("../_cross/s.md"),
    ...crossOf("s", "S.", ["a.py::f"]),
    "a.py": "def f(): pass\n",
    ".shadow/a.py.md": "## Cross-References\n\n- [s](_cross/s.md)\n",
  }, ".shadow/ui/dial.py.md:5"],
  "a ref with no pointer": [crossOf("s", "S.", [SET]), ".shadow/_cross/s.md:1"],
  "a repeated claim": [shadowOf(FILE, "## `Kiln.fire`", entry("Twice."), "## `fire`", entry("twice")), `${SHADOW}:7`],
  "no metadata": [shadowOf(FILE, "## `Kiln.fire`", "- Bare.", `  Also involves: \`${PLAN}\``), `${SHADOW}:4`],
  "a merge conflict": [
    shadowOf(FILE, "## `Kiln.fire`", "<<<<<<< ours", entry("A."), "=======", entry("B."), ">>>>>>> theirs"),
    `${SHADOW}:4`,
  ],
  "a broken state.json": [{ ".shadow/_meta/state.json": '{ "sparse": true' }, ".shadow/_meta/state.json:1"],
};
for (const [name, [files, place]] of Object.entries(MECHANICAL)) {
  Deno.test(`${name} is a format finding, and is fixed with no claim lost`, async () => {
    using repo = Repo.create({ ...KILN, ...files });
    const claims = async () => new Set(allStored(await projectOf(repo)).map(({ id }) => id.slice(6)));
    const before = await claims();
    assert.deepEqual(await found(repo, "format"), [`${place} format`]);
    await fix(await projectOf(repo));
    assert.deepEqual(await found(repo, "format"), []);
    assert.deepEqual(await claims(), before);
  });
}

Deno.test("what takes a person is reported, and left as it is", async () => {
  using repo = Repo.create({
    ...KILN,
    ...shadowOf(
      FILE,
      "## `Kiln.fire`",
      entry("Typo.", "  Also involves: `oven/rmp.py::plan`"),
      entry("Calls oven/ramp.py first."),
    ),
    ".shadow/_cross/Slug.md": "# A\n",
    ".shadow/_cross/slug.md": "# B\n",
    ".shadow/_cross/deep/c.md": "# C\n",
  });
  assert.deepEqual(await fix(await projectOf(repo)), []);
  const messages = (await check(await projectOf(repo))).map(({ code, message }) => `${code}: ${message}`).join("\n");
  for (
    const pattern of [
      /format: oven\/rmp.py::plan names no file/,
      /upkeep: .* speaks of oven\/ramp.py/,
      /only in case/,
      /move it up/,
    ]
  ) {
    assert.match(messages, pattern);
  }
});

Deno.test("deleting code that a note names does not break the shadow", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Follows the plan.", { alsoInvolves: [PLAN] });
  repo.write({ "oven/ramp.py": null });
  assert.deepEqual(await found(repo, "format upkeep changed"), [`${SHADOW}:13 upkeep`, `${FILE}:5 changed`]);
});

Deno.test("a shadow file is checked as its editor holds it", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Saved.");
  const findings = await shadowFindings(await projectOf(repo), `${FILE}.md`, repo.read(SHADOW).replace("user", "usr"));
  assert.deepEqual(findings.map(({ line, code }) => [line, code]), [[12, "format"]]);
});

const SINCE = "edit-guard changed orphaned bug note";

Deno.test("since a revision, only what the branch touches or leaves stale is reported, on its changed lines", async () => {
  using repo = Repo.create(KILN);
  const guarded = await note(repo, FIRE, "A bug.", { labels: ["bug"], source: "exploration" });
  await note(repo, `${FILE}::cool`, "Stale already.", { source: "exploration" });
  await note(repo, SET, "Untouched.");
  repo.edit(FILE, "return 0", "return 1");
  repo.commit();
  repo.git("switch", "-qc", "work");
  repo.git("switch", "-q", "main");
  repo.edit("ui/dial.py", "= value", "= None");
  repo.commit("Lands on main meanwhile");
  repo.git("switch", "-q", "work");

  repo.edit(FILE, "return heat", "return heat  # unchanged");
  assert.deepEqual(await found(repo, SINCE, { since: "main" }), []);
  repo.edit(FILE, "heat > LIMIT", "heat >= LIMIT");
  repo.edit(FILE, "  # unchanged", "");
  repo.edit(FILE, "return 1", "return 2");
  repo.commit();
  assert.deepEqual(await found(repo, SINCE, { since: "main" }), [`${FILE}:6 edit-guard`, `${FILE}:6 changed`]);
  await confirm(await projectOf(repo), guarded, { by: "person" });
  assert.deepEqual(await found(repo, SINCE, { since: "main" }), []);
});

Deno.test("since a revision, a shadow file is reported as broken only if the change may have broken it", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "In tenths.", { alsoInvolves: [PLAN, SET] });
  repo.write({
    ".shadow/old.py.md": "# Shadow: old.py\n\n## `f`\n\n- It has no metadata.\n",
    "old.py": "def f(): pass\n",
  });
  const since = repo.commit();
  const whole = await found(repo, "format");
  assert.deepEqual([whole, await found(repo, "format", { since })], [[".shadow/old.py.md:5 format"], []]);

  const cross = repo.git("ls-files", ".shadow/_cross").trim();
  const changes = {
    "a note that others point to is deleted": () => repo.git("rm", "-q", cross),
    "a pointer is taken out": () => repo.write({ [SHADOW]: repo.read(SHADOW).replace(/^.*_cross.*$/m, "") }),
    "a shadow is deleted": () => repo.git("rm", "-q", SHADOW),
    "a new file is broken": () => repo.write({ ".shadow/_prefs.md": "- Tabs.\n  _(sure, source: user)_\n" }),
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    const caused = (await found(repo, "format")).filter((finding) => !whole.includes(finding));
    assert(caused.length > 0, name);
    assert.deepEqual(await found(repo, "format", { since }), caused, name);
    repo.git("reset", "-q", "--hard");
  }
  repo.git("rm", "-rq", "--cached", ".shadow");
  repo.write({ ".shadow/.gitignore": "*\n" });
  assert.deepEqual(await found(repo, "format", { since: repo.commit() }), await found(repo, "format"));
});

Deno.test("since a revision, a note of another file guards the code that it involves, however it spells that", async () => {
  for (const ref of ["`./my oven/_kiln_.py::fire`", "my oven/\\_kiln\\_.py::fire"]) {
    const bug = `- It overheats.\n  _(verified, source: user)_\n  Also involves: ${ref}`;
    using repo = Repo.create({
      "my oven/_kiln_.py": "def fire():\n    return 1\n",
      "a.py": "def f(): pass\n",
      ".shadow/a.py.md": `# Shadow: a.py\n\n## \`f\`\n\n${bug}\n`,
    });
    repo.edit("my oven/_kiln_.py", "return 1", "return 2");
    assert.deepEqual(await found(repo, "edit-guard", { since: "HEAD" }), ["my oven/_kiln_.py:2 edit-guard"], ref);
  }
});

Deno.test("since a revision, a rename orphans notes until update has moved them, and a deletion orphans them", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Mine.");
  await note(repo, PLAN, "Sorts.", { source: "exploration" });
  const since = repo.commit();
  repo.git("mv", FILE, "oven/stove.py");
  repo.git("rm", "-q", "oven/ramp.py");
  assert.deepEqual(await found(repo, SINCE, { since }), ["oven/ramp.py:1 orphaned", "oven/stove.py:1 orphaned"]);
  await update(await projectOf(repo));
  assert.deepEqual(await found(repo, SINCE, { since }), ["oven/ramp.py:1 orphaned"]);
});

Deno.test("since a revision, the guard holds whether or not update has carried a note to its code's new place", async () => {
  const changes = {
    "renamed and edited": (repo) => repo.edit(FILE, "def fire(self, heat):", "def ignite(self, heat, slow=False):"),
    "moved to a new file and edited": (repo) => {
      repo.write({ [FILE]: "LIMIT = 1300\n", "oven/stove.py": KILN[FILE].replace("LIMIT = 1300\n", "") });
      repo.edit("oven/stove.py", "def fire(self, heat", "def fire(self, heat, slow=False");
    },
  };
  for (const [name, change] of Object.entries(changes)) {
    using repo = Repo.create(KILN);
    await note(repo, FIRE, "Its own.", { labels: ["bug"], source: "exploration" });
    await note(repo, PLAN, "Involves it.", { alsoInvolves: [FIRE] });
    await note(repo, SET, "Spans three files.", { alsoInvolves: [PLAN, FIRE] });
    const since = repo.commit();
    change(repo);
    const before = await found(repo, "edit-guard", { since });
    assert.equal(before.length, 3, name);
    await update(await projectOf(repo));
    assert.deepEqual(await found(repo, "orphaned"), [], name);
    assert.deepEqual(await found(repo, "edit-guard", { since }), before, name);
  }
});

Deno.test("since a revision, a symbol that is gone is reported at its own place, whatever changed above", async () => {
  const text = ["first", "second", "third", "last"].map((name) => `def ${name}():\n    return "${name}"\n`).join(
    "\n\n",
  );
  const changes = {
    "below a rename": [["def second", "def two"], ["def third():", "def three(x):"]],
    "renamed and edited": [["def third():", "def three(x):"]],
    "deleted": [['def third():\n    return "third"\n\n\n', ""]],
  };
  for (const [name, edits] of Object.entries(changes)) {
    using repo = Repo.create({ "a.py": text });
    await note(repo, "a.py::third", "Mine.");
    const since = repo.commit();
    for (const [from, to] of [["def first", "import os\ndef first"], ...edits]) repo.edit("a.py", from, to);
    assert.deepEqual(await found(repo, "edit-guard", { since }), ["a.py:10 edit-guard"], name);
  }
});

Deno.test("a note on a symbol of a file that nothing here can outline is not an orphan, and update leaves it", async () => {
  using repo = Repo.create({ "DESIGN.md": "# Design\n\n## Locks\n\nOne each.\n", "kiln.ex": "def fire(x), do: x\n" });
  await note(repo, "DESIGN.md::Locks", "Held across the write.", { source: "exploration" });
  repo.write(shadowOf("kiln.ex", "## `fire`", "", entry("Returns its input.")));
  repo.commit();
  const withoutPlugin = () => projectOf(repo, { bundled: { documents: false } });
  const { changes } = await update(await withoutPlugin());
  assert.deepEqual(changes.filter(({ id }) => id), []);
  assert.doesNotMatch(repo.read(".shadow/DESIGN.md.md"), /REMOVED|uncertain/);
  const findings = await check(await withoutPlugin(), {});
  assert.deepEqual(findings.map(({ file, line, code }) => `${file}:${line} ${code}`), [
    "DESIGN.md:1 note",
    "kiln.ex:1 note",
  ]);

  repo.write({ "DESIGN.md": "No heading is left.\n" });
  assert.deepEqual(await found(repo, "orphaned"), ["DESIGN.md:1 orphaned"]);
});

Deno.test("a revision that is not there is refused with its cure", async () => {
  using repo = Repo.create(KILN);
  const first = repo.git("rev-parse", "HEAD");
  repo.commit();
  using shallow = new Repo();
  shallow.git("clone", "-q", "--depth=1", `file://${repo.root}`, ".");
  await assert.rejects(found(shallow, SINCE, { since: first }), /shallow clone.*git fetch --unshallow/);
  await assert.rejects(found(repo, SINCE, { since: "--output=x" }), /is no commit/);
  await assert.rejects(found(repo, SINCE, { since: "main..HEAD" }), /is a range/);
  assert(!repo.exists("x"));
});

Deno.test("list warns of an unsettled merge conflict, which can hide a note's source", async () => {
  const sides = ["<<<<<<< ours", entry("Ours."), "=======", entry("Theirs."), ">>>>>>> theirs"];
  using repo = Repo.create({ ...KILN, ...shadowOf(FILE, "## `Kiln.fire`", "", ...sides) });
  assert.match((await repo.run(["list"])).stderr, /kiln\.py\.md: A merge conflict is unsettled/);
});
