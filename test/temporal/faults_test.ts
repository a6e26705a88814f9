import assert from "node:assert/strict";
import { join } from "node:path";
import { readyTree, WAIT, worktrees } from "../dream/campaign/support.ts";
import { Client } from "../support/lsp.ts";
import { testWith, until } from "../support/programs.ts";
import { agent, Cluster, innerProcess, Server } from "./support.ts";

const waiting = (worker) => until(() => `a dream on ${worker.stderr}`, () => readyTree(worker.clone));

async function release(worker) {
  const tree = await waiting(worker);
  Deno.writeTextFileSync(join(tree, "go"), "");
  await until("the dream to go on", () => readyTree(worker.clone) !== tree);
}

/** Lets every dream through, until the program has ended. */
async function finish(program, workers) {
  await until(() => `the campaign: ${program.stderr} ${workers.map(({ stderr }) => stderr)}`, async () => {
    for (const worker of workers) if (readyTree(worker.clone)) await release(worker).catch(() => {});
    return program.hasEnded;
  }, 180_000);
  return await program.result();
}

testWith(
  ["temporal"],
  "every dream lands once, though workers, the coordinator and the server are killed",
  async (t) => {
    await using server = await new Server().start();
    await using cluster = new Cluster(server);
    const command = agent({ before: WAIT });
    let [one, two] = await Promise.all([cluster.worker(command), cluster.worker(command)]);
    let coordinator = cluster.dream(["--count", "6"]);
    await Promise.all([waiting(one), waiting(two)]);
    await using editor = await Client.start(cluster.home);
    await editor.open("oven/kiln.js");
    const shows = (pattern) =>
      editor.until(() => `progress ${pattern}`, () => editor.progress.some(({ message }) => pattern.test(message)));
    await shows(/^0\/6 targets, on \S+, \S+$/);

    await t.step("a killed worker's processes, worktree and branch go with it", async () => {
      await one.stop("SIGKILL");
      assert.deepEqual(worktrees(one.clone), []);
      assert.equal(one.clone.git("branch", "--list", "dream/*"), "");
    });

    await t.step("a worker that dies with no time to clear up does so when it is started again", async () => {
      const inner = await innerProcess(two);
      Deno.kill(inner, "SIGSTOP");
      two.child.kill("SIGKILL");
      Deno.kill(inner, "SIGKILL");
      await two.ended;
      const left = worktrees(two.clone);
      assert.equal(left.length, 1);
      [one, two] = await Promise.all([one, two].map(({ clone }) => cluster.worker(command, { clone })));
      assert(!worktrees(two.clone).includes(left[0]));
    });

    await t.step("with the coordinator killed, the workers go on", async () => {
      await coordinator.stop("SIGKILL");
      const { campaigns: [{ status, reason }] } = await cluster.status();
      assert.equal(status, "dead");
      assert.match(reason, /workers go on; `shadow-ls dream --temporal 127.0.0.1:\d+` takes it up again/);
      await release(one);
      await until("a push", () => cluster.pushed().length === 1);
      await waiting(one);
      assert(!cluster.home.exists(".shadow"));
      coordinator = cluster.dream(["--count", "6"]);
      await coordinator.says(/Taking up campaign/);
      await shows(/^1\/6 targets, 1 note/);
    });

    await t.step("a dream that ends while the server is down is not lost", async () => {
      await waiting(two);
      await server.program.stop("SIGKILL");
      await release(two);
      await until("a push", () => cluster.pushed().length === 2);
      await server.start();
    });

    const { code, status, dreams, id } = await finish(coordinator, [one, two]);
    assert.deepEqual([code, status, dreams.length], [0, "finished", 6]);
    cluster.assertLandedOnce(dreams);
    cluster.assertClean();
    await editor.message(/^Dreams: Finished .* 6 of 6 dreams/);
    assert.deepEqual((await cluster.status()).campaigns.map((campaign) => campaign.id), [id]);
    assert.deepEqual((await Promise.all([one.stop(), two.stop()])).map(({ code }) => code), [0, 0]);
  },
);
