import assert from "node:assert/strict";
import * as fc from "fast-check";
import { check } from "../../src/check/mod.ts";
import { runChecks } from "../../src/cli/doctor.ts";
import { GitError } from "../../src/errors.ts";
import { headOf } from "../../src/git/folders.ts";
import { isAncestor } from "../../src/git/log.ts";
import { objectAt, objectIds } from "../../src/git/objects.ts";
import { diffCommits } from "../../src/git/tree.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { update } from "../../src/upkeep/update/mod.ts";
import { connect } from "../mcp/client.ts";
import { runs } from "../support/fuzz.ts";
import { note, projectOf } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";
import { bloblessClone, changedRepo, code, damage, watched, withGit } from "./support.ts";

const gitCheck = async (repo) => (await runChecks(new Shadow(repo.root))).find(({ name }) => name === "git");

for (const name of ["HEAD~:src/fare.py", "HEAD~:.shadow/src/fare.py.md", "HEAD~:src", "HEAD~"]) {
  for (const content of ["junk", null]) {
    Deno.test(`with ${name} ${content ? "corrupt" : "lost"}, freshness is unknown until it is mended`, async () => {
      using repo = changedRepo();
      const mend = damage(repo, name, content);
      const { warnings, freshness } = await watched(repo);
      assert.deepEqual([await freshness(), await freshness()], [["unknown"], ["unknown"]]);
      assert.equal(warnings.length, 1, warnings.join("\n"));
      assert.match(warnings[0], /git \S+ failed: /);
      await assert.rejects(update(await projectOf(repo)), GitError);
      assert.equal(repo.git("status", "--porcelain"), "");
      mend();
      assert.deepEqual([await freshness(), await (await watched(repo)).freshness()], [["changed"], ["changed"]]);
      assert.ok((await update(await projectOf(repo))).changes.some(({ type }) => type === "changed"));
    });
  }
}

Deno.test("a renamed function's note is neither orphaned nor passed by a gate while its old text cannot be read", async () => {
  using repo = Repo.create({ "a.py": code("fare", 15) });
  await note(repo, "a.py::fare", "Adds fifteen.", { source: "exploration", labels: ["bug"] });
  repo.commit();
  repo.edit("a.py", "def fare", "def price");
  repo.commit();
  const mend = damage(repo, "HEAD~:a.py", null);
  await assert.rejects(update(await projectOf(repo)), /missing from the repository/);
  await assert.rejects(check(await projectOf(repo), { since: "HEAD~" }), GitError);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.match((await gitCheck(repo)).message, /missing from the repository/);
  mend();
  await update(await projectOf(repo));
  assert.match(repo.read(".shadow/a.py.md"), /`price`\n\n- Adds fifteen.\n.*verified/);
});

Deno.test("a blobless clone says unknown offline, and then fetches for all its notes at once", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `fare${index}`);
  using origin = changedRepo(names);
  using clone = bloblessClone(origin);
  clone.setOnline(false);
  const { warnings, freshness } = await watched(clone);
  assert.deepEqual(await freshness(), names.map(() => "unknown"));
  assert.deepEqual([warnings.length, /no route/.test(warnings[0]), clone.trips()], [1, true, 1]);
  assert.match((await gitCheck(clone)).message, /cannot reach its remote.*no route/);
  clone.setOnline(true);
  const before = clone.trips();
  assert.deepEqual(await freshness(), names.map(() => "changed"));
  // One trip for the old shadow files, which say what code to ask for, and one for that code.
  assert.equal(clone.trips() - before, 2);
});

Deno.test("update in a blobless clone follows many renames with one trip for their old texts", async () => {
  const names = Array.from({ length: 6 }, (_, index) => `fare${index}`);
  using origin = Repo.create(Object.fromEntries(names.map((name, index) => [`${name}.py`, code(name, index)])));
  for (const name of names) await note(origin, `${name}.py::${name}`, `Asks the tariff for ${name}.`);
  origin.commit();
  for (const name of names) {
    origin.edit(`${name}.py`, "def fare", "def price");
    origin.commit();
  }
  using clone = bloblessClone(origin);
  clone.setOnline(false);
  await assert.rejects(update(await projectOf(clone)), /no route/);
  assert.equal(clone.git("status", "--porcelain"), "");
  clone.setOnline(true);
  await update(await projectOf(clone));
  for (const name of names) assert.match(clone.read(`.shadow/${name}.py.md`), /`price\d`\n\n- Asks/);
  assert.equal(clone.trips(), 2);
});

Deno.test("what was never committed is not asked of a remote, and is no failure", async () => {
  using origin = changedRepo();
  using clone = bloblessClone(origin);
  const { past } = await projectOf(clone);
  const id = "12345678".repeat(5);
  assert.deepEqual([await past.find("src/fare.py", id), await past.idAt(id, "src/fare.py"), clone.trips()], [
    null,
    null,
    0,
  ]);
  assert.deepEqual([await diffCommits(origin.root, id, "HEAD"), await isAncestor(origin.root, id, "HEAD")], [
    null,
    false,
  ]);
});

