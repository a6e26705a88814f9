import assert from "node:assert/strict";
import { parseAnchor, printAnchor } from "../../../src/format/anchor.ts";
import { findNote } from "../../../src/notes/find.ts";
import { pendingHomeOf, pendingMoves } from "../../../src/upkeep/pending/find.ts";
import { assessAfter, storedAfter } from "../../../src/upkeep/pending/notes.ts";
import { candidatesFor } from "../../../src/upkeep/update/mod.ts";
import { note, projectOf, shadowOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";
import {
  cloneOf,
  COOL,
  DREAMT,
  FILE,
  FIRE,
  fullRepo,
  homes,
  OVEN,
  PLAN,
  rename,
  SET,
  SHADOW,
  snapshot,
  SOAK,
  SOAK_CODE,
  updated,
} from "./support.ts";

/** As `homes`, for the notes that would be about a file after an update. Looking writes nothing. */
async function pendingIn(repo, file) {
  const before = snapshot(repo);
  const project = await projectOf(repo);
  const moves = await pendingMoves(project, [file]);
  const notes = await assessAfter(project, moves, storedAfter(project, moves, file));
  assert.deepEqual(snapshot(repo), before);
  return Object.fromEntries(notes.map((
    { text, anchor, refs, freshness },
  ) => [text, [...[anchor ?? [], refs].flat().map(printAnchor), freshness].join(" ")]));
}

/** Each gives the place, the change, and where it takes the place. */
const MOVES = {
  "a file rename": [FIRE, (repo) => rename(repo, FILE, "oven/furnace.py"), "oven/furnace.py::Kiln.fire"],
  "a file's move": [FIRE, (repo) => rename(repo, FILE, "a/b/é [x].py"), "a/b/é [x].py::Kiln.fire"],
  "a symbol rename": [FIRE, (repo) => repo.edit(FILE, "def fire", "def ignite"), `${FILE}::Kiln.ignite`],
  "a class rename": [FIRE, (repo) => repo.edit(FILE, "Kiln", "Furnace"), `${FILE}::Furnace.fire`],
  "a move to another file": [SOAK, (repo) => {
    const [rest, cut] = repo.read(FILE).split(/(?=def soak)/);
    repo.write({ [FILE]: rest, "oven/hold.py": cut });
  }, "oven/hold.py::soak"],
  "a rename of file, class and method at once": [FIRE, (repo) => {
    repo.edit(FILE, "Kiln:\n    def fire", "Furnace:\n    def ignite");
    rename(repo, FILE, "oven/furnace.py");
  }, "oven/furnace.py::Furnace.ignite"],
};

for (const [name, [from, change, to]] of Object.entries(MOVES)) {
  for (const isEdited of [false, true]) {
    Deno.test(`a note and all that names its code follow ${name}${isEdited ? ", edited and committed" : ""}`, async () => {
      using repo = isEdited ? await fullRepo() : Repo.create(OVEN);
      const own = await note(repo, from, "Own.", DREAMT);
      await note(repo, PLAN, "Involved.", { alsoInvolves: [from] });
      await note(repo, from, "Cross.", { alsoInvolves: [PLAN, SET] });
      repo.commit();
      if (isEdited) repo.edit(FILE, "heat > self", "heat >= self"), repo.edit(FILE, "drift > ", "drift >= ");
      change(repo);
      if (isEdited) repo.commit();
      const foretold = await pendingIn(repo, parseAnchor(to).file);
      const project = await projectOf(repo);
      assert.equal(printAnchor(await pendingHomeOf(project, await findNote(project, own.id))), to);
      await updated(repo);
      assert.deepEqual(foretold, await homes(repo));

      const freshness = isEdited ? "changed" : "fresh";
      assert.deepEqual(await homes(repo), {
        "Own.": `${to} ${freshness}`,
        "Involved.": `${PLAN} ${to} ${freshness}`,
        "Cross.": `${to} ${PLAN} ${SET} ${freshness}`,
      });
      const moved = await findNote(await projectOf(repo), own.id);
      assert.equal(moved.status, isEdited ? "uncertain" : "verified");
      assert.equal(repo.exists(SHADOW) && /Own|_cross/.test(repo.read(SHADOW)), to.startsWith(FILE));
      assert.match(repo.read(`.shadow/${moved.anchor.file}.md`), /\]\((\.\.\/)+_cross\/cross\.md\)/);
      assert.ok(`_meta/ledger/${FILE}.jsonl` in snapshot(repo));
    });
  }
}

