/** The real program, with the oldest git that we support first on its PATH. */
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { OLDEST_GIT } from "../../src/git/health.ts";
import { trackedSymlinks } from "../../src/git/symlinks.ts";
import { findProgram, testWith } from "../support/programs.ts";
import { Repo } from "../support/repo.ts";
import { bareNote, bloblessClone, changedRepo, code, withGit } from "./support.ts";

const PROGRAM = `git-${OLDEST_GIT}`;

function runnerFor(repo) {
  Object.assign(repo.env, withGit(repo, { program: findProgram(PROGRAM) }), { SHADOW_LS_TRUST: "1" });
  assert.ok(repo.git("--version").includes(` ${OLDEST_GIT}.`));
  return async (...args) => {
    const { code, stdout, stderr } = await repo.run(args);
    assert.equal(code, 0, `${args}: ${stdout}${stderr}`);
    return stdout + stderr;
  };
}

testWith(
  [PROGRAM],
  "the oldest git finds when a note came, also in a merge, and a blobless clone fetches",
  async () => {
    using origin = changedRepo(["fare", "toll"]);
    origin.git("switch", "-qc", "side");
    origin.write({ "src/tax.py": code("tax", 15) });
    origin.commit();
    origin.git("switch", "-q", "main");
    origin.git("merge", "-q", "--no-ff", "--no-commit", "side");
    origin.write(bareNote("tax"));
    origin.commit("Merge, with a note that neither side had");
    origin.edit("src/tax.py", "15", "16");
    origin.commit();
    using clone = bloblessClone(origin);
    const run = runnerFor(clone);
    const freshness = async () => (await run("list", "--json")).match(/(?<="freshness": ?")\w+/g);
    clone.setOnline(false);
    assert.deepEqual(await freshness(), ["unknown", "unknown", "unknown"]);
    clone.setOnline(true);
    assert.equal(clone.trips(), 1);
    assert.deepEqual(await freshness(), ["changed", "changed", "changed"]);
    // One more trip for the old shadow files, and one for the code. A new process hashes today's files on other
    // threads first, so on a busy machine some of the code misses that trip and takes the next.
    assert.ok([3, 4].includes(clone.trips()), `${clone.trips()} trips`);
  },
);

testWith([PROGRAM], "the oldest git loads a plugin, merges notes, and follows a rename", async () => {
  using repo = Repo.create({
    "a.py": code("fare", 15),
    "house.ts": 'export default { name: "house", diagnostics() { return []; } };',
    ".shadow/_config.json": JSON.stringify({ plugins: [{ path: "house.ts" }] }),
  });
  const run = runnerFor(repo);
  await run("setup", "git");
  repo.commit();
  for (const [branch, claim] of [["one", "Adds fifteen."], ["two", "Asks the tariff every time."]]) {
    repo.git("switch", "-qc", branch, "main");
    await run("record", "a.py::fare", claim);
    repo.commit();
  }
  repo.git("merge", "-q", "--no-edit", "one");
  repo.git("mv", "a.py", "b.py");
  repo.commit();
  await run("update");
  assert.match(repo.read(".shadow/b.py.md"), /(?=[^]*Adds fifteen)(?=[^]*Asks the tariff)/);
  assert.match(await run("doctor"), /^ok +git +git version 2\.30[^]*^ok +settings/m);
});

testWith([PROGRAM, "python3"], "the oldest git carries a dream from its worktree to its notes", async () => {
  using repo = Repo.create({
    "fare.py": "def fare(age):\n    if age < 12:\n        return 1\n    return 2\n",
    "test_fare.py": "import unittest\nfrom fare import fare\n\n\nclass T(unittest.TestCase):\n" +
      "    def test_fare(self):\n        self.assertEqual((fare(3), fare(30)), (1, 2))\n",
  });
  await runnerFor(repo)("dream", "--scope", "fare.py");
  assert.match(repo.read(".shadow/fare.py.md"), /verified, source: exploration/);
});

Deno.test("doctor refuses a git that is too old", async () => {
  using repo = Repo.create();
  const { code, stdout } = await repo.run(["doctor"], { env: withGit(repo, { script: "echo git version 2.9.5" }) });
  assert.deepEqual([code, /2\.9\.5 is too old; install git 2\.30/.test(stdout)], [1, true], stdout);
});

Deno.test("a submodule's symlinks are found, and one that is not checked out has none", async () => {
  using inner = Repo.create();
  symlinkSync("/etc", inner.path("out"));
  inner.commit();
  using repo = Repo.create();
  for (const path of ["lib/in", "off"]) {
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", inner.root, path);
  }
  repo.commit();
  repo.git("submodule", "deinit", "off");
  assert.deepEqual(await trackedSymlinks(repo.root), ["lib/in/out"]);
});
