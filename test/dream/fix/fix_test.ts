import assert from "node:assert/strict";
import { connect } from "../../mcp/client.ts";
import { addOrigin, dream, KILN, probeFor, setUserSettings, shadowFiles } from "../../support/dreams.ts";
import { Client } from "../../support/lsp.ts";
import { testWith } from "../../support/programs.ts";
import {
  agentCommand,
  BUG,
  dreamtProject,
  fix,
  FIXED,
  HONEST,
  NEW_TEST,
  OLD_TESTS,
  project,
  worktreesOf,
} from "./support.ts";

const tasksIn = (repo) => repo.read("../out/tasks.jsonl").split("\n").filter(Boolean).map((line) => JSON.parse(line));

Deno.test("A fix goes from a dream's note to one commit, a task, and the user's files", async (t) => {
  using repo = await dreamtProject();
  const { id } = repo;
  repo.write({ "dial.mjs": "// Work in progress.\n" });
  const checkout =
    () => [repo.git("status", "--porcelain", "--branch"), repo.git("rev-parse", "HEAD"), shadowFiles(repo)];
  const before = checkout();
  const branch = `shadow-fix/${id}`;

  await t.step("a refusal goes back to the agent, whose second try is accepted", async () => {
    const second = agentCommand(
      { ...HONEST, "debug.log": "x", "copy.mjs": "" },
      "cp cold.mjs copy.mjs; mkdir -p .shadow; echo x > .shadow/x.md",
    );
    const agent = `if grep -q "adds no test"; then\n${second}\nelse\n${agentCommand({ "kiln.mjs": FIXED })}\nfi`;
    const { code, fixes } = await fix(repo, agent, "--label", "bug");
    assert.deepEqual(fixes.map(({ id, outcome, branch, problem }) => ({ id, outcome, branch, problem })), [
      { id, outcome: "accepted", branch, problem: null },
    ]);
    assert.equal(code, 0);
    assert.equal(repo.git("log", "--format=%s", `main..${branch}`), "Stop cooling at zero");
    const files = repo.git("diff", "--name-only", "main", branch).split("\n");
    assert.deepEqual(files.filter((file) => !file.startsWith(".shadow/")), ["kiln.mjs", "kiln.test.mjs"]);
    assert.doesNotMatch(files.join(), /_dreams|x\.md/);
    assert.deepEqual([checkout(), worktreesOf(repo)], [before, 0]);
    assert.deepEqual((await repo.json("status")).fixes.map(({ branch }) => branch), [branch]);
  });
  await t.step("on the branch the note is fixed, and no other note came along", async () => {
    repo.git("clone", "-q", "--branch", branch, ".", "../clone");
    const { stdout } = await repo.run(["list", "--json"], { cwd: "../clone" });
    assert.deepEqual(JSON.parse(stdout).discoveries.map(({ id, fixed }) => [id, fixed]), [[id, true]]);
    assert.equal((await repo.run(["check"], { cwd: "../clone" })).code, 0);
  });
  await t.step("a label passes over a note whose fix is waiting", async () => {
    const { code, fixes } = await fix(repo, "exit 1", "--label", "bug");
    assert.deepEqual([code, fixes], [1, []]);
  });
  await t.step("it is applied whole or not at all", async () => {
    repo.edit("kiln.mjs", "- 100", "- 99");
    assert.match((await repo.run(["fix", "apply", id])).stderr, /does not fit/);
    assert.equal(repo.read("kiln.test.mjs"), OLD_TESTS);
    repo.write({ "kiln.mjs": KILN });
    assert((await repo.json("fix", "apply", id)).discovery.fixed);
    assert.deepEqual([repo.read("kiln.mjs"), (await repo.json("fix", "list")).fixes], [FIXED, []]);
  });
  await t.step("it is a task, also with its branch gone", async () => {
    repo.git("branch", "-D", branch);
    await repo.json("export", "tasks", "-o", "../out");
    const [task, ...others] = tasksIn(repo);
    assert.deepEqual([task.base_commit, others], [repo.git("rev-parse", "main"), []]);
    assert.deepEqual(JSON.parse(task.FAIL_TO_PASS), ["it stops at zero"]);
    assert.deepEqual(JSON.parse(task.PASS_TO_PASS), ["it cools by a hundred", "it fires"]);
    repo.write({ "../patches": task.test_patch + task.patch });
    repo.git("apply", "--reverse", "../patches");
    assert.deepEqual([repo.read("kiln.mjs"), repo.read("kiln.test.mjs")], [KILN, OLD_TESTS]);
  });
});