Deno.test("a note follows several renames made since the last update, in a new clone too", async () => {
  using repo = await fullRepo();
  await note(repo, FIRE, "Own.");
  await note(repo, FILE, "Whole.");
  repo.commit();
  repo.edit(FILE, "def fire", "def ignite"), repo.commit();
  rename(repo, FILE, "oven/furnace.py"), repo.commit();
  repo.edit("oven/furnace.py", "Kiln", "Furnace"), repo.commit();
  using clone = cloneOf(repo);
  for (const each of [repo, clone]) {
    await updated(each);
    assert.deepEqual(await homes(each), {
      "Own.": "oven/furnace.py::Furnace.ignite fresh",
      "Whole.": "oven/furnace.py fresh",
    });
  }
});

for (const git of [true, false]) {
  Deno.test(`a note follows code that was never committed, and back again, ${git ? "with" : "without"} git`, async () => {
    using repo = Repo.create({ "a.py": "X = 1\n" }, { git });
    repo.write(OVEN);
    const { id } = await note(repo, FIRE, "Own.");
    for (const [from, to] of [["fire", "ignite"], ["ignite", "light"], ["light", "fire"]]) {
      repo.edit(FILE, `def ${from}`, `def ${to}`);
      await updated(repo);
      assert.deepEqual(await homes(repo), { "Own.": `${FILE}::Kiln.${to} fresh` });
    }
    rename(repo, FILE, "kiln.py");
    await updated(repo);
    assert.deepEqual(await homes(repo), { "Own.": "kiln.py::Kiln.fire fresh" });
    assert.equal((await findNote(await projectOf(repo), id)).anchor.file, "kiln.py");
  });
}

Deno.test("a note that was typed by hand keeps its spelling, its line endings and its baseline as it follows", async () => {
  const typed = shadowOf(
    FILE,
    "## fire",
    "",
    "* Wrapped over",
    "    two lines.",
    "    *(verified, source: user)*",
    "",
    "A remark.",
  );
  using repo = Repo.create({ ...OVEN, [SHADOW]: `\uFEFF${typed[SHADOW].replaceAll("\n", "\r\n")}` });
  repo.edit(FILE, "def fire(self, heat)", "def ignite(self, heat=0)");
  rename(repo, FILE, "oven/furnace.py"), repo.commit();
  await updated(repo);
  repo.commit();
  assert.deepEqual(await homes(repo), { "Wrapped over two lines.": "oven/furnace.py::Kiln.ignite changed" });
  assert.match(repo.read(".shadow/oven/furnace.py.md"), /\* Wrapped over\r\n {4}two lines.\r\n.*\*\r\n\r\nA remark/);
});

Deno.test("a split file's notes go to their own parts, and two joined files' notes to the one", async () => {
  using repo = await fullRepo();
  for (const place of [FIRE, SOAK, PLAN, SET]) await note(repo, place, `On ${place.split("::")[1]}.`);
  repo.write({
    [FILE]: null,
    "oven/body.py": OVEN[FILE].replace(SOAK_CODE, ""),
    "oven/hold.py": SOAK_CODE,
    "oven/ramp.py": null,
    "ui/dial.py": `${OVEN["ui/dial.py"]}\n\n${OVEN["oven/ramp.py"]}`,
  });
  await updated(repo);
  assert.deepEqual(Object.values(await homes(repo)).sort(), [
    "oven/body.py::Kiln.fire fresh",
    "oven/hold.py::soak fresh",
    `${SET} fresh`,
    "ui/dial.py::plan fresh",
  ]);
  assert.ok(!repo.exists(SHADOW) && !repo.exists(".shadow/oven/ramp.py.md"));
});

