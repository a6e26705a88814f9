import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import * as fc from "fast-check";
import { blobId } from "../../src/git/objects.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Snapshots } from "../../src/store/snapshots.ts";
import { update } from "../../src/upkeep/update/mod.ts";
import { runs } from "../support/fuzz.ts";
import { note, projectOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";
import { code } from "./support.ts";

const idOf = (text) => blobId(new TextEncoder().encode(text));
const dropCache = (repo) => rmSync(new Shadow(repo.root).cache.folder, { recursive: true, force: true });
const PLAIN = code("fare", 15);
const WINDOWS = `\uFEFF${PLAIN.replaceAll("\n", "\r\n")}`;
const FOLLOWED = /`price`\n\n- Adds fifteen/;

for (const [format, text] of [["sha1", PLAIN], ["sha1", WINDOWS], ["sha256", PLAIN], [null, WINDOWS]]) {
  const name = `${format ?? "no git"}${text === WINDOWS ? ", a BOM and CRLF" : ""}`;
  Deno.test(`a note on uncommitted code follows a rename after the cache is deleted: ${name}`, async () => {
    using repo = Repo.create({}, { git: false });
    if (format) {
      repo.git("init", "-q", `--object-format=${format}`);
      repo.git(
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "--allow-empty",
        "-m",
        "Start",
      );
    }
    repo.write({ "a.py": text });
    // Without git, the state folder is under XDG_STATE_HOME, which only another process can be given.
    await (format ? note(repo, "a.py::fare", "Adds fifteen.") : repo.json("record", "a.py::fare", "Adds fifteen."));
    for (const cache of Deno.readDirSync(repo.path(format ? ".git/shadow-ls" : "../state/shadow-ls/projects"))) {
      const state = repo.path(`${format ? ".git/shadow-ls" : "../state/shadow-ls/projects"}/${cache.name}`);
      rmSync(`${state}/cache`, { recursive: true });
    }
    repo.write({ "a.py": text.replace("def fare", "def price").replace("15", "16") });
    await (format ? update(await projectOf(repo)) : repo.json("update"));
    assert.match(repo.read(".shadow/a.py.md"), FOLLOWED);
  });
}

Deno.test("a note follows from the text that the last update saw, after the cache is deleted", async () => {
  using repo = Repo.create({ "a.py": "def fare():\n    pass\n" });
  await note(repo, "a.py::fare", "Adds fifteen.");
  repo.commit();
  repo.write({ "a.py": PLAIN });
  await update(await projectOf(repo));
  dropCache(repo);
  repo.write({ "a.py": null, "b.py": PLAIN.replace("def fare", "def price") });
  await update(await projectOf(repo));
  assert.match(repo.read(".shadow/b.py.md"), FOLLOWED);
});

Deno.test("the snapshots that release 0.1.0 left in the cache are taken over, and git can read the store", async () => {
  using repo = Repo.create({ ".shadow/_prefs.md": "" });
  const shadow = new Shadow(repo.root);
  const kept = [[await idOf(PLAIN), PLAIN], [await idOf(WINDOWS), WINDOWS.slice(1)]];
  for (const [blob, text] of kept) shadow.cache.set("snapshots", blob, "", text);
  Deno.writeTextFileSync(`${shadow.cache.folder}/snapshots/torn`, '["12');
  await projectOf(repo);
  assert.ok(!existsSync(`${shadow.cache.folder}/snapshots`));
  const snapshots = new Snapshots(shadow);
  for (const [blob, text] of kept) assert.equal(await snapshots.read(blob), text);
  assert.equal(repo.git(`--git-dir=${snapshots.folder}`, "cat-file", "blob", kept[0][0]), PLAIN.trimEnd());
});

Deno.test("any text comes back as it was kept, and a damaged one can be kept again", async () => {
  using repo = Repo.create({ ".shadow/_prefs.md": "" });
  const snapshots = new Snapshots(new Shadow(repo.root));
  for (const text of ["", ...await fc.sample(fc.string({ unit: "binary" }), runs(20))]) {
    for (const blob of [await idOf(text), await idOf(`\uFEFF${text}`)]) {
      await snapshots.keep(blob, text);
      assert.equal(await snapshots.read(blob), text);
    }
  }
  const blob = await idOf(PLAIN);
  await snapshots.keep(blob, PLAIN);
  Deno.writeTextFileSync(`${snapshots.folder}/objects/${blob.slice(0, 2)}/${blob.slice(2)}`, "junk");
  assert.equal(await snapshots.read(blob), null);
  await snapshots.keep(blob, PLAIN);
  dropCache(repo);
  assert.equal(await snapshots.read(blob), PLAIN);
});
