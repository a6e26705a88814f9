import assert from "node:assert/strict";
import { listDreams } from "../../../src/dream/archive/mod.ts";
import { reconcile } from "../../../src/dream/reconcile/mod.ts";
import { forget, refute } from "../../../src/notes/write/correct.ts";
import { toDiscovery } from "../../../src/notes/describe.ts";
import { allStored, assessMany } from "../../../src/notes/find.ts";
import { record } from "../../../src/notes/write/record.ts";
import { commitOnto, frogDream, kilnRepo, PATCH, shadowFiles, TOKEN, withProject } from "../../support/dreams.ts";

const run = (repo, options = {}) => withProject(repo, (project) => reconcile(project, options));
const notesOf = (repo) =>
  withProject(repo, async (project) => (await assessMany(project, allStored(project))).map(toDiscovery));
const saying = (text, more = {}) => ({ discoveries: [{ anchor: "kiln.mjs::cool", text, ...more }] });
const RECEIPT = {
  ...{ version: 1, anchor: "kiln.mjs::cool", command: "true", files: {}, on: "base", commit: "abc1234", exitCode: 0 },
  ...{ output: "", durationMs: 1, tripwire: "reached", sandbox: "none", agent: "command", at: "2031-03-04T09:15:00Z" },
};

Deno.test("Reconcile keeps all of a ShadowFrog dream: every status, file-level notes, labels and preferences", async () => {
  const heading = "# Shadow: kiln.mjs\n\n## `class Kiln`\n\n_No discoveries yet._\n\n## Cross-References\n";
  using repo = kilnRepo({
    ".shadow/kiln.mjs.md": heading,
    ".shadow/_prefs.md": "# Preferences\n\n- Use tenths.\n  _(source: user)_\n",
    ".shadow/_meta/state.json": '{"version": 1, "last_commit": "0123abc", "mine": true}',
  });
  const refs = ["kiln.mjs::cool", "ramp.mjs::plan"];
  const head = repo.git("rev-parse", "HEAD");
  const { id, folder } = frogDream(repo, "all", {
    discoveries: [
      { anchor: "kiln.mjs::Kiln", text: "It has no state." },
      { anchor: "kiln.mjs::File-Level", text: "It imports nothing.", status: "uncertain" },
      { anchor: "ramp.mjs", text: "It is a stub.", labels: ["tech-debt"] },
      { anchor: "kiln.mjs::cool", text: "It stops at zero.", status: "refuted" },
    ],
    cross_cutting: [
      { slug: "units", refs, text: "Both take degrees.", labels: ["bug"], category: "contract" },
      { slug: "units", refs, text: "Neither checks its input." },
    ],
  }, { remote: "origin", files: { ".shadow/_prefs.md": "# Preferences\n\n- Use tenths.\n- No globals.\n" } });

  const result = await run(repo);
  const notes = await notesOf(repo);
  const find = (text) => notes.find((note) => note.text === text);
  assert.deepEqual(result.dreams.map((dream) => [dream.id, dream.discoveries.length]), [[id, 7]]);
  assert.equal(notes.length, 8);
  const { status, receipt, dream, freshness } = find("It has no state.");
  assert.deepEqual([status, receipt, dream, freshness], ["verified", null, id, "fresh"]);
  assert.equal(repo.read(".shadow/kiln.mjs.md").match(/^#+ `(?:class )?Kiln`/gm).length, 1);
  assert.deepEqual([find("It imports nothing.").symbol, find("It imports nothing.").status], [null, "uncertain"]);
  assert.equal(find("It stops at zero.").status, "refuted");
  assert.deepEqual(find("Both take degrees.").labels, ["bug"]);
  assert.equal(find("Neither checks its input.").kind, "cross");
  assert.deepEqual([find("No globals.").via, find("Use tenths.").via], ["agent", null]);
  const state = JSON.parse(repo.read(".shadow/_meta/state.json"));
  assert.deepEqual([state.last_commit, state.mine, state.dream_cycles_completed], ["0123abc", true, 1]);
  assert.equal(repo.read(`${folder}/patch.diff`), PATCH);
  assert.equal(repo.git("rev-parse", "HEAD"), head);
  assert.deepEqual(repo.git("status", "--porcelain").split("\n").filter((line) => !line.includes(" .shadow/")), []);

  const before = shadowFiles(repo);
  assert.deepEqual((await run(repo)).dreams, []);
  assert.deepEqual(shadowFiles(repo), before);
  assert.equal((await repo.run(["check"])).code, 0);
});

Deno.test("An odd manifest is read rightly or refused by name, while the other dreams go on", async () => {
  using repo = kilnRepo();
  const latin1 = new Uint8Array([...new TextEncoder().encode(PATCH.replaceAll("\n", "\r\n")), 0x2b, 0xe9, 13, 10]);
  const files = (json) => ({ "manifest.json": `\uFEFF${json}`, "patch.diff": latin1 });
  const bom = frogDream(repo, "bom", saying("One.", { labels: "bug", also_involves: null }), { files });
  frogDream(repo, "null", { discoveries: null, cross_cutting: null, category: "Bug_Hunting", verdict: "Dead end" });
  frogDream(repo, "words", saying("Two.", { labels: ["Tech Debt", "spooky"], status: "likely", source: "user" }));
  frogDream(repo, "json", {}, { files: { "manifest.json": "{" } });
  frogDream(repo, "verdict", { verdict: "great" });
  frogDream(repo, "id", { dream_id: "another" });
  frogDream(repo, "later", { shadow_ls: { version: 2 } });
  const running = frogDream(repo, "running", {}, { files: { "manifest.json": null } });

  const { dreams, skipped, unfinished } = await run(repo);
  assert.deepEqual(dreams.map(({ title }) => title), ["bom", "null", "words"]);
  assert.deepEqual([dreams[1].category, dreams[1].verdict], ["bug hunting", "dead_end"]);
  const tags = (await notesOf(repo)).map(({ labels, status, via }) => [labels, status, via]);
  assert.deepEqual(tags, [[["bug"], "verified", null], [["tech-debt"], "uncertain", "agent"]]);
  assert.deepEqual(Deno.readFileSync(repo.path(`${bom.folder}/patch.diff`)), latin1);
  const causes = [/-json is not valid JSON/, /-verdict has a wrong "verdict"/, /dream_id "another"/, /later shadow-ls/];
  assert.equal(skipped.length, causes.length);
  for (const [at, cause] of causes.entries()) assert.match(skipped[at].reason, cause);
  assert.deepEqual(unfinished, [running.branch]);
});

Deno.test("A note that names no usable place is reported, and nothing is written outside the shadow", async () => {
  using repo = kilnRepo();
  const anchors = ["../out.mjs::x", "/etc/x::y", ".git/config::z", "the kiln"];
  frogDream(repo, "paths", {
    discoveries: [...anchors.map((anchor) => ({ anchor, text: "Lost." })), "Bare.", ...saying("Kept.").discoveries],
    cross_cutting: [{ slug: "../../escape", refs: ["kiln.mjs::cool"], text: "Across." }],
  });
  const [{ refused, discoveries }] = (await run(repo)).dreams;
  assert.deepEqual(refused.map(({ anchor }) => anchor), [...anchors, ""]);
  assert.deepEqual(discoveries.map(({ text }) => text), ["Kept.", "Across."]);
  assert.ok(repo.exists(".shadow/_cross/escape.md"));
  assert.equal(repo.git("status", "--porcelain"), "?? .shadow/");
});

Deno.test("A shadow file in a merge conflict holds up only the dream that needs it", async () => {
  using repo = kilnRepo({ ".shadow/kiln.mjs.md": "<<<<<<< ours\n=======\n>>>>>>> theirs\n" });
  const stuck = frogDream(repo, "stuck", saying("Late."));
  frogDream(repo, "free", saying("Early.", { anchor: "ramp.mjs::plan" }));
  const { dreams, skipped } = await run(repo);
  assert.deepEqual([dreams.map(({ title }) => title), repo.exists(stuck.folder)], [["free"], false]);
  assert.match(skipped[0].reason, /merge conflict/);
  repo.write({ ".shadow/kiln.mjs.md": null });
  assert.deepEqual((await run(repo)).dreams.map(({ title }) => title), ["stuck"]);
});

Deno.test("A made-up token on someone else's branch does not reach the shadow", async () => {
  using repo = kilnRepo();
  const files = { "patch.diff": `${PATCH}+const token = "${TOKEN}";\r\n`, "report.md": `# Leak\n\n${TOKEN}\n` };
  const { folder } = frogDream(repo, "leak", { ...saying(`It logs ${TOKEN} as the password.`), title: TOKEN }, {
    files,
  });
  assert.equal((await run(repo)).dreams.length, 1);
  assert.doesNotMatch(JSON.stringify(shadowFiles(repo)), new RegExp(TOKEN.slice(4), "i"));
  assert.match(repo.read(".shadow/kiln.mjs.md"), /as the password/);
  assert.ok(
    repo.read(`${folder}/patch.diff`).startsWith(PATCH) && repo.read(`${folder}/patch.diff`).endsWith('";\r\n'),
  );
});

Deno.test("A replayed refutation overturns an exploration note, and only disputes a person's", async () => {
  using repo = kilnRepo();
  await withProject(repo, async (project) => {
    const add = (text, source) => record(project, { anchor: "kiln.mjs::cool", text, source }, { by: "person" });
    await add("Explored.", "exploration");
    await add("Merely doubted.", "exploration");
    await add("A person's.", "user");
    await refute(project, await add("Dismissed.", "exploration"), { by: "person" });
  });
  const claim = (text, status, receipt) => ({ anchor: "kiln.mjs::cool", text, status, receipt });
  frogDream(repo, "again", {
    discoveries: [
      claim("Explored.", "refuted", RECEIPT),
      claim("Merely doubted.", "refuted"),
      claim("A person's.", "refuted", RECEIPT),
      claim("Dismissed.", "verified", RECEIPT),
    ],
  });
  const [{ discoveries }] = (await run(repo)).dreams;
  assert.deepEqual(discoveries.map(({ outcome, status, conflict }) => [outcome, status, conflict !== null]), [
    ["refuted", "refuted", false],
    ["kept", "verified", false],
    ["disputed", "verified", true],
    ["kept", "refuted", false],
  ]);
});

Deno.test("A note is held against the code at its dream's base, also for the child of an experiment", async () => {
  using repo = kilnRepo();
  const changed = repo.read("kiln.mjs").replace("1300", "9");
  const parent = frogDream(repo, "parent", saying("Before."), { files: { "kiln.mjs": changed } });
  frogDream(repo, "child", saying("Child.", { anchor: "kiln.mjs::Kiln.fire" }), { start: parent.branch });
  repo.edit("kiln.mjs", "- 100", "- 200");
  repo.commit();
  const { dreams } = await run(repo);
  assert.deepEqual(dreams.map(({ parent, discoveries }) => [parent, discoveries[0].freshness]), [
    [null, "changed"],
    [parent.id, "fresh"],
  ]);
  assert.doesNotMatch(repo.read("kiln.mjs"), /, 9\)/);
});

Deno.test("A branch that gains a note later brings just that one, and a forgotten note stays away", async () => {
  using repo = kilnRepo();
  const { branch, folder, tip } = frogDream(repo, "grows", saying("First."));
  await run(repo);
  await withProject(repo, async (project) => forget(project, (await assessMany(project, allStored(project)))[0]));
  const manifest = JSON.parse(repo.read(`${folder}/manifest.json`));
  manifest.discoveries.push(...saying("Second.").discoveries);
  commitOnto(repo, `refs/heads/${branch}`, tip, { [`${folder}/manifest.json`]: JSON.stringify(manifest) });
  assert.equal((await run(repo)).dreams.length, 1);
  assert.deepEqual((await run(repo)).dreams, []);
  repo.write({ [folder]: null });
  await run(repo);
  assert.ok(repo.exists(`${folder}/report.md`));
  assert.deepEqual((await notesOf(repo)).map(({ text }) => text), ["Second."]);
});

Deno.test("Results wait on another branch and in a merge, and a dry run writes nothing", async () => {
  using repo = kilnRepo();
  frogDream(repo, "waits", saying("Later."));
  assert.equal((await run(repo, { dryRun: true })).dreams[0].discoveries[0].outcome, "added");
  repo.git("switch", "-qc", "feature");
  assert.match((await run(repo, { onlyOn: "main" })).waiting, /began on main.* feature/);
  repo.git("switch", "-q", "main");
  repo.write({ ".git/MERGE_HEAD": repo.git("rev-parse", "HEAD") });
  assert.match((await run(repo, { onlyOn: "main" })).waiting, /merge is under way/);
  assert.equal(repo.exists(".shadow"), false);
  assert.deepEqual((await withProject(repo, listDreams)).map(({ reconciled }) => reconciled), [false]);
  repo.write({ ".git/MERGE_HEAD": null });
  assert.equal((await run(repo, { onlyOn: "main" })).dreams.length, 1);
});

Deno.test("Reconcile that finds nothing says where it looked, and names the other namespaces", async () => {
  using repo = kilnRepo();
  const { id } = frogDream(repo, "elsewhere", saying("There."), { namespace: "theirs", remote: "origin" });
  const { code, stdout } = await repo.run(["reconcile"]);
  assert.equal(code, 0);
  assert.match(stdout, /remote-tracking branches under dream\/project\/.*theirs/);
  assert.equal((await repo.run(["reconcile", "nonesuch"])).code, 2);
  assert.match((await repo.run(["reconcile"], { env: { DREAM_NAMESPACE: "theirs" } })).stdout, new RegExp(id));
});

Deno.test("Meditate repairs the dream index from the archive", async () => {
  using repo = kilnRepo();
  const [wrong, lost, doubled] = ["wrong", "lost", "doubled"].map((slug) => frogDream(repo, slug));
  await run(repo);
  repo.git("branch", "-D", lost.branch);
  const path = ".shadow/_dreams/_index.md";
  const rows = repo.read(path).split("\n");
  const row = ({ id }) => rows.find((line) => line.includes(id));
  repo.edit(path, row(wrong), `${row(wrong).replace("bug hunting | useful", "unknown | unknown")} mine |`);
  repo.edit(path, row(lost), row(doubled));
  const { changes } = await repo.json("meditate");
  assert.deepEqual(changes.filter(({ file }) => file === path).map(({ message }) => message.split(" of ")[0]), [
    "Corrected the category, verdict",
    "Added the row",
    "Joined the rows",
  ]);
  const expected = [`${row(wrong)} mine |`, row(doubled), row(lost).replace(/\w+ \|$/, "unknown |")];
  assert.deepEqual(repo.read(path).trimEnd().split("\n").slice(4), expected);
  assert.deepEqual((await repo.json("meditate")).changes, []);
});