Deno.test("notes follow a module that becomes a package, a folder's rename, and JavaScript into TypeScript", async () => {
  const script =
    "export function total(rows) {\n  return rows.reduce((sum, row) => sum + row.price * row.count, 0);\n}\n";
  using repo = await fullRepo({ ...OVEN, "ui/__init__.py": "", "cart.js": script });
  for (const place of [PLAN, "ui/__init__.py", "cart.js::total"]) await note(repo, place, `On ${place}.`);
  rename(repo, "oven/ramp.py", "oven/ramp/__init__.py");
  repo.git("mv", "ui", "panel");
  repo.write({ "cart.js": null, "cart.ts": script.replace("(rows)", "(rows: Row[])") });
  await updated(repo);
  assert.deepEqual(Object.values(await homes(repo)).sort(), [
    "cart.ts::total changed",
    "oven/ramp/__init__.py::plan fresh",
    "panel/__init__.py fresh",
  ]);
});

Deno.test("between two likely homes a note is orphaned, and both are offered, the likelier first", async () => {
  using repo = await fullRepo();
  const { id } = await note(repo, SOAK, "Own.");
  const copy = (name, more) => SOAK_CODE.replace("soak", name).replace("drift > ", more);
  repo.edit(FILE, SOAK_CODE, `${copy("rest", "abs(drift) > ")}\n\n${copy("hold", "drift >= ")}`);
  repo.commit();
  const { changes } = await updated(repo);
  const offered = [`${FILE}::hold`, `${FILE}::rest`];
  assert.deepEqual(await homes(repo), { "Own.": `${SOAK} orphaned` });
  assert.deepEqual(changes.find((change) => change.id === id).candidates, offered);
  repo.commit();
  using clone = cloneOf(repo);
  const project = await projectOf(clone);
  const candidates = await candidatesFor(project, await findNote(project, id));
  assert.deepEqual(candidates.map(({ anchor }) => printAnchor(anchor)), offered);
});

Deno.test("a note is orphaned when its symbol's name goes one way and its code another", async () => {
  using repo = await fullRepo();
  await note(repo, SOAK, "Own.");
  repo.edit(FILE, "def soak", "def hold");
  repo.write({ "oven/old.py": "def soak(*args):\n    warn()\n    return hold(*args)\n" });
  await updated(repo);
  repo.commit();
  await updated(repo, { all: true });
  assert.deepEqual(await homes(repo), { "Own.": `${SOAK} orphaned` });
});

const accessor = (name, field) =>
  `def ${name}(request):\n    return request.cached_body(parser, "${field}", strict=True)\n`;
const DECOYS = {
  "a sibling of its pattern": [`${FILE}::read_text`, accessor("read_text", "text"), accessor("read_form", "form"), {
    [FILE]: `${accessor("read_json", "json").replace("True", "False")}\n${accessor("read_text", "text")}`,
  }],
  "an unrelated function in its place": [
    SOAK,
    SOAK_CODE,
    "def vent(flap):\n    flap.open(percent=30)\n    return flap.state\n",
  ],
  "a copy that was there before": [SOAK, SOAK_CODE, "", { "oven/twin.py": SOAK_CODE }],
  "another stub": [`${FILE}::start`, "def start():\n    pass\n", "def stop():\n    pass\n", {
    [FILE]: "def start():\n    pass\n",
  }],
  "another constant of its value": [`${FILE}::RETRIES`, "RETRIES = 3", "COLUMNS = 3", { [FILE]: "RETRIES = 3\n" }],
};

for (const [name, [place, from, to, files]] of Object.entries(DECOYS)) {
  Deno.test(`a deleted symbol's note does not go to ${name}`, async () => {
    using repo = Repo.create({ ...OVEN, ...files });
    await note(repo, place, "Own.");
    repo.edit(FILE, from, to);
    await updated(repo);
    assert.deepEqual(await homes(repo), { "Own.": `${place} orphaned` });
  });
}

Deno.test("a short heading does not pass to a namesake in another class", async () => {
  const typed = shadowOf(FILE, "## `cool`", "", "- Own.", "  _(verified, source: user)_");
  using repo = Repo.create({ ...OVEN, ...typed });
  repo.edit(FILE, "def cool", "def chill");
  repo.edit(FILE, SOAK_CODE, "class Drink:\n    def cool(self):\n        self.add(ice)\n");
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": `${FILE}::Kiln.chill fresh` });
});

Deno.test("a note follows within a file that has a syntax error higher up", async () => {
  using repo = Repo.create({ [FILE]: `x = (\n\n${OVEN[FILE]}` });
  await note(repo, FIRE, "Own.");
  repo.edit(FILE, "def fire(self, heat)", "def ignite(self, heat=0)");
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": `${FILE}::Kiln.ignite changed` });
});

