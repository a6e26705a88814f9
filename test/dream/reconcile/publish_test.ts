import assert from "node:assert/strict";
import { pushDream, reconcile } from "../../../src/dream/reconcile/mod.ts";
import { addOrigin, frogDream, kilnRepo, shadowFiles, withProject } from "../../support/dreams.ts";

const run = (repo, options = {}) => withProject(repo, (project) => reconcile(project, options));
const HARMLESS = { discoveries: [{ anchor: "kiln.mjs::cool", text: "It can go below zero." }] };
const EXPLOIT = {
  discoveries: [
    { anchor: "kiln.mjs::Kiln.fire", text: "An exploit melts it.", labels: ["security"] },
    { anchor: "dial.mjs::turn", text: "The exploit starts here." },
    { ...HARMLESS.discoveries[0], labels: ["security"] },
  ],
  cross_cutting: [{ slug: "exploit-path", refs: ["kiln.mjs::cool", "ramp.mjs::plan"], text: "An exploit crosses." }],
};

Deno.test("--commit takes the shadow alone, and leaves what the user has staged or changed", async () => {
  using repo = kilnRepo();
  frogDream(repo, "plain", HARMLESS);
  repo.write({ "staged.txt": "1", "ramp.mjs": "// Changed\n" });
  repo.git("add", "staged.txt");
  const { commit } = await run(repo, { commit: true });
  assert.equal(commit, repo.git("rev-parse", "HEAD"));
  assert.equal(repo.git("diff", "--name-only", "HEAD~", "HEAD").replace(/^\.shadow\/.*\n?/gm, ""), "");
  assert.equal(repo.git("status", "--porcelain"), " M ramp.mjs\nA  staged.txt");
  assert.equal((await run(repo, { commit: true })).commit, null);
});

Deno.test("--push leaves out a security dream and its child, though they are merged already, until told", async () => {
  using repo = kilnRepo();
  const origin = addOrigin(repo);
  frogDream(repo, "plain", HARMLESS);
  await run(repo, { commit: true });
  const secret = frogDream(repo, "exploit", EXPLOIT);
  const child = frogDream(repo, "exploit-child", {}, { start: secret.branch });
  frogDream(repo, "other", { discoveries: [{ anchor: "kiln.mjs::cool", text: "It subtracts a hundred." }] });
  await run(repo);
  const before = shadowFiles(repo);
  const { stdout } = await repo.run(["reconcile", "--push"]);
  assert.match(stdout, new RegExp(`Pushed to origin.\nLeft out ${secret.id}, ${child.id}.*--publish-security`));
  const history = origin("log", "-p", "main", "--", ".shadow");
  assert.match(history, /subtracts a hundred/);
  assert.doesNotMatch(history, /exploit|security|Kiln\.fire|dial|ramp/i);
  assert.deepEqual(shadowFiles(repo), before);

  const again = await run(repo, { push: true, publishSecurity: true });
  assert.deepEqual([again.heldBack, repo.git("status", "--porcelain")], [[], ""]);
  assert.match(origin("show", "main:.shadow/kiln.mjs.md"), /An exploit melts it/);
});

Deno.test("a dream that shares a claim with a security dream waits with it, and is never committed in part", async () => {
  using repo = kilnRepo();
  const plain = frogDream(repo, "plain", HARMLESS);
  const secret = frogDream(repo, "exploit", EXPLOIT);
  const other = frogDream(repo, "other", {
    discoveries: [{ anchor: "kiln.mjs::cool", text: "It subtracts a hundred." }],
  });
  const { heldBack } = await run(repo, { commit: true });
  assert.deepEqual(heldBack, [plain.id, secret.id].sort());
  assert.deepEqual(repo.git("ls-tree", "-d", "--name-only", "HEAD:.shadow/_dreams"), other.id);
});

Deno.test("No branch takes a security dream to a remote for the first time, whoever committed it", async () => {
  using repo = kilnRepo();
  const origin = addOrigin(repo);
  const plain = frogDream(repo, "plain", HARMLESS);
  const secret = frogDream(repo, "exploit", EXPLOIT);
  const child = frogDream(repo, "child", {}, { start: secret.branch });
  const push = (branch, options) => withProject(repo, (project) => pushDream(project, branch, options));
  await run(repo);
  repo.commit();
  for (const branch of [secret.branch, child.branch, "main"]) {
    assert.deepEqual(await push(branch), { pushed: null, heldBack: [secret.id] });
  }
  assert.deepEqual(await push(plain.branch), { pushed: "origin", heldBack: [] });
  assert.doesNotMatch(origin("log", "-p", "--all"), /exploit/);
  assert.equal((await push(secret.branch, { publishSecurity: true })).pushed, "origin");
  assert.equal((await push(child.branch)).pushed, "origin");
});

Deno.test("--push with no remote is refused before anything is merged, and an ignored shadow is not committed", async () => {
  using repo = kilnRepo({ ".gitignore": ".shadow/\n" });
  frogDream(repo, "plain", HARMLESS);
  await assert.rejects(run(repo, { push: true }), /no remote/);
  assert.equal(repo.exists(".shadow"), false);
  const { code, stderr } = await repo.run(["reconcile", "--commit"]);
  assert.deepEqual([code, repo.git("rev-list", "--count", "HEAD")], [0, "1"]);
  assert.match(stderr, /Git ignores \.shadow/);
  assert.match(repo.read(".shadow/kiln.mjs.md"), /below zero/);
});

Deno.test("A package's own shadow is reconciled and committed by itself", async () => {
  using repo = kilnRepo({ "pkg/a.mjs": "export function a() {}\n", "pkg/.shadow/_prefs.md": "# Preferences\n" });
  const add = (slug, text, labels) => {
    const files = (json) => ({
      "manifest.json": null,
      [`pkg/.shadow/_dreams/${JSON.parse(json).dream_id}/manifest.json`]: json,
    });
    frogDream(repo, slug, { discoveries: [{ anchor: "a.mjs::a", text, labels }] }, { files });
  };
  add("plain", "It does nothing.");
  add("exploit", "An exploit.", ["security"]);
  assert.equal((await repo.run(["reconcile", "--commit"], { cwd: "pkg" })).code, 0);
  const committed = repo.git("show", "HEAD:pkg/.shadow/a.mjs.md");
  assert.deepEqual([/does nothing/.test(committed), /exploit/.test(committed), repo.exists(".shadow")], [
    true,
    false,
    false,
  ]);
});
