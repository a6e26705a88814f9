import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { followCampaign, readCampaign, runningCampaigns, waitingResults } from "../../../src/dream/campaign/mod.ts";
import { Shadow } from "../../../src/store/shadow.ts";
import { until } from "../../support/programs.ts";
import { LAUNCHER } from "../../support/repo.ts";
import {
  assertNothingLeft,
  branches,
  byCommand,
  campaign,
  processesWith,
  project,
  readyTree,
  script,
  UNPROBED,
  WAIT,
  worktrees,
} from "./support.ts";

const ended = async (repo, id) => (await Array.fromAsync(followCampaign(new Shadow(repo.root), id))).at(-1);
const release = async (repo) => Deno.writeTextFileSync(join(await until("an agent", () => readyTree(repo)), "go"), "");
const spawn = (repo, args) =>
  new Deno.Command(LAUNCHER, { args, cwd: repo.root, env: repo.env, stdout: "piped", stderr: "null" }).spawn();

Deno.test("a detached campaign runs its dreams at once, and status and cancel find it with no arguments", async () => {
  using repo = project();
  const { id } = await campaign(repo, byCommand(WAIT, "--count", "3", "--parallel", "2", "--detach"));
  await until("two dreams", () => branches(repo).length === 2);
  const { running, dreams } = await repo.json("dream", "status");
  assert.deepEqual([running, dreams.map(({ outcome }) => outcome)], [true, ["running", "running"]]);
  assert.deepEqual((await repo.json("dream", "prune")).deleted, []);
  assert.equal(worktrees(repo).length, 2);

  const [cancelled] = (await repo.json("dream", "cancel")).campaigns;
  assert.deepEqual([cancelled.id, cancelled.status, cancelled.skipped.length], [id, "cancelled", 1]);
  assert.deepEqual((await repo.json("dream", "list")).dreams.map(({ outcome }) => outcome), ["cancelled", "cancelled"]);
  assert.deepEqual(branches(repo), []);
  assertNothingLeft(repo);
  assert.match((await repo.run(["dream", "cancel"])).stdout, /No campaign is running/);
});

Deno.test("results wait while the user is on another branch, until reconcile", async () => {
  using repo = project();
  const { id } = await campaign(repo, byCommand(script([UNPROBED], { before: WAIT }), "--count", "1", "--detach"));
  repo.git("switch", "-qc", "elsewhere");
  await release(repo);
  assert.equal((await ended(repo, id)).status, "finished");
  assert.equal(repo.exists(".shadow"), false);
  assert.match((await repo.run(["dream", "status"])).stdout, /1 dream wait for `shadow-ls reconcile`.* began on main/);
  await repo.json("reconcile");
  assert.deepEqual(waitingResults(new Shadow(repo.root)), []);
});

Deno.test("a killed campaign is seen as dead, and the next look clears up after it", async () => {
  using repo = project();
  const mark = `sleep 8${Math.floor(Math.random() * 1e8)}`;
  const shadow = new Shadow(repo.root);
  const child = spawn(repo, byCommand(`touch ready; ${mark}`, "--count", "1"));
  await until("an agent", () => readyTree(repo));
  const [{ id }] = runningCampaigns(shadow);
  child.kill("SIGKILL");
  await child.output();
  await until("its agent to end", () => processesWith(mark).length === 0);
  const { status, dreams } = readCampaign(shadow, id);
  assert.deepEqual([status, dreams[0].outcome, runningCampaigns(shadow)], ["dead", "failed", []]);
  assert.match((await repo.run(["dream", "status"])).stdout, /^Killed after/);
  assert.deepEqual(branches(repo), []);
  assertNothingLeft(repo);
});

Deno.test("an interrupt cancels a campaign, which still gives its summary", async () => {
  using repo = project();
  const child = spawn(repo, byCommand(WAIT, "--count", "1"));
  await until("an agent", () => readyTree(repo));
  child.kill("SIGINT");
  const { code, stdout } = await child.output();
  assert.deepEqual([code, /^Cancelled after/.test(new TextDecoder().decode(stdout))], [1, true]);
  assertNothingLeft(repo);
});

Deno.test("the token limit holds for the whole campaign, and the spend is reported", async () => {
  using repo = project();
  const agent = fileURLToPath(new URL("spender.js", import.meta.url));
  const command = `node --input-type=module -e '${Deno.readTextFileSync(agent)}'`;
  const args = [
    "dream",
    "--agent",
    "claude",
    "--agent-command",
    `${command} --`,
    "--parallel",
    "2",
    "--max-tokens",
    "5000",
  ];
  const { status, reason, dreams, spend, skipped } = await campaign(repo, args);
  assert.deepEqual([status, reason], ["stopped", "The limit of 5000 tokens was reached."]);
  assert.deepEqual(dreams.map(({ outcome }) => outcome), ["timeout", "timeout"]);
  assert.ok(spend.tokens >= 5000 && skipped.length > 0);
  assert.equal(spend.tokens, dreams[0].spend.tokens + dreams[1].spend.tokens);
  assertNothingLeft(repo);
});