Deno.test("a stub follows its rename where a caller shows the way", async () => {
  using repo = Repo.create({ "a.py": "def start():\n    pass\n", "b.py": "import a\n\nif ready:\n    a.start()\n" });
  await note(repo, "a.py::start", "Own.");
  repo.edit("a.py", "start", "begin"), repo.edit("b.py", "start", "begin");
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": "a.py::begin fresh" });
});

Deno.test("a symbol that is cut, and pasted elsewhere after an update, still takes its note along", async () => {
  using repo = await fullRepo();
  await note(repo, SOAK, "Own.", DREAMT);
  await note(repo, COOL, "Stays.");
  repo.commit();
  repo.edit(FILE, SOAK_CODE, "");
  await updated(repo);
  repo.write({ "oven/hold.py": SOAK_CODE });
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": "oven/hold.py::soak fresh", "Stays.": `${COOL} fresh` });
  assert.match(repo.read(".shadow/oven/hold.py.md"), /verified/);
});

Deno.test("a file that is copied, and deleted after an update, still hands on its notes", async () => {
  using repo = await fullRepo();
  await note(repo, FIRE, "Own.");
  repo.write({ "oven/furnace.py": OVEN[FILE] });
  await updated(repo);
  repo.write({ [FILE]: null });
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": "oven/furnace.py::Kiln.fire fresh" });
  assert.ok(!repo.exists(SHADOW));
});

const javaClass = (header, ...members) => `class ${header} {\n${members.map((member) => `  ${member}\n`).join("")}}\n`;
const DRAIN = "void drain(Tank tank) { while (tank.level() > floor) { valve.open(rate); meter.count(tank); } }";
const GET_HEAT = "int getHeat() { return heat; }";
const LIGHT = "void light() { burner.spark(); }";

/** Each gives the files before and after, and where a method of `Kiln` goes; null where it is in doubt. */
const JAVA = {
  "to a new class under its own name, past a look-alike in its place": [
    { Kiln: javaClass("Kiln", LIGHT, DRAIN) },
    {
      Kiln: javaClass("Kiln", LIGHT, DRAIN.replace("drain", "flush")),
      Pump: javaClass("Pump", DRAIN.replace("floor", "minimum")),
    },
    ["drain", "Pump.drain"],
  ],
  "up to a superclass, slight as it is": [
    { Kiln: javaClass("Kiln extends Oven", LIGHT, GET_HEAT), Oven: javaClass("Oven", DRAIN) },
    { Kiln: javaClass("Kiln extends Oven", LIGHT), Oven: javaClass("Oven", DRAIN, GET_HEAT) },
    ["getHeat", "Oven.getHeat"],
  ],
  "to a new name and body that its caller took up": [
    { Kiln: javaClass("Kiln", DRAIN, "void stop() { drain(main); bell.ring(); }") },
    {
      Kiln: javaClass(
        "Kiln",
        "int empty(Tank tank, int to) { for (; tank.level() > to; ) valve.open(speed); return meter.read(); }",
        "void stop() { log(empty(main, 0)); bell.ring(); }",
      ),
    },
    ["drain", "Kiln.empty"],
  ],
  "nowhere when its name becomes a wrapper round its code": [
    { Kiln: javaClass("Kiln", LIGHT, DRAIN) },
    {
      Kiln: javaClass("Kiln", LIGHT),
      Pump: javaClass("Pump", "void drain(Tank t) { doDrain(t); }", DRAIN.replace("drain", "doDrain")),
    },
    ["drain", null],
  ],
};

for (const [name, [before, after, [method, to]]] of Object.entries(JAVA)) {
  Deno.test(`a Java method's note goes ${name}`, async () => {
    const filesOf = (classes) =>
      Object.fromEntries(Object.entries(classes).map(([name, text]) => [`${name}.java`, text]));
    using repo = Repo.create(filesOf(before));
    const { id } = await note(repo, `Kiln.java::Kiln.${method}`, "Own.");
    repo.write(filesOf(after));
    const project = await projectOf(repo);
    assert.equal((await pendingHomeOf(project, await findNote(project, id)))?.symbol ?? null, to);
  });
}
