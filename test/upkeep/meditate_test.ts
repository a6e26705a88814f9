import assert from "node:assert/strict";
import { meditate, mergeNotes } from "../../src/upkeep/meditate/mod.ts";
import { allStored, findNote } from "../../src/notes/find.ts";
import { crossOf, KILN, note, projectOf, shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const FILE = "oven/kiln.py";
const FIRE = `${FILE}::Kiln.fire`;
const PLAN = "oven/ramp.py::plan";
const SET = "ui/dial.py::Dial.set";
const entry = (text, metadata = "verified, source: exploration", ...more) =>
  [`- ${text}`, `  _(${metadata})_`, ...more].join("\n");

/** Meditates, and checks what must hold after any run. */
async function tidy(repo) {
  const ids = allStored(await projectOf(repo)).map(({ id }) => id);
  const before = repo.git("status", "--porcelain");
  const dry = await meditate(await projectOf(repo), { dryRun: true });
  assert.equal(repo.git("status", "--porcelain"), before);
  const result = await meditate(await projectOf(repo));
  assert.deepEqual(dry.changes, result.changes);
  assert.deepEqual((await meditate(await projectOf(repo))).changes, []);
  for (const id of ids) await findNote(await projectOf(repo), id);
  return { ...result, notes: allStored(await projectOf(repo)) };
}

Deno.test("copies under two headings of one symbol become one note with the higher trust and all labels, refs and dreams", async () => {
  using repo = Repo.create({
    ...KILN,
    ...shadowOf(
      FILE,
      "## `fire`",
      entry(
        "restarts  the ramp",
        "uncertain, source: exploration, labels: [bug]",
        `  Also involves: \`${PLAN}\``,
        "  Dream report: `_dreams/one/`",
      ),
      entry("Only here."),
      "\nA remark of mine.\n",
      "## `class Kiln`",
      "### `Kiln.fire`",
      entry("Restarts the ramp.", "verified, source: user, labels: [security]", "  Dream report: `_dreams/two/`"),
      "## `Kiln`",
      entry("Holds no state."),
    ),
  });
  repo.edit(FILE, "return heat", "return 0");
  repo.commit();
  const { notes } = await tidy(repo);
  const text = repo.read(`.shadow/${FILE}.md`);
  assert.deepEqual(text.match(/^##+ `.*/gm), ["## `class Kiln`", "### `Kiln.fire`"]);
  assert.deepEqual(notes.map(({ text }) => text), ["Holds no state.", "Restarts the ramp.", "Only here."]);
  assert.deepEqual([notes[1].status, notes[1].source, notes[1].labels, notes[1].refs.length], ["verified", "user", [
    "security",
    "bug",
  ], 1]);
  for (const kept of ["_dreams/one/", "_dreams/two/", "A remark of mine."]) assert(text.includes(kept), kept);
  repo.commit();
  assert.equal((await findNote(await projectOf(repo), notes[2].id)).freshness, "changed");
});

Deno.test("notes move in and out of _cross by the three-file rule, and pointers are mended", async () => {
  using repo = Repo.create({
    ...KILN,
    ...shadowOf(FILE, "## `Kiln.fire`", entry("Wide.", undefined, `  Also involves: \`${PLAN}\`, \`${SET}\``)),
    ...crossOf("narrow", "Narrow.", [PLAN, FIRE]),
    ...crossOf("twin-a", "Twice over.", [FIRE, PLAN, SET]),
    ...crossOf("twin-b", "twice over", [FIRE, PLAN, SET], "verified, source: user, labels: [bug]"),
    ".shadow/ui/dial.py.md":
      "# Shadow: ui/dial.py\n\n## Cross-References\n\n- [Gone](../_cross/gone.md)\n- [B](_cross/twin-b.md) (dream: x)\n",
  });
  const { notes } = await tidy(repo);
  assert.deepEqual(notes.map(({ path, text }) => `${path} ${text}`), [
    "_cross/twin-b.md twice over",
    "_cross/wide.md Wide.",
    "oven/ramp.py.md Narrow.",
  ]);
  assert.match(
    repo.read(".shadow/ui/dial.py.md"),
    /\n\n- \[B\]\(\.\.\/_cross\/twin-b\.md\) \(dream: x\)\n- \[wide\]\(\.\.\/_cross\/wide\.md\)\n$/,
  );
  assert.equal((await repo.run(["check"])).code, 0);
});

Deno.test("notes that are alike or disagree are listed, and never settled", async () => {
  const texts = [
    "When the door opens mid-firing it releases the lock.",
    "When the door opens mid-firing it does not release the lock.",
    "Fails when x < 0.",
    "Fails when x > 0.",
    "A second call restarts the whole ramp.",
    "The second call restarts the ramp.",
    "Is pure.",
  ];
  const refuted = entry("Is pure.", "refuted, source: user");
  using repo = Repo.create({
    ...KILN,
    ...shadowOf(FILE, "## `Kiln.fire`", ...texts.map((text) => entry(text)), refuted),
  });
  const { pairs, notes } = await tidy(repo);
  assert.equal(notes.length, 8);
  assert.deepEqual(pairs.map(({ kind, notes }) => [kind, ...notes.map(({ text }) => texts.indexOf(text))]), [
    ["contradiction", 0, 1],
    ["contradiction", 2, 3],
    ["contradiction", 6, 6],
    ["near-duplicate", 4, 5],
  ]);
});

Deno.test("merging two notes keeps the first text and both ids, and an agent cannot merge away a person's", async () => {
  using repo = Repo.create(KILN);
  const mine = await note(repo, FIRE, "Restarts the ramp.");
  const theirs = await note(repo, FIRE, "The ramp restarts.", { source: "exploration", via: "agent", labels: ["bug"] });
  await assert.rejects(mergeNotes(await projectOf(repo), theirs, mine, { by: "agent" }), /person's/);
  const merged = await repo.json("meditate", "--merge", `${mine.id},${theirs.id}`);
  assert.deepEqual([merged.text, merged.labels, merged.via, merged.freshness], [
    "Restarts the ramp.",
    ["bug"],
    null,
    "fresh",
  ]);
  assert.equal((await findNote(await projectOf(repo), theirs.id)).id, mine.id);
});
