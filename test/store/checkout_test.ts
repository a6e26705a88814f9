import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { check } from "../../src/check/mod.ts";
import { findNote } from "../../src/notes/find.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { meditate } from "../../src/upkeep/meditate/mod.ts";
import { readCursor, writeCursor } from "../../src/upkeep/update/cursor.ts";
import { init, renameFiles, update } from "../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../support/kiln.ts";
import { findProgram } from "../support/programs.ts";
import { Repo } from "../support/repo.ts";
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
} from "../upkeep/update/support.ts";

const MODES = {
  "a cone": (repo, folders) => repo.git("sparse-checkout", "set", "--cone", ...folders),
  "a sparse index": (repo, folders) => repo.git("sparse-checkout", "set", "--cone", "--sparse-index", ...folders),
  "patterns": (repo, folders) => repo.git("sparse-checkout", "set", "--no-cone", ...folders.map((name) => `/${name}/`)),
  "skip-worktree": (repo, folders) => {
    const files = repo.git("ls-files").split("\n").filter((file) =>
      !folders.some((name) => file.startsWith(`${name}/`))
    );
    repo.git("update-index", "--skip-worktree", ...files);
    for (const file of files) repo.write({ [file]: null });
  },
};

async function notedRepo() {
  const repo = await fullRepo();
  await note(repo, FIRE, "Own.", DREAMT);
  await note(repo, SET, "Involved.", { ...DREAMT, alsoInvolves: [COOL] });
  await note(repo, SET, "Across.", { ...DREAMT, alsoInvolves: [FIRE, PLAN] });
  repo.commit();
  return repo;
}

for (const [mode, keepOnly] of Object.entries(MODES)) {
  Deno.test(`with ${mode}, code that is left out is unknown, and notes that are left out are not overwritten`, async () => {
    using origin = await notedRepo();
    using repo = cloneOf(origin);
    keepOnly(repo, ["ui", ".shadow"]);
    await update(await projectOf(repo), { all: true });
    await meditate(await projectOf(repo));
    assert.equal(repo.git("status", "--porcelain", "--", ".", ":!*_index.md", ":!*state.json"), "");
    assert.deepEqual(Object.values(await homes(repo)).map((home) => home.split(" ").at(-1)), [
      "unknown",
      "unknown",
      "unknown",
    ]);
    assert.deepEqual((await check(await projectOf(repo))).filter(({ code }) => code !== "note"), []);
    await assert.rejects(note(repo, FIRE, "New."), /not checked out/);

    using other = cloneOf(origin);
    keepOnly(other, ["oven", "ui"]);
    await assert.rejects(note(other, FIRE, "New."), /not checked out/);
    await assert.rejects(async () => init(await projectOf(other)), /not checked out/);
    assert.equal(other.git("status", "--porcelain"), "");
    const said = [];
    await openProject(new Shadow(other.root), { warn: (message) => said.push(message) });
    assert.match(said.join(), /Notes may be missing/);
  });
}

Deno.test("a change or a move outside the checkout is followed, and judged when the file is back", async () => {
  using repo = await notedRepo();
  await update(await projectOf(repo));
  repo.edit(FILE, "too hot", "far too hot");
  rename(repo, "ui/dial.py", "oven/dial.py");
  repo.commit();
  MODES["a cone"](repo, ["ui", ".shadow"]);
  await update(await projectOf(repo));
  assert.equal((await homes(repo))["Involved."], `oven/dial.py::Dial.set ${COOL} unknown`);
  assert.doesNotMatch(repo.read(SHADOW), /uncertain/);
  repo.git("sparse-checkout", "disable");
  await update(await projectOf(repo));
  assert.match(repo.read(SHADOW), /Own\.\n.*uncertain/);
});

Deno.test("a note whose ledger is left out is unknown", async () => {
  using repo = await notedRepo();
  repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/.shadow/_meta/ledger/");
  assert.equal((await homes(repo))["Own."], `${FIRE} unknown`);
  await assert.rejects(note(repo, FIRE, "New."), /not checked out/);
});

