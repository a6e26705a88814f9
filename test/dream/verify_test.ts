import assert from "node:assert/strict";
import { CAPPED, CAPPED_FILES, dream, kilnRepo, probeFor, shadowFiles } from "../support/dreams.ts";
import { until } from "../support/programs.ts";
import { LAUNCHER } from "../support/repo.ts";

const verify = async (repo, ...ids) =>
  (await repo.json("verify", ...ids)).discoveries.map((
    { replay, status, freshness },
  ) => [replay.outcome, status, freshness]);

Deno.test("Verify follows a note through the life of its code, with the branch gone", async (t) => {
  using repo = kilnRepo();
  const { branch } = await dream(repo);
  repo.git("branch", "-D", branch);

  await t.step("a fresh note that holds is left as it is", async () => {
    const before = shadowFiles(repo);
    assert.deepEqual(await verify(repo), [["holds", "verified", "fresh"]]);
    assert.deepEqual(shadowFiles(repo), before);
  });
  await t.step("a receipt is found with no ledger, as when ShadowFrog reconciled the dream", async () => {
    repo.write({ ".shadow/_meta/ledger": null });
    assert.equal((await repo.json("verify")).discoveries[0].receipt.command, CAPPED.probe.command);
  });
  await t.step("a probe that reaches uncommitted code and fails refutes it", async () => {
    repo.edit("kiln.mjs", "1300", "1200");
    assert.deepEqual(await verify(repo), [["refuted", "refuted", "changed"]]);
  });
  await t.step("it is verified and fresh again once the probe passes", async () => {
    repo.edit("kiln.mjs", "Math.min(degrees, 1200)", "degrees > 1300 ? 1300 : degrees");
    assert.deepEqual(await verify(repo), [["holds", "verified", "fresh"]]);
  });
  await t.step("a probe that no longer reaches it leaves it uncertain", async () => {
    repo.edit("kiln.mjs", "fire(", "heat(");
    assert.deepEqual(await verify(repo), [["uncertain", "uncertain", "orphaned"]]);
  });
  await t.step("a person's refutation is not reopened", async () => {
    repo.edit("kiln.mjs", "heat(", "fire(");
    const [{ id }] = (await repo.json("list")).discoveries;
    await repo.json("refute", id);
    assert.deepEqual(await verify(repo, id), [["skipped", "refuted", "fresh"]]);
  });
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

Deno.test("A refutation stands while its probe passes, and a probe that never held proves nothing later", async () => {
  using repo = kilnRepo();
  const claim = (text, status, file) => ({
    anchor: "kiln.mjs::cool",
    text,
    status,
    probe: { command: `node ${file}`, files: [file] },
  });
  await dream(repo, {
    files: { "a.mjs": probeFor("cool(0) < 0"), "b.mjs": probeFor("cool(0) === 0") },
    discoveries: [claim("It stops at zero.", "refuted", "a.mjs"), claim("It goes negative.", "refuted", "b.mjs")],
  });
  assert.deepEqual(await verify(repo), [["holds", "refuted", "fresh"], ["skipped", "uncertain", "fresh"]]);
  repo.edit("kiln.mjs", "degrees - 100", "Math.max(0, degrees - 100)");
  assert.deepEqual(await verify(repo), [["refuted", "uncertain", "changed"], ["skipped", "uncertain", "changed"]]);
});

Deno.test("Receipts from another machine wait for trust, which covers a child's inherited patch too", async () => {
  using repo = kilnRepo();
  const parent = await dream(repo, { files: { "limit.mjs": "export const LIMIT = 1300;\n" }, discoveries: [] });
  const files = { "probe.mjs": `import "./limit.mjs";\n${CAPPED_FILES["probe.mjs"]}` };
  await dream(
    repo,
    { files, discoveries: [{ ...CAPPED, probe: { ...CAPPED.probe, on: "dream" } }] },
    "--from",
    parent.id,
  );
  repo.env.XDG_STATE_HOME = `${repo.base}/another-machine`;

  const refused = await repo.run(["verify"]);
  assert.deepEqual([refused.code, /shadow-ls trust/.test(refused.stderr)], [2, true]);
  assert.match((await repo.run(["verify"], { env: { SHADOW_LS_TRUST: "1" } })).stdout, /1 held/);
  assert.match((await repo.run(["trust", "--yes"])).stdout, /node probe\.mjs/);
  assert.deepEqual(await verify(repo), [["holds", "verified", "fresh"]]);
  repo.edit(`.shadow/_dreams/${parent.id}/patch.diff`, "1300", "1301");
  assert.deepEqual(await verify(repo), [["uncertain", "uncertain", "fresh"]]);
});

Deno.test("A gap that mutate found is fixed once a test closes it", async () => {
  const test = (check) =>
    `import assert from "node:assert";\nimport { isHot } from "./heat.mjs";\nassert(isHot(2000) && !isHot(0)${check});\n`;
  using repo = kilnRepo({
    "heat.mjs": "export function isHot(degrees) {\n  return degrees > 1000;\n}\n",
    "heat.test.mjs": test(""),
  });
  await repo.json("dream", "--scope", "heat.mjs::isHot", "--test-command", "node heat.test.mjs");
  assert.deepEqual(await verify(repo), [["holds", "verified", "fresh"]]);
  repo.write({ "heat.test.mjs": test(" && !isHot(1000)") });
  assert.match((await repo.run(["verify"])).stdout, /^1 note: 1 fixed\.$/m);
  const [{ status, fixed }] = (await repo.json("list")).discoveries;
  assert.deepEqual([status, fixed], ["refuted", true]);
});

Deno.test("Ctrl-C ends verify with no worktree left and no note changed", async () => {
  using repo = kilnRepo();
  await dream(repo);
  repo.edit("kiln.mjs", "return Math.min", "while (true);\n    return Math.min");
  const before = shadowFiles(repo);
  const worktrees = () => repo.git("worktree", "list").split("\n").length;
  const child = new Deno.Command(LAUNCHER, { args: ["verify"], cwd: repo.root, env: repo.env, stderr: "piped" })
    .spawn();
  await until("the worktree", () => worktrees() > 1);
  child.kill("SIGINT");
  assert.match(new TextDecoder().decode((await child.output()).stderr), /Interrupted/);
  assert.deepEqual([worktrees(), shadowFiles(repo)], [1, before]);
});
