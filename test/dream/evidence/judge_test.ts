import assert from "node:assert/strict";
import { Judge, readProbeFiles, todaysCode } from "../../../src/dream/evidence/judge.ts";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { Repo } from "../../support/repo.ts";

const sandbox = await openSandbox("auto", () => {});
const KILN = "clamp() {\n  [ $1 -gt 9 ] && echo 9 || echo $1\n}\n";
const PROBE = `. ./kiln.sh; [ "$(clamp 20)" = 9 ] && echo clamped\n`;

function project(files = {}, { folder = "", ...options } = {}) {
  const repo = Repo.create({ [`${folder}kiln.sh`]: KILN, ...files });
  const base = repo.git("rev-parse", "HEAD");
  const root = repo.path(folder);
  const judge = new Judge({ root, sandbox, base: repo.env.DREAM_WORKTREE_BASE, ...options });
  return {
    repo,
    base,
    judge: (probe = {}, more = {}) =>
      judge.judge({
        anchor: "kiln.sh::clamp",
        files: { "probe.sh": PROBE },
        probe: { command: "sh probe.sh", on: "base", ...probe },
        base,
        agent: "test",
        ...more,
      }),
    replay: async (receipt, more = {}) => judge.replay(receipt, { today: await todaysCode(root), ...more }),
    async [Symbol.asyncDispose]() {
      await judge.close();
      repo[Symbol.dispose]();
    },
  };
}

Deno.test("a receipt says what ran, where, and that the code was reached", async () => {
  await using it = project();
  it.repo.write({ "kiln.sh": "uncommitted, and not what is judged" });
  const { holds, receipt: { at, durationMs, ...receipt } } = await it.judge({
    command: "sh probe.sh; echo $PWD/kiln.sh",
    expect: "clamped",
  });
  assert.ok(holds && durationMs >= 0 && Date.parse(at));
  assert.deepEqual(receipt, {
    version: 1,
    anchor: "kiln.sh::clamp",
    command: "sh probe.sh; echo $PWD/kiln.sh",
    files: { "probe.sh": PROBE },
    expect: "clamped",
    on: "base",
    commit: it.base,
    agent: "test",
    exitCode: 0,
    output: "clamped\n./kiln.sh",
    tripwire: "reached",
    sandbox: sandbox.name,
  });
});