Deno.test("an editor is told the cause, and sees the truth once git answers", async () => {
  using repo = changedRepo();
  const mend = damage(repo, "HEAD~:src/fare.py", "junk");
  await using client = await Client.start(repo);
  await client.open("src/fare.py");
  await client.message(/git cat-file failed/);
  assert.doesNotMatch(JSON.stringify(await client.hover("src/fare.py", "fare")), /has changed/);
  mend();
  assert.match(JSON.stringify(await client.hover("src/fare.py", "fare")), /has changed/);
});

Deno.test("an agent is told the cause in the answer of an MCP tool", async () => {
  using repo = changedRepo();
  const mend = damage(repo, "HEAD~:src/fare.py", "junk");
  await using mcp = await connect(repo);
  const show = () => mcp.call("show", { anchor: "src/fare.py" });
  const { warnings, discoveries: [{ freshness }] } = await show();
  assert.deepEqual([freshness, warnings.length, /git cat-file failed/.test(warnings[0])], ["unknown", 1, true]);
  mend();
  const mended = await show();
  assert.deepEqual([mended.discoveries[0].freshness, mended.warnings], ["changed", undefined]);
});

const FAILURES = {
  "is killed": [(repo) => withGit(repo, { script: "kill -9 $$" }), /SIGKILL/g],
  "refuses the owner": [() => ({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }), /dubious ownership/g],
};

for (const [name, [environmentOf, cause]] of Object.entries(FAILURES)) {
  Deno.test(`when git ${name}, each command names the cause once and changes nothing`, async () => {
    using repo = changedRepo();
    const env = environmentOf(repo);
    for (
      const [command, exit] of [["list --json", 0], ["init", 2], ["status", 2], ["update", 2], [
        "check --since HEAD~",
        2,
      ], ["doctor", 1]]
    ) {
      const { code, stdout, stderr } = await repo.run(command.split(" "), { env });
      assert.deepEqual([code, (stdout + stderr).match(cause)?.length], [exit, 1], `${command}: ${stdout}${stderr}`);
      if (exit === 0) assert.match(stdout, /"freshness": ?"unknown"/);
    }
    assert.equal(repo.git("status", "--porcelain"), "");
    assert.deepEqual(await (await watched(repo)).freshness(), ["changed"]);
  });
}

Deno.test("a failure that release 0.1.0 cached as an answer is not believed", async () => {
  using repo = changedRepo();
  const { cache } = new Shadow(repo.root);
  const head = repo.git("rev-parse", "HEAD");
  const [{ id }] = (await projectOf(repo)).files.read("src/fare.py.md").notes;
  cache.set("origins", "", "", { head, epoch: "e" });
  cache.set("origins", "src/fare.py.md", "e", { head, added: { [id]: "new" }, commits: {} });
  const stamps = Object.fromEntries(new Shadow(repo.root).stamps());
  cache.set("update", "cursor", "1", { commit: head, uncommitted: [], stamps });
  assert.deepEqual(await (await watched(repo)).freshness(), ["changed"]);
  assert.ok((await update(await projectOf(repo))).changes.some(({ type }) => type === "changed"));
});

Deno.test("a damaged branch is not taken for one with no commit", async () => {
  using repo = changedRepo();
  repo.write({ ".git/refs/heads/main": "" });
  await assert.rejects(headOf(new Shadow(repo.root).git), /refs\/heads\/main is damaged/);
});

for (const format of ["sha1", "sha256"]) {
  Deno.test(`ids that are read from ${format} trees are those that git gives, from any folder`, async () => {
    using repo = Repo.create({ "a b/é.py": "1", "a b/a b/x": "2", "x": "3", "a b/x/x": "4" }, { git: false });
    repo.git("init", "-q", `--object-format=${format}`);
    repo.git("add", "-A");
    repo.git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Start");
    const listed = repo.git("ls-tree", "-rtz", "HEAD").split("\0").map((line) => line.split("\t"));
    const truth = new Map(listed.map(([entry, path]) => [path, entry.split(" ")[2]]));
    const path = fc.array(fc.constantFrom("a b", "é.py", "x", "none"), { minLength: 1, maxLength: 3 });
    const paths = Array.from(await fc.sample(path, runs(200)), (parts) => parts.join("/"));
    for (const folder of ["", "a b/"]) {
      const found = await objectIds(repo.path(folder), paths.map((path) => objectAt("HEAD", path)));
      for (const path of paths) assert.equal(found.get(objectAt("HEAD", path)), truth.get(folder + path) ?? null, path);
    }
  });
}
