import assert from "node:assert/strict";
import { prune } from "../../src/dream/prune.ts";
import { reconcile } from "../../src/dream/reconcile/mod.ts";
import { addOrigin, commitOnto, frogDream, kilnRepo, withProject } from "../support/dreams.ts";

const saying = (text) => ({ discoveries: [{ anchor: "kiln.mjs::cool", text }] });
const branches = (repo) => repo.git("branch", "--list", "dream/*", "--format=%(refname:short)").split("\n");

Deno.test("Prune deletes a branch only when the archive has all that it holds", async () => {
  using repo = kilnRepo();
  const make = (slug, options) => frogDream(repo, slug, saying(`About ${slug}.`), options);
  const [safe, newer, used, thin, parent] = ["safe", "newer", "used", "thin", "parent"].map((slug) => make(slug));
  make("unlisted", { files: { ".shadow/ramp.mjs.md": "# Shadow: ramp.mjs\n\n## `plan`\n\n- Only here.\n" } });
  frogDream(repo, "refused", { discoveries: ["It names no code."] });
  await withProject(repo, reconcile);
  commitOnto(repo, `refs/heads/${newer.branch}`, newer.tip, { "more.mjs": "2;\n" });
  repo.git("worktree", "add", "-q", `${repo.base}/mine`, used.branch);
  repo.write({ [`${thin.folder}/patch.diff`]: null });
  make("child", { start: parent.branch });

  const all = branches(repo);
  const dry = await withProject(repo, (project) => prune(project, { dryRun: true }));
  assert.deepEqual(branches(repo), all);
  const { deleted, kept } = await withProject(repo, prune);
  assert.deepEqual({ deleted, kept }, dry);
  assert.deepEqual(deleted, [{ branch: safe.branch, tip: safe.tip }]);
  assert.deepEqual(branches(repo), all.slice(1));
  const reasons = [
    /changed since/,
    /checked out/,
    /lacks its patch/,
    /builds on it/,
    /a note/,
    /a note/,
    /not been reconciled/,
  ];
  for (const [at, reason] of reasons.entries()) assert.match(kept[at].reason, reason);
});

Deno.test("Prune leaves a remote's branches unless told to push, and a cycle of parents hangs nothing", async () => {
  using repo = kilnRepo();
  const origin = addOrigin(repo);
  const files = (json) => {
    const manifest = JSON.parse(json);
    return { "manifest.json": JSON.stringify({ ...manifest, parent_branch: manifest.branch }) };
  };
  const { branch } = frogDream(repo, "loop", saying("Round."), { files });
  repo.git("push", "-q", "origin", branch);
  await withProject(repo, (project) => reconcile(project, { commit: true }));
  const kept = await repo.run(["dream", "prune"], { env: { SHADOWFROG_KEEP_BRANCHES: "1" } });
  assert.match(kept.stdout, /Kept .*SHADOWFROG_KEEP_BRANCHES/);
  assert.equal((await withProject(repo, prune)).deleted.length, 1);
  assert.match(origin("branch"), /loop/);
  await withProject(repo, (project) => prune(project, { push: true }));
  assert.doesNotMatch(origin("branch"), /loop/);
});