Deno.test("each way of not holding has its own sentence, and spoils no later probe", async () => {
  await using it = project({ ".gitignore": "node_modules\n" });
  it.repo.write({ "node_modules/dep/a": "" });
  const cases = [
    [{ command: "touch left; rm node_modules/dep; exit 3" }, {}, /exited 3/],
    [{ expect: "melted" }, {}, /did not print "melted"/],
    [{ command: "cat kiln.sh" }, {}, /never ran kiln.sh::clamp/],
    [{ command: "sh probe.sh; test $(wc -c < kiln.sh) -lt 99" }, {}, /runs disagree/],
    [{ command: "sh probe.sh; echo >> kiln.sh" }, {}, /writes to kiln.sh/],
    [{}, { files: { "kiln.sh": "clamp() { :; }" } }, /would replace a file/],
    [{}, { files: { "../probe.sh": "" } }, /not a plain path/],
    [{}, { files: { "node_modules/dep/b": "" } }, /not a plain path/],
    [{}, { anchor: "kiln.sh::melt" }, /no one symbol named melt/],
    [{}, { anchor: "probe.sh" }, /not a file of the project's code/],
    [{}, { anchor: "../kiln.sh::clamp" }, /not a file of the project's code/],
  ];
  const results = await Promise.all(cases.map(([probe, more]) => it.judge(probe, more)));
  results.forEach(({ holds, receipt }, i) =>
    assert.match(`${holds} ${receipt.problem}`, new RegExp(`^false .*${cases[i][2].source}`))
  );
  const { holds, receipt } = await it.judge({
    command: "test ! -e left -a -e node_modules/dep/a && chmod +x kiln.sh && sh probe.sh && seq 9999",
  });
  assert.ok(holds, receipt.problem);
  assert.ok(receipt.output.length < 4100 && /^clamped\n[^]*\n9999$/.test(receipt.output));
});

Deno.test("a probe that hangs is stopped, and a whole file needs no tripwire", async () => {
  await using slow = project({}, { timeoutMs: 50 });
  assert.match((await slow.judge({ command: "sleep 600" })).receipt.problem, /stopped after 0.05 s/);
  await using it = project();
  const { holds, receipt } = await it.judge({}, { anchor: "kiln.sh" });
  assert.deepEqual([holds, receipt.tripwire], [true, "not-applicable"]);
});

Deno.test("the tripwire keeps a BOM, CRLF and bytes that are not UTF-8", async () => {
  const source = `exports.f = function () {\r\n  return "é";\r\n};\r\n`;
  await using it = project({
    "bom.js": `\uFEFF// 🔥\r\n${source}`,
    "latin.js": Uint8Array.from(source, (c) => c.charCodeAt(0)),
  });
  for (const [file, expect] of [["bom.js", "233"], ["latin.js", "65533"]]) {
    const { receipt } = await it.judge({ command: `node -p "require('./${file}').f().charCodeAt(0)"`, expect }, {
      anchor: `${file}::f`,
    });
    assert.deepEqual([receipt.problem, receipt.tripwire], [undefined, "reached"]);
  }
});

Deno.test("probe files are read only from inside the worktree, as text, within limits", () => {
  using repo = Repo.create({
    "in/a/p.sh": "\uFEFFok",
    "outside": "",
    "in/big": "x".repeat(2 ** 20 + 1),
    "in/bin": new Uint8Array([255]),
  }, { git: false });
  Deno.symlinkSync(repo.root, repo.path("in/link"));
  const read = (...files) => readProbeFiles(repo.path("in"), { files });
  assert.deepEqual(read("./a/p.sh"), { "a/p.sh": "\uFEFFok" });
  for (const file of ["../outside", "link/outside", "link", repo.path("outside"), ".git/config"]) {
    assert.throws(() => read(file), /not a plain path/);
  }
  for (const file of ["a", "absent"]) assert.throws(() => read(file), /not a file in the worktree/);
  assert.throws(() => read("big"), /past the limit/);
  assert.throws(() => read("bin"), /not UTF-8/);
  assert.throws(() => read(...Array(51).fill("a/p.sh")), /past the limit of 50/);
});

Deno.test("a replay follows uncommitted code, without touching the index", async () => {
  await using it = project();
  const { receipt } = await it.judge();
  const index = Deno.readFileSync(it.repo.path(".git/index"));
  const outcomeWith = async (files, more, old = receipt) => {
    it.repo.write(files);
    return (await it.replay(old, more)).outcome;
  };
  assert.equal(await outcomeWith({}), "holds");
  assert.equal(await outcomeWith({ "kiln.sh": KILN.replace("echo 9", "echo 8") }), "refuted");
  assert.equal(await outcomeWith({}, {}, { ...receipt, commit: "--help" }), "uncertain");
  assert.equal(await outcomeWith({}, {}, { ...receipt, command: "no-such-program" }), "broken-environment");
  assert.equal(await outcomeWith({ "kiln.sh": KILN.replace("clamp", "limit") }), "uncertain");
  assert.equal(await outcomeWith({}, { anchor: "kiln.sh::limit" }), "uncertain");
  assert.equal(await outcomeWith({ "kiln.sh": ". ./new.sh", "new.sh": KILN }, { anchor: "new.sh::clamp" }), "holds");
  assert.equal(await outcomeWith({ "kiln.sh": KILN, "probe.sh": PROBE }), "holds");
  assert.deepEqual(Deno.readFileSync(it.repo.path(".git/index")), index);
  assert.equal(it.repo.git("rev-parse", "HEAD"), it.base);
});

Deno.test("a probe of the experiment runs on its commit, and later on its archived patch", async () => {
  await using it = project({}, { folder: "app/" });
  const files = { "probe.sh": PROBE.replace("= 9", "= 7") };
  it.repo.git("checkout", "-qb", "dream");
  it.repo.write({ "app/kiln.sh": KILN.replace("echo 9", "echo 7"), "app/probe.sh": files["probe.sh"] });
  const dreamCommit = it.repo.commit();
  const diffs = [[], ["--relative=app"]].map((flags) => `${it.repo.git("diff", ...flags, "main", "dream")}\n`);
  it.repo.git("checkout", "-q", "main");
  assert.equal((await it.judge({}, { files, dreamCommit })).holds, false);
  const { holds, receipt } = await it.judge({ on: "dream" }, { files, dreamCommit });
  assert.ok(holds, receipt.problem);
  it.repo.git("branch", "-D", "dream");
  for (const patch of diffs) assert.equal((await it.replay(receipt, { patches: [patch] })).outcome, "holds");
  it.repo.edit("app/kiln.sh", "-gt", "-ge");
  const later = await it.replay(receipt, { patches: [diffs[0]] });
  assert.deepEqual([later.outcome, later.reason], [
    "uncertain",
    "The experiment's patch no longer applies to the code.",
  ]);
});
