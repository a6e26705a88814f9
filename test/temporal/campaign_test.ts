import assert from "node:assert/strict";
import { branches, CLAIM, PROBE, quoted, readyTree, script, WAIT } from "../dream/campaign/support.ts";
import { testWith, until } from "../support/programs.ts";
import { agent, Cluster, Server } from "./support.ts";

const SECURITY = { anchor: "ui/dial.js::set", text: "A crafted value opens the door.", labels: ["security"] };

/** One agent for all steps, which does as its task's category says. */
const AGENT = `case $(grep -Eo '"category": ?"[a-z]+' "$SHADOW_DREAM_TASK" | head -1) in
  *investigation) ${
  agent({ before: `printf %s ${quoted(PROBE)} > probe.js; echo "$id" >> trail`, claim: { probe: CLAIM.probe } })
};;
  *security) ${script([SECURITY], { title: "The crafted value" })};;
  *optimization) ${WAIT};;
  *refactoring) echo "Error: 401 for key $MODEL_KEY" >&2; exit 1;;
  *feature) cp "$SHADOW_DREAM_TASK" task.json; env > variables; ${script()};;
esac`;

testWith(["temporal", "node"], "campaigns on two workers", async (t) => {
  await using server = await new Server().start();
  await using cluster = new Cluster(server);
  const { home } = cluster;
  const env = { MODEL_KEY: "plain-words-no-scanner-knows", TEMPORAL_GRPC_META_TEAM: "kiln-team" };
  const workers = await Promise.all([
    cluster.worker(AGENT, { env }),
    cluster.worker(AGENT, { env, clone: cluster.clone("--depth", "1") }),
  ]);
  const dream = (category, ...flags) => cluster.dream(["--category", category, ...flags]).result();
  const onRemote = (branch, file) => home.git("-C", cluster.remote, "show", `${branch}:${file}`);
  let first;

  await t.step("workers fetch new code, judge and push, and take no command from the coordinator", async () => {
    home.write({ "ui/lamp.js": "export function glow(heat) {\n  if (heat > 5) return heat * 2;\n  return 1;\n}\n" });
    const base = home.commit();
    assert.match((await cluster.dream().ended).stderr, /Your commit \w+ is not on origin.*push it first/);
    home.git("push", "-q", "origin", "main");
    const result = await dream("investigation", "--count", "2", "--agent", "command", "--agent-command", "exit 7");
    assert.deepEqual([result.code, result.status, result.base], [0, "finished", base]);
    assert.match(result.stderr, /Workers take no command/);
    cluster.assertLandedOnce(result.dreams);
    assert.deepEqual(
      result.dreams.map(({ title, discoveries }) => [title, discoveries[0].status]),
      Array(2).fill(["Firing at the limit", "verified"]),
    );
    assert.doesNotMatch(await server.history(result.id), /exit 7|Firing at the limit/);
    cluster.assertClean();
    [first] = result.dreams;
  });

  await t.step("a child starts from its parent's branch", async () => {
    const { agent, dreams: [child] } = await dream("investigation", "--from", first.id);
    assert.deepEqual([agent, child.parent, child.outcome], ["command", first.id, "finished"]);
    assert.deepEqual(onRemote(child.branch, "trail").split("\n"), [first.id, child.id]);
  });

  await t.step("a security finding stays on its worker, and the summary says where", async () => {
    const { id, code, dreams: [held] } = await dream("security", "--scope", SECURITY.anchor);
    const { clone, name } = workers.find(({ name }) => name === held.worker);
    assert.equal(code, 0);
    assert(!cluster.pushed().includes(held.branch) && !home.exists(".shadow/ui/dial.js.md"));
    assert.deepEqual(branches(clone), [held.branch]);
    assert.doesNotMatch(await server.history(id), /crafted/);
    const { stdout } = await home.run(["dream", "status"]);
    assert(stdout.includes(`${held.branch} in ${clone.root}, on ${name}`) && !stdout.includes("wait"), stdout);
    await clone.json("reconcile", held.branch);
    assert.match(clone.read(".shadow/ui/dial.js.md"), /A crafted value/);
    clone.git("branch", "-D", held.branch);

    const { dreams: [published] } = await dream("security", "--scope", SECURITY.anchor, "--publish-security");
    assert(cluster.pushed().includes(published.branch));
    assert.match(home.read(".shadow/ui/dial.js.md"), /A crafted value/);
  });

  await t.step("an agent is told the user's notes, but no exploit and none of Temporal's settings", async () => {
    await home.json("record", SECURITY.anchor, "Halves round up.");
    const { id, dreams: [{ branch }] } = await dream("feature", "--scope", SECURITY.anchor, "--no-reconcile");
    assert.deepEqual(JSON.parse(onRemote(branch, "task.json")).known.notes.map(({ text }) => text), [
      "Halves round up.",
    ]);
    assert.doesNotMatch(await server.history(id), /crafted/);
    assert.match(onRemote(branch, "variables"), /^MODEL_KEY=/m);
    assert.doesNotMatch(onRemote(branch, "variables"), /^TEMPORAL_/m);
    assert.deepEqual((await home.json("reconcile")).dreams.map((dream) => dream.branch), [branch]);
  });

  await t.step("a worker with no login ends the campaign, and its key stays out of the history", async () => {
    const { id, code, status, reason, dreams, skipped } = await dream("refactoring", "--count", "4");
    assert.deepEqual([code, status], [1, "failed"]);
    assert.match(reason, /is not logged in \(…\); log in first. The output of worker \d+@/);
    assert(skipped.length > 0 && dreams.length + skipped.length === 4);
    assert(workers.some(({ stderr }) => stderr.includes(env.MODEL_KEY)));
    assert(!(await server.history(id)).includes(env.MODEL_KEY));
  });

  await t.step("status shows what workers have taken, and cancel returns when they have cleared up", async () => {
    assert.equal((await dream("optimization", "--count", "4", "--detach")).status, "running");
    await until("both agents", () => workers.every(({ clone }) => readyTree(clone)));
    await until("their start in the journal", async () => (await cluster.status()).dreams.length === 2);
    const { campaigns: [{ status, skipped }], dreams } = await cluster.start(home, ["dream", "cancel", "--json"])
      .result();
    assert.deepEqual([status, skipped.length, ...dreams.map(({ outcome }) => outcome)], [
      "cancelled",
      2,
      "cancelled",
      "cancelled",
    ]);
    cluster.assertClean();
  });

  await t.step("cancel reaches a campaign whose coordinator was killed", async () => {
    const coordinator = cluster.dream(["--category", "optimization", "--count", "1"]);
    await until("an agent", () => workers.some(({ clone }) => readyTree(clone)));
    await coordinator.stop("SIGKILL");
    const { campaigns: [{ status }] } = await cluster.start(home, ["dream", "cancel", "--json"]).result();
    assert.equal(status, "cancelled");
    cluster.assertClean();
  });

  await t.step("each dream is stopped at its own time", async () => {
    const { code, dreams } = await dream("optimization", "--count", "3", "--dream-time", "1s");
    assert.deepEqual([code, ...dreams.map(({ outcome }) => outcome)], [1, "timeout", "timeout", "timeout"]);
    cluster.assertClean();
  });
});
