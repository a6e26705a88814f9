import assert from "node:assert/strict";
import { confirm, refute } from "../../../src/notes/write/correct.ts";
import { update } from "../../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";
import {
  cloneOf,
  COOL,
  DREAMT,
  FILE,
  FIRE,
  fullRepo,
  homes,
  notesOf,
  OVEN,
  PLAN,
  rename,
  SET,
  SHADOW,
  snapshot,
  SOAK,
  SOAK_CODE,
  stateOf,
  updated,
} from "./support.ts";

const IGNORE = ".shadow/.shadowignore";
const STATE = ".shadow/_meta/state.json";
const statuses = async (repo) => (await notesOf(repo)).map(({ status, freshness }) => `${status} ${freshness}`);

Deno.test("a full shadow gains and loses headings and files with the code, and its index and state keep up", async () => {
  using repo = await fullRepo();
  repo.edit(FILE, SOAK_CODE, "def vent():\n    pass\n");
  repo.write({ "ui/dial.py": null, "new.py": "def g(): pass\n", "data.bin": "x" });
  const head = repo.commit();
  const { changes } = await updated(repo);
  assert.deepEqual(changes.filter(({ type }) => type !== "refreshed"), [
    { type: "added", file: "new.py" },
    { type: "added", file: FILE, symbol: "vent" },
    { type: "removed", file: FILE, symbol: "soak" },
    { type: "removed", file: "ui/dial.py" },
  ]);
  assert.match(repo.read(".shadow/_index.md"), /Total files: 3 \| Symbols: 6 /);
  assert.equal(stateOf(repo).last_commit, head);
  repo.commit("Update the shadow");
  assert.deepEqual((await updated(repo)).changes, []);
  using clone = cloneOf(repo);
  assert.deepEqual((await updated(clone)).changes, []);
});

Deno.test("a sparse shadow stays sparse", async () => {
  using repo = Repo.create(OVEN);
  await note(repo, FIRE, "Own.");
  repo.write({ "new.py": "def g(): pass\n" });
  await updated(repo);
  repo.edit(FILE, "def cool", "def chill");
  await updated(repo);
  assert.deepEqual(Object.keys(snapshot(repo)).filter((path) => path.endsWith(".py.md")), [`${FILE}.md`]);
  assert.doesNotMatch(repo.read(SHADOW), /chill|soak/);
});

Deno.test("only what differs is looked at, committed or not", async () => {
  using repo = await fullRepo();
  await note(repo, SET, "Own.");
  await updated(repo);
  repo.commit();
  repo.edit(FILE, "40", "50"), repo.commit();
  repo.write({ "new.py": "X = 1\n" });
  assert.equal((await update(await projectOf(repo))).examined, 2);
  assert.equal((await update(await projectOf(repo))).examined, 0);
  repo.write({ "new.py": null });
  await updated(repo);
  assert.ok(!repo.exists(".shadow/new.py.md"));
});

Deno.test("an edited .shadowignore drops and adds shadows, and keeps those with notes", async () => {
  using repo = await fullRepo();
  await note(repo, PLAN, "Own.");
  const rules = repo.read(IGNORE);
  repo.write({ [IGNORE]: "\uFEFFoven/\r\n" });
  await updated(repo);
  assert.ok(!repo.exists(SHADOW));
  assert.deepEqual(await homes(repo), { "Own.": `${PLAN} fresh` });
  repo.write({ [IGNORE]: rules });
  await updated(repo);
  assert.match(repo.read(SHADOW), /Kiln.fire/);
  repo.commit();
  repo.write({ [IGNORE]: "ui/\n" }), repo.commit();
  using clone = cloneOf(repo);
  await updated(clone);
  assert.ok(!clone.exists(".shadow/ui/dial.py.md"));
});

Deno.test("changed code makes an exploration note uncertain, leaves people's as they are, and a revert undoes it", async () => {
  using repo = await fullRepo();
  for (const source of ["exploration", "user", "interaction"]) await note(repo, FIRE, `From ${source}.`, { source });
  await refute(await projectOf(repo), await note(repo, FIRE, "False.", DREAMT), { by: "person" });
  await note(repo, COOL, "A neighbour.", DREAMT);
  await note(repo, PLAN, "Involved.", { ...DREAMT, alsoInvolves: [FIRE] });
  const before = repo.read(SHADOW);
  const all = await statuses(repo);
  repo.edit(FILE, '"too hot")', "'too hot',)  # a comment");
  await updated(repo);
  assert.deepEqual(await statuses(repo), all);

  repo.edit(FILE, "heat > ", "heat >= ");
  const { changes } = await updated(repo);
  assert.equal(changes.filter(({ type }) => type === "changed").length, 4);
  assert.equal(repo.read(SHADOW), before.replace("verified, source: exploration", "uncertain, source: exploration"));
  assert.match(repo.read(".shadow/oven/ramp.py.md"), /uncertain/);

  repo.write(OVEN);
  await updated(repo);
  assert.deepEqual(await statuses(repo), all);
});

