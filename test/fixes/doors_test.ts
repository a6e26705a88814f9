import assert from "node:assert/strict";
import { FixHistory, undoFix } from "../../src/code/fixes/mod.ts";
import { isFilled } from "../../src/code/fixes/stored.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { answer, editEvent, event, hook, KILN } from "../hook/support.ts";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";

const BUGGY = "return heat - 1";
const FIXED = "return max(heat - 1, 0)";
const head = (repo) => repo.git("rev-parse", "HEAD").trim();

/** A project with an empty shadow and one fix. */
function fixed() {
  const repo = Repo.create({ "kiln.py": KILN, ".shadow/_prefs.md": "# Preferences\n" });
  repo.edit("kiln.py", BUGGY, FIXED);
  repo.commit("Fix <b>negative</b> heat\n\nA cold kiln went below zero.");
  return Object.assign(repo, { fix: head(repo) });
}

async function regressions(repo, since = "HEAD") {
  const { findings } = await repo.json("check", "--since", since);
  return findings.filter(({ code }) => code === "regression").map(({ file, line, message }) =>
    `${file}:${line} ${message}`
  );
}

Deno.test("check --since names an undone fix with no cache, across renames, unless told not to", async () => {
  using repo = fixed();
  repo.git("mv", "kiln.py", "oven.py");
  repo.commit("Rename");
  repo.edit("oven.py", FIXED, BUGGY);
  assert.match(
    (await regressions(repo)).join("\n"),
    new RegExp(`^oven.py:7 .*${repo.fix.slice(0, 7)}.*negative</b> heat"$`),
  );
  repo.write({ ".git-blame-ignore-revs": `# Sweeps\n${repo.fix}\n` });
  assert.deepEqual(await regressions(repo), []);
  repo.write({ ".git-blame-ignore-revs": "", ".shadow/_config.json": '{"history": false}' });
  assert.deepEqual(await regressions(repo), []);
});

Deno.test("a revert undoes a fix, which then guards nothing until that is reverted", async () => {
  using repo = fixed();
  repo.git("revert", "--no-edit", "HEAD");
  assert.equal((await regressions(repo, "HEAD~")).length, 1);
  repo.git("revert", "--no-edit", "HEAD");
  assert.deepEqual(await regressions(repo, "HEAD~"), []);
  repo.edit("kiln.py", FIXED, BUGGY);
  assert.equal((await regressions(repo)).length, 1);
});

Deno.test("a merge is the fix where only its title says so, and any commit can be undone in today's text", async () => {
  using repo = fixed();
  repo.git("checkout", "-qb", "side");
  repo.edit("kiln.py", "heat * 2", "abs(heat) * 2");
  repo.commit("wip");
  repo.git("checkout", "-q", "-");
  repo.git("merge", "--no-ff", "side", "-m", "Merge pull request #1 from a/side\n\nFix the ramp");
  const project = await openProject(new Shadow(repo.root));
  const history = await FixHistory.at(project);
  assert.deepEqual((await history.of("kiln.py")).map(({ subject }) => subject), [
    "Fix the ramp",
    "Fix <b>negative</b> heat",
  ]);
  const undone = await undoFix(project, (await history.of("kiln.py"))[1], repo.read("kiln.py"));
  assert.equal(undone, KILN.replace("heat * 2", "abs(heat) * 2"));
  await project.close();
});

Deno.test("a shallow clone is said to hide fixes", async () => {
  using repo = fixed();
  repo.write({ ".git/shallow": `${repo.fix}\n` });
  repo.edit("kiln.py", FIXED, BUGGY);
  assert.match((await repo.run(["check", "--since", "HEAD"])).stderr, /shallow clone hides/);
});

Deno.test("show lists a symbol's own fixes", async () => {
  using repo = fixed();
  const { fixes: [fix, ...rest] } = await repo.json("show", "kiln.py::Kiln.cool");
  assert.deepEqual([fix.commit, fix.reason, fix.hasTest, rest], [repo.fix, "A cold kiln went below zero.", false, []]);
  assert.deepEqual((await repo.json("show", "kiln.py::Kiln.fire")).fixes, []);
  assert.match((await repo.run(["show", "kiln.py::Kiln"])).stdout, /Past fixes[^]*below zero/);
});

Deno.test("a session's start has the cache filled, and the hook then holds an undoing edit once", async () => {
  using repo = fixed();
  await hook(repo, event(repo, "SessionStart", { source: "startup" }));
  for (let tries = 0; !isFilled(new Shadow(repo.root), repo.fix); tries++) {
    assert(tries < 600);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const edit = (new_string) => answer(editEvent(repo, { file_path: "kiln.py", old_string: FIXED, new_string }));
  assert.equal(await edit("return max(heat - 2, 0)"), null);
  const { deny, text } = await edit(BUGGY);
  assert(deny && text.includes(repo.fix.slice(0, 7)) && text.includes('"Fix <b>negative<\\/b> heat: A cold'), text);
  assert.equal(await edit(BUGGY), null);
});

Deno.test("the editor warns as one types, lists fixes in a hover, and opens the commit", async () => {
  using repo = fixed();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.edit("kiln.py", FIXED, BUGGY);
  const [warning] = await client.diagnostics("kiln.py", (all) => all.length > 0);
  assert.deepEqual([warning.code, client.covered("kiln.py", warning.range)], ["regression", BUGGY]);
  await client.act("kiln.py", BUGGY, /^Open commit/);
  await client.until(() => "the commit", () => client.shown.length > 0);
  assert.match(Deno.readTextFileSync(new URL(client.shown[0].uri)), /below zero[^]*\+ +return max/);
  await client.edit("kiln.py", BUGGY, FIXED);
  await client.diagnostics("kiln.py", (all) => all.length === 0);
  assert.match(await client.hover("kiln.py", "cool"), /Past fixes.*\n.*Fix \\<b>negative.*\n.*below zero/);
});

Deno.test("the process that fills the cache ends when it has", async () => {
  using repo = fixed();
  assert.equal((await repo.spawn(["--module", "src/hook/fill_fixes.ts", repo.root])).code, 0);
  assert(isFilled(new Shadow(repo.root), repo.fix));
});
