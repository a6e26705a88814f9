import assert from "node:assert/strict";
import { UserError } from "../../src/errors.ts";
import { confirm, forget, refute, resolve } from "../../src/notes/write/correct.ts";
import { toDiscovery } from "../../src/notes/describe.ts";
import { guardFindings } from "../../src/notes/guard.ts";
import { allStored, findNote, notesAbout, notesAt } from "../../src/notes/find.ts";
import { KILN, note, projectOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const FILE = "oven/kiln.py";
const FIRE = `${FILE}::Kiln.fire`;
const receipt = { dream: "d", index: 0, command: "true", commit: "abcdef0", tripwire: "reached" };
const FROM_DREAM = { source: "exploration", dream: { id: "d", receipt } };

Deno.test("the first note makes a sparse shadow, in ShadowFrog's format", async () => {
  using repo = Repo.create(KILN);
  await note(repo, `${FILE}::fire`, "Restarts the ramp.", { labels: ["bug"], alsoInvolves: ["oven/ramp.py::plan"] });
  assert.deepEqual(repo.git("ls-files", "--others").split("\n"), [
    ".shadow/.gitattributes",
    ".shadow/.prettierrc",
    ".shadow/.shadowignore",
    ".shadow/_meta/ledger/oven/kiln.py.jsonl",
    ".shadow/oven/kiln.py.md",
  ]);
  assert(
    repo.read(`.shadow/${FILE}.md`).includes(
      "### `Kiln.fire`\n\n- Restarts the ramp.\n  _(verified, source: user, labels: [bug])_\n  Also involves: `oven/ramp.py::plan`\n",
    ),
  );
});

Deno.test("a note over three files is cross-cutting, shows from each, and takes its pointers with it", async () => {
  using repo = Repo.create(KILN);
  const cross = await note(repo, FIRE, "Heat is in tenths.", {
    alsoInvolves: ["oven/ramp.py::plan", "ui/dial.py::set"],
  });
  assert.equal(cross.kind, "cross");
  assert.match(repo.read(".shadow/ui/dial.py.md"), /\(\.\.\/_cross\/heat-is-in-tenths\.md\)/);
  const project = await projectOf(repo);
  assert.deepEqual((await notesAt(project, { file: "ui/dial.py", symbol: "Dial" })).map(({ id }) => id), [cross.id]);
  await forget(project, cross);
  assert.doesNotMatch(repo.read(".shadow/ui/dial.py.md"), /_cross/);
  await assert.rejects(findNote(project, cross.id), UserError);
});

Deno.test("the same claim again merges, and its opposite does not", async () => {
  using repo = Repo.create(KILN);
  const long = (verb) => `When the door is opened during a long firing with the fan on, it ${verb} the lock at once.`;
  await note(repo, FIRE, long("does release"), { source: "exploration", status: "uncertain", labels: ["bug"] });
  const again = await note(repo, FIRE, long("does  RELEASE").slice(0, -1), { labels: ["security"] });
  assert.deepEqual([again.outcome, again.status, again.source, again.labels], ["merged", "verified", "user", [
    "bug",
    "security",
  ]]);
  assert.equal((await note(repo, FIRE, long("does not release"))).outcome, "added");
});

Deno.test("what a person refuted stays refuted, and a person's note is only disputed", async () => {
  using repo = Repo.create(KILN);
  const project = await projectOf(repo);
  const wrong = await refute(project, await note(repo, FIRE, "Never raises.", FROM_DREAM), { by: "person" });
  assert.equal((await note(repo, FIRE, "Never raises.", FROM_DREAM)).status, "refuted");
  await assert.rejects(confirm(project, wrong, { by: "agent" }), /only a person/);

  const mine = await note(repo, FIRE, "Must stay synchronous.");
  const disputed = toDiscovery(await refute(project, mine, { by: "agent", reason: "It awaits." }));
  assert.equal(disputed.status, "verified");
  assert.match(disputed.conflict, /It awaits/);
  assert.equal(toDiscovery(await confirm(project, mine, { by: "person" })).conflict, null);
  assert.equal(toDiscovery(await resolve(project, mine, { by: "person" })).fixed, true);
});

Deno.test("an agent's note in a person's name has no protection until a person confirms it", async () => {
  using repo = Repo.create(KILN);
  const project = await projectOf(repo);
  const told = await note(repo, FIRE, "Is slow.", { via: "agent" });
  assert.equal((await refute(project, told, { by: "agent" })).status, "refuted");
  assert.equal((await confirm(project, told, { by: "person" })).history.via, null);
  assert.equal((await refute(project, told, { by: "agent" })).status, "verified");
});

Deno.test("an anchor or slug that leads outside is refused, and nothing is written", async () => {
  using repo = Repo.create(KILN);
  Deno.writeTextFileSync(`${repo.base}/outside.py`, "def f(): pass\n");
  Deno.symlinkSync(`${repo.base}/outside.py`, repo.path("link.py"));
  for (
    const anchor of ["../outside.py::f", `${repo.base}/outside.py`, ".git/config", "link.py::f", `${FILE}::nothing`]
  ) {
    await assert.rejects(note(repo, anchor, "Text."), UserError, anchor);
  }
  await assert.rejects(note(repo, FIRE, "Text.", { cross: { slug: "../../x" } }), UserError);
  await assert.rejects(note(repo, FIRE, "x".repeat(10_001)), /limit of 10000/);
  await assert.rejects(note(repo, FIRE, " \n "), /no text/);
  assert(!repo.exists(".shadow"));

  Deno.mkdirSync(repo.path(".shadow"));
  Deno.symlinkSync(repo.base, repo.path(".shadow/oven"));
  await assert.rejects(note(repo, FIRE, "Text."), /symlink/);
  assert(!repo.exists("../kiln.py.md"));
});

Deno.test("a shadow file that is not UTF-8 is left as it is, and the others still show", async () => {
  using repo = Repo.create(KILN);
  await note(repo, "oven/ramp.py::plan", "Sorts.");
  repo.write({ [`.shadow/${FILE}.md`]: Uint8Array.of(45, 32, 0xe9, 10) });
  await assert.rejects(note(repo, FIRE, "Text."), /not UTF-8/);
  assert.deepEqual(allStored(await projectOf(repo)).map(({ text }) => text), ["Sorts."]);
});

Deno.test("the guard is raised by bug, security and people's notes, on their symbol and those that they involve", async () => {
  using repo = Repo.create(KILN);
  const exploration = { source: "exploration" };
  await note(repo, FIRE, "A bug.", { ...exploration, labels: ["bug"] });
  await note(repo, FIRE, "A person's.");
  await note(repo, "oven/ramp.py::plan", "From afar.", { alsoInvolves: [FIRE] });
  await note(repo, FIRE, "Plain.", exploration);
  await note(repo, FIRE, "Refuted.", { labels: ["bug"], status: "refuted" });
  await note(repo, FILE, "On the file.", { labels: ["security"] });
  const project = await projectOf(repo);
  const notes = await notesAbout(project, FILE);
  const before = project.sources.get(FILE);
  const guard = async (from, to) => {
    const after = project.sources.of(FILE, before.text.replace(from, to));
    const findings = await guardFindings(project, notes, { before, after, by: "person" });
    return findings.map(({ id, line }) => `${line} ${notes.find((note) => note.id === id).text}`);
  };
  assert.deepEqual(await guard("return heat", "return -heat"), ["8 A person's.", "8 From afar.", "8 A bug."]);
  assert.deepEqual(await guard("return heat", "return heat  # as given"), []);
  assert.deepEqual(await guard("return 0", "return 1"), []);
});

Deno.test("the notes of code that is saved as UTF-16 are left alone, and record names the cause", async () => {
  const text = 'def größe():\n    return "é"\n';
  using repo = Repo.create({ "a.py": text });
  await note(repo, "a.py::größe", "One.", { source: "exploration" });
  repo.commit();
  repo.write({ "a.py": new Uint8Array(Uint16Array.from(`\uFEFF${text}`, (char) => char.charCodeAt(0)).buffer) });
  const before = repo.read(".shadow/a.py.md");
  await repo.run(["update"]);
  assert.equal(repo.read(".shadow/a.py.md"), before);
  assert.deepEqual((await repo.json("list")).discoveries.map(({ freshness }) => freshness), ["unknown"]);
  await assert.rejects(note(repo, "a.py::größe", "Two."), /a\.py is not UTF-8/);
});

Deno.test("show names a shadow file that it cannot read", async () => {
  using repo = Repo.create({ "a.py": "x = 1\n", ".shadow/a.py.md": new Uint8Array([0xff, 0xfe, 45, 0]) });
  assert.match((await repo.run(["show", "a.py"])).stderr, /a\.py\.md is not UTF-8/);
});