Deno.test("a note that is confirmed after a change stays verified, and one that was uncertain is never promoted", async () => {
  using repo = Repo.create(OVEN);
  await note(repo, FIRE, "Holds.", DREAMT);
  await note(repo, FIRE, "A guess.", { ...DREAMT, status: "uncertain" });
  repo.edit(FILE, "heat > ", "heat >= ");
  await updated(repo);
  await confirm(await projectOf(repo), (await notesOf(repo))[0], { by: "person" });
  await updated(repo);
  assert.deepEqual(await statuses(repo), ["verified fresh", "uncertain changed"]);
  repo.write(OVEN);
  await updated(repo);
  assert.deepEqual(await statuses(repo), ["uncertain changed", "uncertain fresh"]);
});

Deno.test("notes of removed symbols and files are kept and marked, until the code is back", async () => {
  using repo = await fullRepo();
  await note(repo, SOAK, "On a symbol.", DREAMT);
  await note(repo, SET, "In a file.");
  await note(repo, SOAK, "Cross.", { alsoInvolves: [PLAN, SET] });
  const texts = () => [SHADOW, ".shadow/ui/dial.py.md", ".shadow/_cross/cross.md"].map((file) => repo.read(file));
  const before = texts();
  repo.edit(FILE, SOAK_CODE, ""), repo.write({ "ui/dial.py": null }), repo.commit();
  await updated(repo);
  assert.deepEqual(await statuses(repo), ["verified changed", "uncertain orphaned", "verified orphaned"]);
  assert.match(texts()[0], /## `soak`\n\nREMOVED.*\n\n- On a symbol/);
  assert.match(texts()[1], /ORPHANED[^]*- In a file/);
  assert.match(texts()[2], /\[REMOVED\].*soak`, `ui\/dial.py::Dial.set`/);
  repo.write(OVEN);
  await updated(repo);
  assert.deepEqual(texts(), before);
});

Deno.test("a note that was changed, and then loses its code, is reported again", async () => {
  using repo = Repo.create(OVEN);
  await note(repo, SOAK, "Own.");
  const reported = async () => (await updated(repo)).changes.filter(({ id }) => id).map(({ type }) => type);
  repo.edit(FILE, "drift > ", "drift >= ");
  assert.deepEqual(await reported(), ["changed"]);
  repo.write({ [FILE]: OVEN[FILE].replace(SOAK_CODE, "") });
  assert.deepEqual(await reported(), ["orphaned"]);
});

Deno.test("a syntax error and an unsaved buffer remove nothing", async () => {
  using repo = await fullRepo();
  await note(repo, SOAK, "Own.");
  const before = repo.read(SHADOW);
  const project = await projectOf(repo);
  project.sources.setBuffer(FILE, project.sources.of(FILE, ""));
  await update(project, { all: true });
  assert.equal(repo.read(SHADOW), before);
  repo.edit(FILE, "self.door.unlock()", 'self.door.unlock(["""');
  await updated(repo);
  assert.equal(repo.read(SHADOW), before);
});

const LOSSES = {
  "a rebase": (repo) => {
    repo.git("reset", "-q", "--soft", repo.git("rev-list", "--max-parents=0", "HEAD"));
    repo.commit("Squashed");
    return cloneOf(repo);
  },
  "a shallow clone": (repo) => cloneOf(repo, "--depth=2"),
};

for (const [name, lose] of Object.entries(LOSSES)) {
  Deno.test(`a last_commit that is lost to ${name} costs nothing but time`, async () => {
    using repo = await fullRepo();
    await note(repo, FIRE, "Follows.");
    await note(repo, PLAN, "Changes.", DREAMT);
    repo.write({ "a.py": "A = 1\n" }), repo.commit();
    await updated(repo);
    repo.commit();
    repo.edit("oven/ramp.py", "> 0", "> 1"), repo.commit();
    repo.edit(FILE, "def fire", "def ignite"), rename(repo, FILE, "oven/furnace.py"), repo.commit();
    using clone = lose(repo);
    assert.throws(() => clone.git("cat-file", "-e", stateOf(clone).last_commit));
    await updated(clone);
    assert.deepEqual(await homes(clone), {
      "Follows.": "oven/furnace.py::Kiln.ignite fresh",
      "Changes.": `${PLAN} changed`,
    });
    assert.match(clone.read(".shadow/oven/ramp.py.md"), /uncertain/);
    assert.equal(stateOf(clone).last_commit, clone.git("rev-parse", "HEAD"));
  });
}

Deno.test("with no history at all, a note follows code that is as it was", async () => {
  using repo = await fullRepo();
  await note(repo, FIRE, "Renamed.");
  await note(repo, PLAN, "Moved.");
  repo.commit();
  repo.edit(FILE, "def fire", "def ignite"), rename(repo, "oven/ramp.py", "oven/slope.py"), repo.commit();
  using clone = cloneOf(repo, "--depth=1");
  await updated(clone);
  assert.deepEqual(await homes(clone), {
    "Renamed.": `${FILE}::Kiln.ignite fresh`,
    "Moved.": "oven/slope.py::plan fresh",
  });
});

Deno.test("what a shallow clone had to orphan, a full one finds when told to look at all", async () => {
  using repo = await fullRepo();
  await note(repo, FIRE, "Own.");
  repo.commit();
  repo.edit(FILE, "heat > ", "heat >= "), rename(repo, FILE, "oven/furnace.py"), repo.commit();
  using clone = cloneOf(repo, "--depth=1");
  await updated(clone);
  assert.deepEqual(await homes(clone), { "Own.": `${FIRE} orphaned` });
  clone.commit(), clone.git("fetch", "-q", "--unshallow");
  await updated(clone, { all: true });
  assert.deepEqual(await homes(clone), { "Own.": "oven/furnace.py::Kiln.fire changed" });
});

Deno.test("a state.json that is damaged, or whose last_commit is an option, is mended and never reaches git", async () => {
  using repo = await fullRepo();
  for (const state of ['{"last_commit": "--output=x"}', '{"last_commit": 7}', "[]", "{", ""]) {
    repo.write({ [STATE]: state });
    await updated(repo);
    assert.equal(stateOf(repo).last_commit, repo.git("rev-parse", "HEAD"));
    assert.ok(!repo.exists("x"));
  }
});

Deno.test("a shadow with a merge conflict waits, with a warning, while the others go on", async () => {
  using repo = await fullRepo();
  await note(repo, FIRE, "Waits.");
  await note(repo, PLAN, "Goes on.");
  repo.commit();
  const clean = repo.read(SHADOW);
  const conflicted = `${clean}<<<<<<< a\n- One.\n=======\n- Two.\n>>>>>>> b\n`;
  repo.write({ [SHADOW]: conflicted });
  repo.edit(FILE, "def fire", "def ignite"), repo.edit("oven/ramp.py", "def plan", "def lay"), repo.commit();
  const { code, stdout, stderr } = await repo.run(["update"]);
  assert.equal(code, 0);
  assert.match(stderr, /kiln.py.md has a merge conflict/);
  assert.match(stdout, /moved +oven\/ramp.py::plan -> oven\/ramp.py::lay\n.*Goes on/);
  assert.equal(repo.read(SHADOW), conflicted);
  repo.write({ [SHADOW]: clean });
  await updated(repo);
  assert.equal((await homes(repo))["Waits."], `${FILE}::Kiln.ignite fresh`);
});

Deno.test("a shadow that is kept out of git follows a switch of branch, and the switch back", async () => {
  using repo = Repo.create(OVEN);
  await repo.json("init", "--local");
  await note(repo, FIRE, "Own.", DREAMT);
  repo.git("switch", "-qc", "topic");
  repo.edit(FILE, "def fire", "def ignite"), rename(repo, FILE, "kiln.py"), repo.commit();
  await updated(repo);
  repo.git("switch", "-q", "main");
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": `${FIRE} fresh` });
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("a package's own shadow is updated from its folder, and the outer one leaves it alone", async () => {
  using repo = Repo.create({ ...OVEN, "oven/.shadow/_prefs.md": "# Preferences\n" });
  await repo.json("init");
  await repo.json("-C", "oven", "record", "kiln.py::fire", "Own.");
  repo.commit();
  repo.edit(FILE, "def fire", "def ignite"), rename(repo, FILE, "oven/furnace.py"), repo.commit();
  await repo.json("update");
  assert.ok(!repo.exists(".shadow/oven"));
  const { changes } = await repo.json("-C", "oven", "update");
  const { file, symbol } = changes.find(({ id }) => id);
  assert.deepEqual([file, symbol], ["furnace.py", "Kiln.ignite"]);
});

Deno.test("with no shadow, update says how to start one", async () => {
  using repo = Repo.create(OVEN);
  const { code, stderr } = await repo.run(["update"]);
  assert.equal(code, 2);
  assert.match(stderr, /record a note, or run `shadow-ls init`/);
  assert.ok(!repo.exists(".shadow"));
});
