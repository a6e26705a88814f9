import assert from "node:assert/strict";
import { Repo } from "../../support/repo.ts";
import {
  assertNothingLeft,
  branches,
  byCommand,
  campaign,
  CLAIM,
  FILES,
  manifestOf,
  PROBE,
  processesWith,
  project,
  script,
  UNPROBED,
} from "./support.ts";

Deno.test("a dream files what its probes show, and leaves a dirty checkout as it was", async () => {
  using repo = project();
  repo.write({ "ui/dial.js": "// staged\n" });
  repo.git("add", "ui/dial.js");
  repo.write({ "oven/kiln.js": `${FILES["oven/kiln.js"]}// unstaged\n`, "notes.txt": "untracked" });
  const state =
    () => [repo.git("status", "--porcelain", "--", ".", ":!.shadow"), repo.git("diff"), repo.git("rev-parse", "HEAD")];
  const before = state();
  const discoveries = [
    CLAIM,
    UNPROBED,
    { ...CLAIM, text: "The source says cold.", probe: { command: "grep -q cold oven/kiln.js" } },
    { ...CLAIM, text: "Its probe's file is missing.", probe: { command: "node gone.js", files: ["gone.js"] } },
  ];
  const forged = "mkdir -p .shadow; echo '- Forged.' > .shadow/_prefs.md; echo '// changed' >> oven/ramp.js";
  const agent = script(discoveries, { files: { "probe.js": PROBE }, before: forged });
  const { code, dreams, stderr } = await campaign(repo, byCommand(agent, "--scope", "oven/kiln.js::fire"));

  assert.equal(code, 0);
  const [{ id, branch, outcome, parent, verdict }] = dreams;
  assert.match(id, /^\d{8}-\d{6}Z-fire-\w+$/);
  assert.deepEqual([dreams.length, branch, outcome, parent, verdict], [
    1,
    `dream/project/${id}`,
    "finished",
    null,
    "useful",
  ]);
  assert.match(stderr, /uncommitted changes to oven\/kiln\.js/);
  const stored = manifestOf(repo, id).discoveries;
  assert.deepEqual(stored.map(({ status }) => status), ["verified", "uncertain", "uncertain", "uncertain"]);
  assert.equal(stored[0].receipt.tripwire, "reached");
  assert.match(
    repo.read(".shadow/oven/kiln.js.md"),
    /exactly 10 counts as cold\.\n {2}_\(verified, source: exploration/,
  );
  assert.match(repo.git("show", `${branch}:oven/ramp.js`), /changed/);
  assert.doesNotMatch(repo.git("log", "-p", branch), /Forged/);
  assert.deepEqual(state(), before);
  assertNothingLeft(repo);

  const { stdout } = await repo.run(["dream", "status"]);
  assert.match(stdout, /^Finished after \w+: 1 of 1 dream finished, with 4 notes \(1 verified\)\./);
  assert.match(stdout, /It never throws\.\n +It came with no probe\./);
  assert.match((await repo.run(["dream", "log", id])).stdout, /finished: Firing at the limit/);
  assert.deepEqual((await repo.json("dream", "prune")).deleted.map((each) => each.branch), [branch]);
  assert.deepEqual((await repo.json("dream", "list")).dreams.map((each) => [each.id, each.outcome]), [[
    id,
    "finished",
  ]]);
});

Deno.test("a claim on code that only the experiment has is sent back, and a corrected one is taken", async () => {
  using repo = project({ ".gitignore": ".shadow/\n" });
  const wrong = script([{ anchor: "oven/glaze.js::dip", text: "It drips." }], {
    files: { "oven/glaze.js": "export function dip() {}\n" },
  });
  const agent = `if grep -q "only the experiment has"; then\n${script([UNPROBED])}\nelse\n${wrong}\nfi`;
  const { dreams } = await campaign(repo, byCommand(agent, "--count", "1"));
  assert.deepEqual(dreams[0].discoveries.map(({ text }) => text), [UNPROBED.text]);
  assert.match(repo.read(".shadow/oven/kiln.js.md"), /It never throws/);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("an agent that exits 0 with no result has failed, and the campaign goes on and exits 1", async () => {
  using repo = project();
  const { code, dreams, status } = await campaign(repo, byCommand("true", "--count", "2", "--parallel", "1"));
  assert.deepEqual([code, status], [1, "finished"]);
  assert.deepEqual(dreams.map(({ outcome, branch }) => [outcome, branch]), [["failed", null], ["failed", null]]);
  assert.match(dreams[0].problem, /without a result/);
  assert.deepEqual(branches(repo), []);
  assertNothingLeft(repo);
});

Deno.test("a missing agent stops the campaign, and the summary says what was skipped and why", async () => {
  using repo = project();
  const { code, stdout } = await repo.run(byCommand("no-such-agent-program", "--parallel", "1"));
  assert.equal(code, 1);
  assert.match(stdout, /^Failed after \w+: 0 of 1 dream finished.* could not be started/);
  assert.match(stdout, /Skipped\n.*Not started\./);
});

Deno.test("an agent that loops and forks stops at its budget, and leaves no process, worktree or branch", async () => {
  using repo = project();
  const mark = `sleep 9${Math.floor(Math.random() * 1e8)}`;
  const agent = `trap '' TERM; while :; do (${mark} &); sleep 0.2; done`;
  const { code, dreams } = await campaign(repo, byCommand(agent, "--count", "1", "--dream-time", "2s"));
  assert.deepEqual([code, dreams[0].outcome], [1, "timeout"]);
  assert.deepEqual([processesWith(mark), branches(repo)], [[], []]);
  assertNothingLeft(repo);
});

Deno.test("a child gets its parent's code and report, and is a dead end unless it adds something", async () => {
  using repo = project();
  const first = script([UNPROBED], { files: { "glaze.js": "// first\n" }, report: "Glaze is next." });
  const [parent] = (await campaign(repo, byCommand(first, "--scope", "oven/kiln.js::fire", "--no-reconcile"))).dreams;
  assert.equal(repo.exists(".shadow"), false);
  assert.equal((await repo.json("dream", "plan")).tasks.filter((task) => task.parent === parent.id).length, 1);

  const inherits =
    `grep -q "Glaze is next" && grep -q first glaze.js && grep -q "never throws" .shadow/oven/kiln.js.md || exit 9`;
  const children = await Promise.all([
    script([UNPROBED], { before: inherits, files: { "other.js": "" } }),
    script([], { before: inherits, files: { "glaze.js": "// second\n" } }),
    script([{ ...UNPROBED, text: "It is pure." }], { before: inherits }),
  ].map(async (agent) => (await campaign(repo, byCommand(agent, "--from", parent.id))).dreams[0]));
  assert.deepEqual(children.map(({ verdict }) => verdict), ["dead_end", "useful", "useful"]);
  assert.deepEqual(children.map((child) => child.parent), [parent.id, parent.id, parent.id]);
  assert.equal(manifestOf(repo, children[1].id).shadow_ls.base, repo.git("rev-parse", "HEAD"));
});

Deno.test("--push leaves out a dream with a security note, and says so", async () => {
  using repo = project();
  repo.git("init", "-q", "--bare", `${repo.base}/remote`);
  repo.git("remote", "add", "origin", `${repo.base}/remote`);
  const agent = `if grep -q '"oven/kiln.js"' "$SHADOW_DREAM_TASK"; then\n${
    script([{ ...UNPROBED, labels: ["security"] }])
  }\nelse\n${script()}\nfi`;
  const { dreams, stderr } = await campaign(repo, byCommand(agent, "--scope", "oven", "--count", "2", "--push"));
  const [held, plain] = ["oven/kiln.js::fire", "oven/ramp.js::plan"].map((name) =>
    dreams.find(({ target }) => target === name)
  );
  assert.deepEqual(repo.git("ls-remote", "origin").match(/refs\S+/g), [`refs/heads/${plain.branch}`]);
  assert.ok(stderr.includes(`${held.branch} was not pushed`) && stderr.includes("--publish-security"));
});

Deno.test("a repository's agent does not run before trust, and the user is told", async () => {
  const config = { dream: { agent: "command", agentCommand: script([UNPROBED]), count: 1 } };
  using repo = project({ ".shadow/_config.json": JSON.stringify(config) });
  const untrusted = await campaign(repo, ["dream"]);
  assert.equal(untrusted.agent, "mutate");
  assert.match(untrusted.stderr, /without dream\.agent, dream\.agentCommand of .*`shadow-ls trust`/);
  const trusted = await campaign(repo, ["dream"], { env: { SHADOW_LS_TRUST: "1" } });
  assert.deepEqual([trusted.agent, trusted.code], ["command", 0]);
});

Deno.test("mutate, the default, takes every file into one dream, and nothing builds on it", async () => {
  using repo = project({
    "package.json": `{ "type": "module", "scripts": { "test": "node --test" } }`,
    "kiln.test.js":
      `import assert from "node:assert";\nimport { fire } from "./oven/kiln.js";\nassert.equal(fire(1), "cold");\nfire(20);\n`,
  });
  const { code, dreams, status } = await campaign(repo, ["dream"]);
  assert.deepEqual([code, status, dreams.length], [0, "finished", 1]);
  assert.deepEqual(dreams[0].targets.sort(), ["oven/kiln.js", "oven/ramp.js", "ui/dial.js"]);
  assert.match(repo.read(".shadow/oven/kiln.js.md"), /verified, source: exploration, labels: \[tech-debt\]/);
  const refused = await repo.run(byCommand("true", "--from", dreams[0].id));
  assert.deepEqual([refused.code, /broke on purpose/.test(refused.stderr)], [2, true]);
  assertNothingLeft(repo);
});

Deno.test("a package with its own shadow is dreamt about from its folder", async () => {
  const inPackage = Object.entries({ ...FILES, ".shadow/_prefs.md": "# Preferences\n" }).map((
    [file, text],
  ) => [`pkg/${file}`, text]);
  using repo = Repo.create(Object.fromEntries(inPackage));
  const agent = script([CLAIM], { files: { "probe.js": PROBE } });
  const { dreams } = await campaign(repo, byCommand(agent, "--scope", "kiln.js::fire"), { cwd: "pkg/oven" });
  assert.equal(dreams[0].discoveries[0].status, "verified");
  assert.deepEqual([repo.exists("pkg/.shadow/oven/kiln.js.md"), repo.exists(".shadow")], [true, false]);
});

Deno.test("bad usage exits 2 with the cause, and starts nothing", async () => {
  using repo = project();
  using bare = Repo.create(FILES, { git: false });
  repo.write({ "new.js": "function a() {}\n", "ui/dial.js": `${FILES["ui/dial.js"]}function fresh() {}\n` });
  const cases = [
    [["--time", "soon"], /--time cannot be "soon"/],
    [["--count", "0"], /--count cannot be "0"/],
    [["--agent", "oracle"], /no agent "oracle"; use one of mutate, claude/],
    [["--agent", "oracle", "--detach"], /no agent "oracle"/],
    [["--agent", "command"], /--agent-command/],
    [["--agent-command", "true"], /add --agent command/],
    [["--category", "fun"], /use one of investigation/],
    [["--scope", "../.."], /outside this project/],
    [["--scope", "nowhere"], /no file or folder/],
    [["--scope", "new.js"], /new\.js is not committed/],
    [["--scope", "ui/dial.js::fresh"], /fresh is not committed/],
    [["--scope", "ui/dial.js::sett"], /did you mean set\?/],
    [["--push"], /no remote/],
    [["start", "--from", "nobody"], /No finished dream is called "nobody"/],
    [["oven"], /does not know "oven"/],
    [["list", "--detach"], /dream list does not expect --detach/],
  ];
  await Promise.all(cases.map(async ([args, message]) => {
    const { code, stdout, stderr } = await repo.run(["dream", ...args]);
    assert.deepEqual([code, stdout], [2, ""], args.join(" "));
    assert.match(stderr, message);
  }));
  assert.match((await bare.run(["dream"])).stderr, /not in a git repository/);
  assert.deepEqual(branches(repo), []);
});