Deno.test("the files of a submodule that is not initialised are unknown", async () => {
  using library = Repo.create(OVEN);
  using repo = Repo.create({ "a.py": "x = 1\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  await note(repo, `lib/${FIRE}`, "Own.", DREAMT);
  repo.commit();
  repo.git("submodule", "deinit", "-q", "lib");
  await update(await projectOf(repo), { all: true });
  assert.deepEqual(await homes(repo), { "Own.": `lib/${FIRE} unknown` });
  assert.doesNotMatch(repo.read(`.shadow/lib/${FILE}.md`), /uncertain|ORPHANED/);
});

Deno.test("notes that an earlier release demoted for a file that was left out are restored", async () => {
  using repo = await notedRepo();
  // What it left: the marks of a deleted file, and a cursor that knows nothing of that file.
  repo.write({ [FILE]: null });
  await update(await projectOf(repo));
  const shadow = new Shadow(repo.root);
  const { commit, stamps } = readCursor(shadow);
  writeCursor(shadow, { commit, stamps, uncommitted: [] });
  assert.match(repo.read(SHADOW), /ORPHANED/);
  repo.git("restore", FILE);
  await update(await projectOf(repo));
  assert.deepEqual((await notesOf(repo)).map(({ status }) => status), ["verified", "verified", "verified"]);
  assert.doesNotMatch(repo.read(SHADOW), /ORPHANED/);
});

const isMac = Deno.build.os === "darwin";
const canMount = Deno.uid() === 0 && ["mkfs.exfat", "mount.exfat-fuse", "losetup"].every(findProgram);

/** Puts exFAT under a project. macOS ignores case as it is. */
function ignoreCase(repo) {
  if (isMac) return null;
  const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();
  run("truncate", "-s", "64M", `${repo.base}/disk`);
  run("mkfs.exfat", `${repo.base}/disk`);
  const device = run("losetup", "--find", "--show", `${repo.base}/disk`);
  try {
    run("mount.exfat-fuse", device, repo.root);
  } finally {
    // The device goes when it is unmounted.
    run("losetup", "--detach", device);
  }
  return { [Symbol.dispose]: () => run("umount", "--lazy", repo.root) };
}

Deno.test("on a disk that ignores case, a rename that changes only that keeps notes and their history", {
  ignore: !isMac && !canMount,
}, async () => {
  using repo = new Repo();
  using _disk = ignoreCase(repo);
  repo.write(OVEN);
  repo.git("init", "-q", "-b", "main");
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.invalid");
  await init(await projectOf(repo));
  const { id, history } = await note(repo, FIRE, "Own.", DREAMT);
  await note(repo, SET, "Across.", { alsoInvolves: [FIRE, PLAN] });
  repo.commit();
  const byUpdate = async () => await update(await projectOf(repo));
  const byEditor = async (from, to) => await renameFiles(await projectOf(repo), [{ from, to }]);
  const renames = [
    [FILE, "oven/Kiln.py", "oven/Kiln.py", byEditor],
    ["oven/Kiln.py", "oven/KILN.py", "oven/KILN.py", byUpdate],
    ["oven", "Oven", "Oven/KILN.py", byEditor],
    ["Oven", "oven", "oven/KILN.py", byUpdate],
  ];
  for (const [from, to, file, follow] of renames) {
    Deno.renameSync(repo.path(from), repo.path(to));
    await follow(from, to);
    const found = await findNote(await projectOf(repo), id);
    assert.deepEqual([found.anchor.file, found.freshness, found.history.recordedAt], [
      file,
      "fresh",
      history.recordedAt,
    ]);
    assert.match((await homes(repo))["Across."], RegExp(`${file}::Kiln.fire .* fresh`));
    assert.ok(new Shadow(repo.root).list("_meta").includes(`_meta/ledger/${file}.jsonl`));
    assert.deepEqual(await faults(repo), []);
    assert.equal(stateOf(repo).total_files, 3);
    await byUpdate();
    assert.deepEqual((await byUpdate()).changes, []);
  }
  // Git has seen no rename, and a disk that minds case gets the old names.
  repo.commit();
  using clone = cloneOf(repo);
  await update(await projectOf(clone));
  assert.ok((await notesOf(clone)).some(({ text }) => text === "Own."));
});
