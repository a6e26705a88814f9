import assert from "node:assert/strict";
import { init } from "../../../src/upkeep/update/mod.ts";
import { note, projectOf, shadowOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";
import { cloneOf, faults, FILE, FIRE, homes, OVEN, PLAN, SHADOW, snapshot, stateOf, updated } from "./support.ts";

const shadows = (repo) => Object.keys(snapshot(repo)).filter((path) => /^[^_.]|^__/.test(path)).sort();

Deno.test("init gives each source file a shadow and each symbol a heading, and leaves update nothing to do", async () => {
  using repo = Repo.create(OVEN);
  assert.deepEqual(await repo.json("init"), {
    files: 3,
    symbols: 7,
    discoveries: 0,
    created: 3,
    sparse: false,
    local: false,
  });
  assert.deepEqual(repo.read(SHADOW).match(/^#.*/gm), [
    `# Shadow: ${FILE}`,
    "## File-Level",
    "## `class Kiln`",
    "### `Kiln.fire`",
    "### `Kiln.cool`",
    "## `soak`",
    "## Cross-References",
  ]);
  assert.ok(repo.read(SHADOW).includes(`**Lines**: 20 | **Last modified**: ${repo.git("log", "--format=%cs")}`));
  assert.equal(stateOf(repo).last_commit, repo.git("rev-parse", "HEAD"));
  assert.deepEqual((await updated(repo)).changes, []);
});

for (const git of [true, false]) {
  Deno.test(`odd names get shadows, and what is ignored or linked gets none, ${git ? "with" : "without"} git`, async () => {
    const wanted = ["__init__.py", "lib/x.mts", "lib/é [x]+@#.py", "src/build/tool.py"];
    const unwanted = ["build/out.py", "secret/key.py", "vendor/v.go", "a.min.js", "logo.png"];
    const files = Object.fromEntries([...wanted, ...unwanted].map((file) => [file, ""]));
    using repo = Repo.create({ ...files, ".gitignore": "secret/\n" }, { git });
    Deno.symlinkSync("__init__.py", repo.path("link.py"));
    await init(await projectOf(repo));
    assert.deepEqual(shadows(repo), wanted.map((file) => `${file}.md`));
    assert.deepEqual((await updated(repo)).changes, []);
  });
}

Deno.test("a plugin's outlines and the parser's each go to their own file", async () => {
  using repo = Repo.create({ "a.py": "A = 1\n", "b.md": "# Guide\n", "c.py": "C = 1\n" });
  await init(await projectOf(repo));
  assert.match(repo.read(".shadow/c.py.md"), /## `C`/);
  assert.deepEqual((await updated(repo, { all: true })).changes, []);
});

Deno.test("source that is named like the shadow's own files overwrites nothing", async () => {
  using repo = Repo.create({
    "_cross/a.py": "def f(): pass\n",
    "_meta/state.json": "{}",
    "_index": "x",
    "_prefs": "x",
  });
  await init(await projectOf(repo));
  const places = ["_cross/a.py::f", "_meta/state.json", "_index", "_prefs"];
  for (const place of places) await note(repo, place, `On ${place}.`);
  await updated(repo);
  assert.deepEqual(await homes(repo), Object.fromEntries(places.map((place) => [`On ${place}.`, `${place} fresh`])));
  assert.equal(stateOf(repo).total_discoveries, 4);
});

Deno.test("init on an existing shadow only adds lines, and a second one changes nothing", async () => {
  const typed = shadowOf(FILE, "A remark.", "", "## fire", "", "* Typed.", "  *(verified, source: user)*");
  using repo = Repo.create({ ...OVEN, ...typed, ".shadow/.shadowignore": "ui/\n" });
  await note(repo, PLAN, "Recorded.");
  repo.commit();
  const before = await homes(repo);
  await init(await projectOf(repo));
  assert.doesNotMatch(repo.git("diff"), /^-(?!--)/m);
  assert.deepEqual(await homes(repo), before);
  assert.deepEqual(shadows(repo), [`${FILE}.md`, "oven/ramp.py.md"]);
  assert.deepEqual(await faults(repo), []);
  const once = snapshot(repo);
  await init(await projectOf(repo));
  assert.deepEqual(snapshot(repo), once);
});

Deno.test("init after a rename leaves the note for update to carry over", async () => {
  using repo = Repo.create(OVEN);
  await note(repo, FIRE, "Own.");
  repo.commit();
  repo.edit(FILE, "def fire", "def ignite"), repo.git("mv", "oven", "stove"), repo.commit();
  await init(await projectOf(repo));
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": "stove/kiln.py::Kiln.ignite fresh" });
});

Deno.test("a sparse, local shadow has no files and leaves git clean; a committed one cannot become local", async () => {
  using repo = Repo.create(OVEN);
  assert.match((await repo.run(["init", "--sparse", "--local"])).stdout, /It is sparse[^]*It is local/);
  await updated(repo);
  assert.deepEqual(shadows(repo), []);
  assert.equal(repo.git("status", "--porcelain"), "");
  repo.write({ ".shadow/.gitignore": null }), repo.commit();
  const { code, stderr } = await repo.run(["init", "--local"]);
  assert.equal(code, 2);
  assert.match(stderr, /git rm -r --cached/);
});

Deno.test("init works before the first commit, and gives no false date in a shallow clone", async () => {
  using fresh = Repo.create(OVEN, { git: false });
  fresh.git("init", "-q");
  assert.equal((await init(await projectOf(fresh))).files, 3);
  assert.deepEqual((await updated(fresh)).changes, []);
  using repo = Repo.create(OVEN);
  repo.commit();
  using clone = cloneOf(repo, "--depth=1");
  await init(await projectOf(clone));
  assert.match(clone.read(SHADOW), /Last modified\*\*: unknown/);
});

Deno.test("a source file that is too large is passed over, with a warning", async () => {
  using repo = Repo.create({ ...OVEN, "huge.py": "#".repeat(6_000_000) });
  const { code, stderr } = await repo.run(["init"]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /huge.py is past the size limit/);
  assert.ok(repo.exists(SHADOW) && !repo.exists(".shadow/huge.py.md"));
  await repo.json("update", "--all");
});
