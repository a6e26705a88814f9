import assert from "node:assert/strict";
import { fix } from "../../../src/check/fix.ts";
import { confirm, forget, refute } from "../../../src/notes/write/correct.ts";
import { update } from "../../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";
import {
  cloneOf,
  COOL,
  DREAMT,
  faults,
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
  stateOf,
  updated,
} from "../update/support.ts";

const sync = async (repo) => await update(await projectOf(repo));
const correct = (how) => async (repo) => await how(await projectOf(repo), (await notesOf(repo))[0], { by: "person" });

/** Does `theirs` on a branch and `ours` on main, merges them, and gives the paths in conflict. */
async function merge(repo, ours, theirs) {
  repo.commit("Base");
  repo.git("switch", "-qc", "topic");
  await theirs(repo), repo.commit("Theirs");
  repo.git("switch", "-q", "main");
  await ours(repo), repo.commit("Ours");
  return conflictsOf(repo, "merge", "--no-edit", "topic");
}

function conflictsOf(repo, ...args) {
  try {
    repo.git(...args);
    return [];
  } catch (error) {
    assert.match(error.message, /CONFLICT/);
    return repo.git("diff", "--name-only", "--diff-filter=U").split("\n");
  }
}

const work = (file, place, name) => async (repo) => {
  repo.write({ [file]: `${repo.read(file)}\n\ndef ${name}(): pass\n`, [`${name}.py`]: "X = 1\n" });
  await note(repo, place, `From ${name}.`);
  repo.commit();
  await sync(repo);
};

const STARTS = {
  "no shadow": () => Repo.create(OVEN),
  "a full shadow": fullRepo,
  "a full shadow that lags": async () => {
    const repo = await fullRepo();
    await note(repo, SET, "Old.", DREAMT);
    repo.commit();
    repo.edit("ui/dial.py", "def set(self, value)", "def turn(self, value=0)"), repo.write({ "late.py": "Y = 1\n" });
    return repo;
  },
};

for (const [name, start] of Object.entries(STARTS)) {
  Deno.test(`from ${name}, branches that record and update on different files merge with no set-up`, async () => {
    using repo = await start();
    repo.commit();
    using other = cloneOf(repo);
    other.git("switch", "-qc", "other");
    await work("ui/dial.py", "ui/dial.py", "c")(other), other.commit();
    assert.deepEqual(await merge(repo, work(FILE, FIRE, "a"), work("oven/ramp.py", PLAN, "b")), []);
    if (!name.includes("lags")) assert.deepEqual(conflictsOf(repo, "pull", "--no-rebase", other.root, "other"), []);
    await updated(repo);
    const found = await homes(repo);
    assert.deepEqual([found["From a."], found["From b."]], [`${FIRE} fresh`, `${PLAN} fresh`]);
    assert.equal(stateOf(repo).total_discoveries, 3);
  });
}

/** The two ways to settle: each gives the faults that are left after a merge. */
const WAYS = {
  "the driver": async (repo, run) => {
    await repo.json("setup", "git");
    const conflicts = await run();
    const left = await faults(repo);
    assert.equal(conflicts.length > 0, left.length > 0, conflicts.join());
    return left;
  },
  "check --fix": async (repo, run) => {
    await run();
    await fix(await projectOf(repo));
    return await faults(repo);
  },
};

const reword = (words) => (repo) => repo.edit(SHADOW, "Refuses great heat.", words);
const doubt = async (repo) => (repo.edit(FILE, "heat > ", "heat >= "), await sync(repo));
const add = (text, more) => (repo) => note(repo, FIRE, text, more);
const OLD = "verified Refuses great heat.";

/** Ours, theirs, and the notes that result; with none, a clash. */
const MEETINGS = {
  "two notes under one symbol": [add("Ours."), add("Theirs."), [OLD, "verified Ours.", "verified Theirs."]],
  "one note from both": [add("Same.", { labels: ["bug"] }), add("Same."), [OLD, "verified Same."]],
  "a doubt and a refutation": [doubt, correct(refute), ["refuted Refuses great heat."]],
  "a doubt and a rewording": [doubt, reword("Refuses all great heat."), ["uncertain Refuses all great heat."]],
  "a doubt and a deletion": [doubt, correct(forget), []],
  "a refutation and a new note": [correct(refute), add("New."), ["refuted Refuses great heat.", "verified New."]],
  "a deletion and a new note": [correct(forget), add("New."), ["verified New."]],
  "a refutation and a rewording": [correct(refute), reword("Refuses all great heat.")],
  "two rewordings": [reword("Refuses any great heat."), reword("Refuses all great heat.")],
};