Deno.test("A fix still waits after its note has moved", async () => {
  using repo = project();
  const { id } = await repo.json("record", "kiln.mjs::cool", "It cools below zero.", "--label", "bug");
  repo.git("branch", `shadow-fix/${id}`, repo.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Stop at zero"));
  repo.git("mv", "kiln.mjs", "oven.mjs");
  await repo.json("update");
  const [moved] = (await repo.json("list")).discoveries;
  assert.notEqual(moved.id, id);
  const { fixes } = await repo.json("fix", "list");
  assert.deepEqual(fixes.map(({ id, branch }) => [id, branch]), [[moved.id, `shadow-fix/${id}`]]);
  assert.deepEqual((await fix(repo, "exit 1", "--label", "bug")).fixes, []);
});

Deno.test("A fix that is refused twice, or that never comes, leaves nothing", async () => {
  using repo = project();
  const { id } = await repo.json("record", "kiln.mjs::cool", "It cools below zero.", "--label", "bug");
  const outcomeOf = async (agent, ...flags) => {
    const { code, fixes: [{ outcome, branch, problem }] } = await fix(repo, agent, id, ...flags);
    assert.deepEqual([code, branch, worktreesOf(repo), repo.git("branch", "--list", "shadow*")], [1, null, 0, ""]);
    return `${outcome}: ${problem}`;
  };
  const thirdTime = `echo >> tries.log; if [ $(wc -l < tries.log) = 3 ]; then\n${agentCommand(HONEST)}\nfi`;
  assert.match(await outcomeOf(agentCommand({}, thirdTime)), /^refused: Nothing was changed/);
  assert.match(await outcomeOf("sleep 60", "--dream-time", "0.3s"), /^failed: The agent's time was up/);
  assert.match(
    await outcomeOf("true", "--test-command", "no-such-runner; echo Done; false"),
    /^failed: The tests .* fail before any change.*network \(.*no-such-runner: .*not found\)/,
  );
  for (const args of [[], ["nosuchnote12"], [id], [id, "--title", "x"], ["start"], ["finish", id, "--title", "x"]]) {
    assert.equal((await repo.run(["fix", ...args])).code, 2, args.join(" "));
  }
});

Deno.test("A change that cures a second bug is told how to take that note along", async () => {
  using repo = project();
  const frost = {
    ...BUG,
    text: "Frost forms on an idle kiln.",
    probe: { command: "node ice.mjs", files: ["ice.mjs"] },
  };
  const files = { "cold.mjs": probeFor("cool(50) < 0"), "ice.mjs": probeFor("cool(0) < 0") };
  await dream(repo, { discoveries: [BUG, frost], files });
  const [id, other] = (await repo.json("list")).discoveries.map(({ id }) => id);
  const { worktree } = await repo.json("fix", "start", id);
  for (const [file, text] of Object.entries(HONEST)) Deno.writeTextFileSync(`${worktree}/${file}`, text);
  const finish = ["fix", "finish", id, "--title", "Stop cooling at zero"];
  assert.match((await repo.run(finish)).stdout, new RegExp(`refused.*--alongside ${other}`));
  await repo.json("fix", "start", id, "--alongside", other);
  assert.equal((await repo.json(...finish)).fixes[0].outcome, "accepted");
});

Deno.test("A person's security note with no probe is fixed, and pushed only when told to", async () => {
  using repo = project();
  const { id } = await repo.json("record", "kiln.mjs::cool", "It cools below zero.", "--label", "security");
  repo.commit();
  const origin = addOrigin(repo);
  const held = await fix(repo, agentCommand(HONEST), id, "--push");
  assert.match(held.stderr, /--publish-security/);
  assert.equal(origin("branch", "--list", "shadow*"), "");
  const { fixes: [{ branch }] } = await fix(repo, agentCommand(HONEST), id, "--push", "--publish-security");
  assert.deepEqual([branch, origin("branch", "--list", "shadow*").trim()], [`shadow-fix/${id}-2`, branch]);
  await repo.json("export", "tasks", "-o", "../out");
  assert.deepEqual(tasksIn(repo), []);
  repo.git("merge", "--ff-only", branch);
  assert((await repo.json("list")).discoveries[0].fixed);
});

Deno.test("A gap that mutate found is closed by a test alone, which must catch the change", async () => {
  using repo = project();
  repo.write({ "kiln.test.mjs": OLD_TESTS.replace(/\ntest\("it cools[^]*?\}\);\n/, "") });
  repo.commit();
  await repo.json("dream", "--scope", "kiln.mjs::cool");
  const [{ id }] = (await repo.json("list")).discoveries;
  const { worktree } = await repo.json("fix", "start", id);
  assert.deepEqual((await repo.json("fix", "list")).started, [id]);
  const finish = async (test) => {
    Deno.writeTextFileSync(`${worktree}/kiln.test.mjs`, test, { append: true });
    return JSON.parse((await repo.run(["fix", "finish", id, "--title", "Test cooling", "--json"])).stdout);
  };
  assert.match((await finish(`test("it exists", () => assert(cool));\n`)).again, /must fail with the change/);
  const { fixes: [{ branch }] } = await finish(`test("it cools", () => assert.equal(cool(500), 400));\n`);
  assert.equal(repo.git("diff", "--name-only", "main", branch, "--", ":!.shadow"), "kiln.test.mjs");
  assert.equal(worktreesOf(repo), 0);
});

testWith(["bwrap"], "An agent that is already running gets one more try, and no third", async () => {
  using repo = project();
  const { id } = await repo.json("record", "kiln.mjs::cool", "It cools below zero.");
  await using mcp = await connect(repo);
  const finish = () => mcp.call("finish_fix", { id, title: "Stop at zero" });
  const { worktree, prompt } = await mcp.call("start_fix", { id });
  assert.match(prompt, /It cools below zero[^]*finish_fix/);
  Deno.writeTextFileSync(`${worktree}/kiln.mjs`, FIXED);
  assert.match((await finish()).again, /adds no test/);
  const { fixes: [{ outcome }], again } = await finish();
  assert.deepEqual([outcome, again, worktreesOf(repo)], ["refused", null, 0]);
  assert.match(await mcp.refusal("finish_fix", { id, title: "Again" }), /No fix of/);
});

Deno.test("A chain of dreams is one task, with the tests that its code turns", async () => {
  using repo = project();
  const { id } = await dream(repo, { discoveries: [], files: { "kiln.mjs": FIXED } });
  const files = { "kiln.mjs": `${FIXED}// Done.\n`, "kiln.test.mjs": OLD_TESTS + NEW_TEST };
  await dream(repo, { discoveries: [], files }, "--from", id);
  await repo.json("export", "tasks", "-o", "../out");
  const [task, ...others] = tasksIn(repo);
  assert.deepEqual([JSON.parse(task.FAIL_TO_PASS), others], [["it stops at zero"], []]);
  assert.match(task.patch, /Math\.max[^]*Done/);
  assert.doesNotMatch(task.patch, /kiln\.test/);
  assert.match(task.instance_id, /^project-dream-/);
});

Deno.test("An editor that can ask shows the diff and offers to apply it, but not over unsaved changes", async () => {
  using repo = project();
  const { id } = await repo.json("record", "kiln.mjs::cool", "It cools below zero.", "--label", "bug");
  setUserSettings(repo, { dream: { agent: "command", agentCommand: agentCommand(HONEST) } });
  const window = { showMessage: {}, showDocument: { support: true } };
  await using client = await Client.start(repo, { capabilities: { window } });
  await client.open("kiln.mjs");
  await client.edit("kiln.mjs", "1300", "1200");
  client.choose = ([apply]) => apply;
  assert.equal((await client.run("shadow.fix", { id })).fixes[0].outcome, "accepted");
  assert.match(client.shown.at(-1).uri, /fix\.diff$/);
  await client.until(() => "a refusal", () => /unsaved changes/.test(JSON.stringify(client.messages)));
  await client.edit("kiln.mjs", "1200", "1300");
  await client.run("shadow.fix", { id });
  await client.until(() => "the fix", () => /Applied/.test(JSON.stringify(client.messages)));
  assert.equal(repo.read("kiln.mjs"), FIXED);
});

Deno.test("The token limit holds for all the notes of a run", async () => {
  using repo = project();
  for (const text of ["It cools below zero.", "It takes text."]) {
    await repo.json("record", "kiln.mjs::cool", text, "--label", "bug");
  }
  const spender = Deno.readTextFileSync(new URL("../campaign/spender.js", import.meta.url));
  const agent = ["--agent", "claude", "--agent-command", `node --input-type=module -e '${spender}' --`];
  const args = ["fix", "--label", "bug", ...agent, "--max-tokens", "2000", "--parallel", "1", "--json"];
  const { fixes, spend } = JSON.parse((await repo.run(args, { env: { HOME: repo.base } })).stdout);
  assert.deepEqual(fixes.map(({ outcome, problem }) => [outcome, /token limit/.test(problem)]), [["failed", true], [
    "failed",
    true,
  ]]);
  assert(spend.tokens >= 2000);
});
