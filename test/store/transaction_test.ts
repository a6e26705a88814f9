import assert from "node:assert/strict";
import { Cache } from "../../src/store/cache.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { recover, transact } from "../../src/store/transaction.ts";
import { openProject } from "../../src/notes/project.ts";
import { init, update } from "../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";
import {
  DREAMT,
  FILE,
  FIRE,
  fullRepo,
  homes,
  notesOf,
  OVEN,
  rename,
  SHADOW,
  snapshot,
} from "../upkeep/update/support.ts";

Deno.test("a transaction starts again where a file has changed since anything in it looked", async () => {
  using repo = Repo.create({ ".shadow/a.md": "a", ".shadow/b.md": "b" }, { git: true });
  const shadow = new Shadow(repo.root);
  const saves = [{ ".shadow/a.md": "A" }, { ".shadow/b.md": "B!" }];
  await transact(shadow, (tx) => {
    const early = shadow.read("a.md");
    repo.write(saves.shift() ?? {});
    tx.write("a.md", early + tx.read("b.md"));
  });
  assert.equal(repo.read(".shadow/a.md"), "AB!");

  let count = 0;
  const overtaken = transact(shadow, (tx) => {
    tx.write("a.md", "ours");
    repo.write({ ".shadow/a.md": `save ${++count}` });
  });
  await assert.rejects(overtaken, /keeps rewriting/);
  assert.equal(repo.read(".shadow/a.md"), `save ${count}`);
});

for (const isRenamed of [false, true]) {
  Deno.test(`update ends, and keeps every save, when each attempt is overtaken${isRenamed ? " in a renamed file" : ""}`, async () => {
    using repo = await fullRepo();
    await note(repo, FIRE, "Opens the burner.", DREAMT);
    repo.commit();
    repo.edit(FILE, "too hot", "far too hot");
    if (isRenamed) rename(repo, FILE, "oven/furnace.py");
    const saved = [];
    const onProgress = (what, done) => {
      if (what !== "Updating shadows" || done !== 0) return;
      saved.push(`By hand ${saved.length}.`);
      repo.edit(SHADOW, "## `soak`\n", `## \`soak\`\n\n- ${saved.at(-1)}\n  _(verified, source: user)_\n`);
    };
    await update(await projectOf(repo), { onProgress });
    assert.equal(saved.length, 2);
    const notes = (await notesOf(repo)).map(({ text, status }) => `${text} ${status}`).sort();
    assert.deepEqual(notes, [...saved.map((text) => `${text} verified`), "Opens the burner. uncertain"]);
    await update(await projectOf(repo));
    assert.doesNotMatch(Object.values(await homes(repo)).join(), /orphaned/);
  });
}

Deno.test("a file whose shadow cannot be named is passed over with a message", async () => {
  const odd = [`${"x".repeat(250)}.py`, `${"é".repeat(124)}.py`, "a`b.py", "twin.py"];
  using repo = Repo.create({
    ...OVEN,
    ...Object.fromEntries([...odd, "twin.py.md/b.py"].map((file) => [file, "x = 1\n"])),
  });
  const said = [];
  const project = () => openProject(new Shadow(repo.root), { warn: (message) => said.push(message) });
  assert.equal((await init(await project())).files, 4);
  assert.deepEqual(said.map((message) => JSON.parse(/^".*?"/.exec(message)[0])).sort(), odd.toSorted());
  await assert.rejects(note(repo, odd[0], "Lost?"), /too long a name/);
  await note(repo, FIRE, "Opens the burner.");
  repo.commit();
  rename(repo, FILE, `${"y".repeat(251)}.py`);
  await update(await project());
  assert.deepEqual(await homes(repo), { "Opens the burner.": `${FIRE} orphaned` });
});

Deno.test("no plan that is left behind blocks the next write", async () => {
  const step = (path) => ({ path, before: "none", after: "0:0:0", gains: [] });
  const plans = [[step(`${"x".repeat(253)}.md`)], [step("oven")], [step("../out.md")], [null], {}].map((plan) =>
    JSON.stringify(plan)
  );
  using repo = await fullRepo();
  const shadow = new Shadow(repo.root);
  for (const [index, plan] of [...plans, '[{"pa', ""].entries()) {
    repo.write({ ".shadow/_meta/staging/0": "staged", ".shadow/_meta/staging/.gitignore": "*\n" });
    Deno.writeTextFileSync(`${shadow.stateFolder}/plan.json`, plan);
    await recover(shadow);
    assert.equal(repo.git("status", "--porcelain"), "", plan);
    await note(repo, FIRE, `Note ${index}.`);
    repo.commit();
  }
  assert.equal(Object.values(snapshot(repo)).join().match(/- Note \d/g).length, 7);
});

Deno.test("the cache drops what was used longest ago, and never a snapshot", () => {
  using repo = Repo.create({}, { git: false });
  const roomy = new Cache(repo.root, () => true);
  const value = "x".repeat(1000);
  for (const kind of ["snapshots", "outlines"]) for (let key = 0; key < 20; key++) roomy.set(kind, `${key}`, "", value);
  for (const { name } of Deno.readDirSync(repo.path("outlines"))) Deno.utimeSync(repo.path(`outlines/${name}`), 1, 1);
  roomy.set("outlines", "recent", "", value);
  roomy.set("dreams/coverage", "old", "", value);
  for (const { name } of Deno.readDirSync(repo.path("dreams/coverage"))) {
    Deno.utimeSync(repo.path(`dreams/coverage/${name}`), 0, 0);
  }
  const count = (kind) => [...Deno.readDirSync(repo.path(kind))].length;
  const tight = new Cache(repo.root, () => true, 10_000);
  tight.trimIfDue();
  assert.deepEqual([count("snapshots"), count("outlines"), tight.get("outlines", "recent", "")], [20, 7, value]);
  assert.equal(count("dreams/coverage"), 0);
  for (let key = 0; key < 100; key++) tight.set("outlines", `new ${key}`, "", value);
  assert.ok(count("outlines") <= 12);
});