for (const [way, settle] of Object.entries(WAYS)) {
  for (const [name, [ours, theirs, expected]] of Object.entries(MEETINGS)) {
    Deno.test(`${way} ${expected ? "settles" : "shows the clash of"} ${name}`, async () => {
      using repo = await fullRepo();
      await add("Refuses great heat.", DREAMT)(repo);
      const left = await settle(repo, () => merge(repo, ours, theirs));
      if (expected) {
        assert.deepEqual(left, []);
        assert.deepEqual((await notesOf(repo)).map(({ status, text }) => `${status} ${text}`), expected);
      } else {
        assert.match(left.join(), /conflict/);
        assert.match(repo.read(SHADOW), /<{7}.*\n- Refuses[^#]*={7}\n- Refuses all great heat[^#]*>{7}/);
      }
    });
  }

  Deno.test(`${way} settles the index, the state, preferences and back-pointers of two people on main`, async () => {
    using repo = await fullRepo();
    using other = cloneOf(repo);
    for (const [each, name] of [[repo, "a"], [other, "b"]]) {
      await note(each, COOL, `Cross ${name}.`, { alsoInvolves: [PLAN, SET] });
      await each.json("record", "--pref", `Prefer ${name}.`);
      await work("ui/dial.py", FIRE, name)(each);
      each.git("restore", "--source=HEAD~", "ui/dial.py");
      await sync(each), each.commit();
    }
    assert.deepEqual(await settle(repo, () => conflictsOf(repo, "pull", "--no-rebase", other.root, "main")), []);
    assert.equal((await notesOf(repo)).length, 6);
    assert.match(repo.read(".shadow/_index.md"), /Total files: 5 [^]*\| a.py .*\n\| b.py /);
    await updated(repo);
    assert.match(repo.read(".shadow/_index.md"), /Total files: 5 \| Symbols: 9 \| Discoveries: 2/);
    const { total_files, total_symbols, total_discoveries } = stateOf(repo);
    assert.deepEqual([total_files, total_symbols, total_discoveries], [5, 9, 2]);
  });

  const REFACTORINGS = {
    "symbol": [(repo) => repo.edit(FILE, "def fire", "def ignite"), `${FILE}::Kiln.ignite`],
    "file": [(repo) => rename(repo, FILE, "oven/furnace.py"), "oven/furnace.py::Kiln.fire"],
  };
  for (const [what, [refactor, home]] of Object.entries(REFACTORINGS)) {
    Deno.test(`after ${way} and an update, a note is on the ${what} that the other branch renamed`, async () => {
      using repo = await fullRepo();
      await add("Old.")(repo);
      const theirs = async (repo) => (refactor(repo), await sync(repo));
      assert.deepEqual(await settle(repo, () => merge(repo, add("New."), theirs)), []);
      repo.commit();
      await updated(repo);
      assert.deepEqual(await homes(repo), { "Old.": `${home} fresh`, "New.": `${home} fresh` });
    });
  }

  Deno.test(`after ${way}, a refutation stands on a note that the other branch moved`, async () => {
    using repo = await fullRepo();
    await add("Old.", DREAMT)(repo);
    const theirs = async (repo) => (repo.edit(FILE, "def fire", "def ignite"), await sync(repo));
    assert.deepEqual(await settle(repo, () => merge(repo, correct(refute), theirs)), []);
    const [{ status, symbol, history }, twin] = await notesOf(repo);
    assert.deepEqual([status, symbol, history.closed?.by, twin], ["refuted", "Kiln.ignite", "person", undefined]);
  });
}

Deno.test("check --fix keeps each status with its note where git tore them apart, and keeps an edit made since", async () => {
  for (const isEdited of [false, true]) {
    using repo = await fullRepo();
    await add("Refuses great heat.")(repo);
    const prepend = (repo) => repo.edit(SHADOW, "- Refuses", "- First.\n  _(verified, source: user)_\n- Refuses");
    assert.deepEqual(await merge(repo, async (repo) => (await correct(refute)(repo), prepend(repo)), prepend), [
      SHADOW,
    ]);
    if (isEdited) repo.edit(SHADOW, "## `soak`\n", "## `soak`\n\nA remark.\n");
    await fix(await projectOf(repo));
    const statuses = (await notesOf(repo)).map(({ status }) => status);
    assert.deepEqual([statuses[0], statuses.at(-1)], ["verified", "refuted"]);
    if (!isEdited) assert.deepEqual([statuses.length, await faults(repo)], [2, []]);
    assert.equal(repo.read(SHADOW).includes("A remark."), isEdited);
  }
});

Deno.test("the driver serves a rebase, and a confirmation outweighs a doubt", async () => {
  using repo = await fullRepo();
  await repo.json("setup", "git");
  await add("Old.", DREAMT)(repo);
  await merge(
    repo,
    async (repo) => (await doubt(repo), await correct(confirm)(repo), add("Ours.")(repo)),
    add("Theirs."),
  );
  repo.git("reset", "-q", "--hard", "HEAD~");
  assert.deepEqual(conflictsOf(repo, "rebase", "topic"), []);
  assert.deepEqual(await homes(repo), {
    "Old.": `${FIRE} fresh`,
    "Ours.": `${FIRE} fresh`,
    "Theirs.": `${FIRE} changed`,
  });
});

Deno.test("setup git is undone by --remove, changes nothing twice or in a dry run, and keeps a user's attributes", async () => {
  using repo = Repo.create({ ...OVEN, ".shadow/.gitattributes": "*.md text\n" });
  const config = repo.read(".git/config");
  assert.equal((await repo.json("setup", "git", "--dry-run")).changes.length, 2);
  assert.equal(repo.read(".git/config") + repo.git("status", "--porcelain"), config);
  await repo.json("setup", "git");
  assert.match(repo.git("check-attr", "-a", SHADOW), /merge: shadow\n.*text: set/);
  assert.deepEqual((await repo.json("setup", "git")).changes, []);
  await repo.json("setup", "git", "--remove");
  assert.equal(repo.read(".git/config"), config);
});

Deno.test("where the program has gone, git merges by lines and neither side is lost", async () => {
  using repo = await fullRepo();
  await repo.json("setup", "git");
  repo.edit(".git/config", "bin/shadow-ls'", "bin/moved-away'");
  assert.deepEqual(await merge(repo, add("Ours."), add("Theirs.")), [SHADOW]);
  assert.match(repo.read(SHADOW), /<{7}[^]*Ours[^]*={7}[^]*Theirs/);
});
