import assert from "node:assert/strict";
import { changesSince } from "../../src/notes/freshness/changes.ts";
import { confirm } from "../../src/notes/write/correct.ts";
import { findingsIn } from "../../src/notes/findings.ts";
import { notesAbout } from "../../src/notes/find.ts";
import { KILN, note, projectOf, shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const FILE = "oven/kiln.py";
const FIRE = `${FILE}::Kiln.fire`;
const BY_HAND = shadowOf(
  FILE,
  "## `fire`",
  "",
  "- Refuses heat past the limit.",
  "  _(verified, source: exploration)_",
);

async function freshness(repo, overrides = undefined) {
  return (await notesAbout(await projectOf(repo, overrides), FILE)).map((note) => note.freshness).join();
}

function commitDaysAgo(repo, days) {
  repo.env.GIT_COMMITTER_DATE = repo.env.GIT_AUTHOR_DATE = new Date(Date.now() - days * 86_400_000).toISOString();
  repo.commit();
}

Deno.test("layout, comments and a neighbour leave a note fresh; an operator does not; confirming renews it", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Refuses heat past the limit.");
  repo.edit(FILE, '"too hot")', "\n                'too hot',  # says why\n            )");
  repo.edit(FILE, "return 0", "return 1");
  assert.equal(await freshness(repo), "fresh");

  repo.edit(FILE, "heat > LIMIT", "heat >= LIMIT");
  const project = await projectOf(repo);
  const [stale] = await notesAbout(project, FILE);
  assert.equal(stale.freshness, "changed");
  assert.deepEqual((await changesSince(project, stale))[0].lines.filter((line) => line.includes("LIMIT")), [
    "-        if heat > LIMIT:",
    "+        if heat >= LIMIT:",
  ]);
  assert.equal((await confirm(project, stale, { by: "person" })).freshness, "fresh");
});

Deno.test("a change to a symbol that a note involves makes it changed, and a class ignores its members' bodies", async () => {
  using repo = Repo.create(KILN);
  await note(repo, `${FILE}::Kiln`, "Holds no state.");
  await note(repo, FIRE, "Follows the plan.", { alsoInvolves: ["oven/ramp.py::plan"] });
  repo.edit("oven/ramp.py", "sorted", "reversed");
  repo.edit(FILE, "return 0", "return 1");
  assert.equal(await freshness(repo), "fresh,changed");
});

Deno.test("an unsaved buffer counts before the disk", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Refuses heat past the limit.");
  const project = await projectOf(repo);
  project.sources.setBuffer(FILE, project.sources.of(FILE, KILN[FILE].replace("return heat", "return 0")));
  assert.equal((await notesAbout(project, FILE))[0].freshness, "changed");
});

Deno.test("a note whose symbol is gone shows at the top as orphaned, and goes to no neighbour", async () => {
  using repo = Repo.create({ ...KILN, ...BY_HAND });
  repo.edit(FILE, "def fire", "def burn");
  repo.write({ [FILE]: `${repo.read(FILE)}\n\nclass Gun:\n    def fire(self):\n        pass\n` });
  const project = await projectOf(repo);
  const findings = await findingsIn(project, FILE, await notesAbout(project, FILE));
  assert.deepEqual(findings.map(({ code, line }) => [code, line]), [["orphaned", 1]]);
});

Deno.test("a note with no ledger is held against the commit that added it, unless a shallow clone hides that", async () => {
  using repo = Repo.create(KILN);
  repo.edit(FILE, "return heat", "return heat + 1");
  repo.commit();
  repo.write(BY_HAND);
  assert.equal(await freshness(repo), "fresh");
  repo.commit();
  assert.equal(await freshness(repo), "fresh");
  repo.edit(FILE, "heat + 1", "heat + 2");
  repo.commit();
  assert.equal(await freshness(repo), "changed");

  using shallow = new Repo();
  shallow.git("clone", "-q", "--depth=1", `file://${repo.root}`, ".");
  assert.equal(await freshness(shallow), "unknown");
});

Deno.test("with no git, a recorded note has a baseline and a typed one has none", async () => {
  using repo = Repo.create({ ...KILN, ...BY_HAND }, { git: false });
  await repo.json("record", `${FILE}::cool`, "Is instant.");
  repo.edit(FILE, "return 0", "return 1");
  const { discoveries } = await repo.json("list");
  assert.deepEqual(discoveries.map(({ freshness }) => freshness), ["unknown", "changed"]);
});

Deno.test("an exploration note that stays stale expires, and is kept; a person's never does", async () => {
  using repo = new Repo();
  repo.git("init", "-q", "-b", "main");
  Object.assign(repo.env, { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.invalid" });
  repo.write({ ...KILN, ...BY_HAND });
  repo.edit(`.shadow/${FILE}.md`, "## `fire`\n\n", "## `fire`\n\n- Mine.\n  _(verified, source: user)_\n");
  commitDaysAgo(repo, 90);
  repo.edit(FILE, "return heat", "return 0");
  commitDaysAgo(repo, 40);
  assert.equal(await freshness(repo), "changed,expired");
  assert.equal(await freshness(repo, { expireAfterDays: 60 }), "changed,changed");
  assert.equal((await repo.json("search", "refuses")).total, 0);
  assert.equal((await repo.json("search", "refuses", "--all")).total, 1);
});
