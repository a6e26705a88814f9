import assert from "node:assert/strict";
import { fileURLToPath, pathToFileURL } from "node:url";
import { CAPPED, CAPPED_FILES, dream, kilnRepo, scripted } from "../support/dreams.ts";
import { Client } from "../support/lsp.ts";
import { has, lacks } from "../support/lsp_kiln.ts";
import { until } from "../support/programs.ts";

const lastPage = (client) => Deno.readTextFileSync(fileURLToPath(client.shown.at(-1).uri));
const hasProgress = (client, kind) =>
  client.until(() => `progress: ${kind}`, () => client.progress.find((each) => each.kind === kind));

/** Settings for an agent that finds one fact, but not before the test has written `../go`. */
function heldAgent(repo) {
  const answer = { title: "Overheating", verdict: "useful", report: "It was tried.", discoveries: [CAPPED] };
  const script = `while [ -d ${repo.base} ] && [ ! -e ${repo.base}/go ]; do sleep 0.05; done`;
  const agentCommand = scripted({ files: CAPPED_FILES, script, answer });
  return { dream: { agent: "command", agentCommand, count: 1, sandbox: "off" } };
}

Deno.test("a dream answers at once, outlives its editor, and lands in the next one with a receipt", async () => {
  using repo = kilnRepo();
  {
    await using first = await Client.start(repo, { settings: heldAgent(repo) });
    await first.open("kiln.mjs");
    assert.ok((await first.act("kiln.mjs", "Math.min", /Dream about this symbol/)).campaign);
    await first.message(/Dreaming about kiln\.mjs::Kiln\.fire/);
    await hasProgress(first, "begin");
  }
  await using client = await Client.start(repo);
  await client.open("kiln.mjs");
  await hasProgress(client, "begin");
  assert.equal((await client.run("shadow.dreamStatus")).campaigns[0].status, "running");
  repo.write({ "../go": "" });
  await client.diagnostics("kiln.mjs", has(/caps the temperature.*with a receipt/));
  await client.message(/^Dreams: .*1 note/);
  await hasProgress(client, "end");
  await client.run("shadow.dreamStatus");
  assert.match(lastPage(client), /caps the temperature/);
  assert.match(await client.hover("kiln.mjs", "fire"), /dream `\d+-/);

  await client.act("kiln.mjs", "fire", /Open the receipt/);
  assert.match(lastPage(client), /node probe\.mjs[^]*It was tried/);
  repo.edit("kiln.mjs", "1300", "1400");
  repo.commit();
  await client.edit("kiln.mjs", "1300", "1400");
  assert.equal((await client.act("kiln.mjs", "fire", /Replay the receipt/)).discoveries[0].status, "refuted");
  assert.ok(lacks(/caps the temperature/)(await client.diagnostics("kiln.mjs")));
});

Deno.test("a campaign is cancelled by the command, or from its progress", async () => {
  using repo = kilnRepo();
  await using client = await Client.start(repo, { settings: heldAgent(repo) });
  const byProgress = async () => {
    const { token } = await hasProgress(client, "begin");
    await client.notify("window/workDoneProgress/cancel", { token });
  };
  for (const cancel of [() => client.run("shadow.dreamCancel"), byProgress]) {
    client.progress = [];
    await client.run("shadow.dream");
    await cancel();
    await client.message(/^Dreams: .*cancelled/i);
    await hasProgress(client, "end");
  }
  assert.deepEqual(await client.run("shadow.dreamCancel"), { cancelled: [] });
});

Deno.test("a second request joins the campaign that runs, and Cancel finds it from another folder", async () => {
  using other = kilnRepo();
  using repo = kilnRepo();
  const folders = [other, repo].map(({ root }) => pathToFileURL(root).href);
  await using client = await Client.start(repo, { settings: heldAgent(repo), folders });
  const [first, second] = await Promise.all([1, 2].map(() => client.run("shadow.dream", { uri: folders[1] })));
  assert.deepEqual(second, first);
  await client.message(/^Already dreaming about the project/);
  const aimed = await client.run("shadow.dream", { uri: client.uri("kiln.mjs") });
  const ids = [first, aimed].map(({ campaign }) => campaign).sort();

  await client.open(`${folders[0]}/kiln.mjs`);
  assert.deepEqual((await client.run("shadow.dreamStatus")).campaigns.map(({ id }) => id).sort(), ids);
  const { cancelled } = await client.run("shadow.dreamCancel", { uri: `${folders[0]}/kiln.mjs` });
  assert.deepEqual(cancelled.sort(), ids);
  assert.ok(client.messages.every(({ message }) => !/No dream/.test(message)));
});

Deno.test("no other tests run in place of a testCommand that waits for trust", async () => {
  using repo = kilnRepo();
  repo.write({ ".shadow/_config.json": JSON.stringify({ dream: { testCommand: "true" } }) });
  await using client = await Client.start(repo);
  assert.match((await client.run("shadow.dream")).error, /dream\.testCommand.*no dream was started.*shadow-ls trust/);
  assert.deepEqual((await client.run("shadow.dreamStatus")).campaigns, []);
  await repo.run(["trust", "--yes"]);
  await until("the grant to be seen", async () => (await client.run("shadow.dream")).campaign);
  await client.run("shadow.dreamCancel");
});

Deno.test("a campaign that fails says why", async () => {
  using repo = kilnRepo();
  await using client = await Client.start(repo);
  await client.run("shadow.dream");
  const { type, message } = await client.message(/test command/i);
  assert.notEqual(type, 3);
  assert.match(message, /^Dreams: No test command .* with the setting shadow\.dream\.testCommand/);
  await client.run("shadow.dream", { agent: "nobody" });
  assert.notEqual((await client.message(/^(?!Dreaming).*nobody/)).type, 3);
});

Deno.test("a campaign that ended unseen is told of once, and reconcile brings its notes into open files", async () => {
  using repo = kilnRepo();
  await dream(repo, {}, "--no-reconcile");
  {
    await using first = await Client.start(repo);
    assert.deepEqual(await first.open("kiln.mjs"), []);
    await first.message(/^Dreams: .*wait for shadow\.reconcile/);
  }
  await using client = await Client.start(repo);
  await client.open("kiln.mjs");
  await client.run("shadow.reconcile");
  assert.ok(has(/caps the temperature/)(await client.diagnostics("kiln.mjs")));
  assert.ok(client.messages.every(({ message }) => !/^Dreams: /.test(message)));
});
