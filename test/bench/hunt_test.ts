/** The blind bug hunt's harness. Its agents are scripts, so the scores here say nothing of any model. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { bugsIn, seeded } from "../../bench/hunt/bugs.ts";
import { score } from "../../bench/hunt/score.ts";
import { quoted, worktrees } from "../dream/campaign/support.ts";
import { runIsolated, testWithAgent } from "../support/agents/harness.ts";
import { testWith } from "../support/programs.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

const atLeastTen = (name) => `export function ${name}(heat) {\n  const isHot = heat >= 10;\n  return isHot;\n}\n`;
const FILES = {
  "package.json": `{ "type": "module" }\n`,
  "fire.js": atLeastTen("fire"),
  "melt.js": atLeastTen("melt"),
  "untested.js": atLeastTen("untested"),
  "test/all.js": `import { fire } from "../fire.js";\nimport { melt } from "../melt.js";\n` +
    "process.exit(fire(10) && melt(10) ? 0 : 1);\n",
  "test/expected.txt": "hot\n",
  ".shadow/fire.js.md": "## `fire`\n\n- Ten is hot.\n  _(verified, source: user)_\n",
};
const SEEDING = ["--bugs", "2", "--test-command", "node test/all.js"];
const HUNT = [Deno.execPath(), "run", "-Aq", "--config", `${CHECKOUT}/deno.json`, `${CHECKOUT}/bench/hunt.ts`];

/** As a dreamer it tries the value 10. As a hunter it names what the notes name, and with no notes makes one guess. */
const AGENT = `
  const fs = require("fs"), { target } = JSON.parse(fs.readFileSync(process.env.SHADOW_DREAM_TASK));
  const answer = (value) => fs.writeFileSync(process.env.SHADOW_DREAM_RESULT, JSON.stringify(value));
  if (target) {
    const { file, symbol } = target, probe = { command: "node probe.js", files: ["probe.js"] };
    fs.writeFileSync("probe.js", \`import { \${symbol} as f } from "./\${file}"; process.exit(f(10) ? 1 : 0);\`);
    const claim = { anchor: file + "::" + symbol, text: "Ten is not hot.", labels: ["bug"], probe };
    answer({ title: "Ten", verdict: "useful", report: "Tried ten.", discoveries: [claim] });
  } else if (fs.existsSync(".shadow")) {
    const proven = fs.readdirSync(".shadow").filter((name) => name.endsWith(".js.md"))
      .filter((name) => /\\(verified/.test(fs.readFileSync(".shadow/" + name)));
    answer({ findings: proven.map((name) => ({ anchor: name.replace(/(.*).js.md/, "$1.js::$1"), text: "Noted." })) });
  } else answer({ findings: [{ anchor: process.cwd() + "/fire.js", text: "A guess." }] });`;

async function hunt(repo, ...args) {
  const env = { ...repo.env, DENO_NO_PACKAGE_JSON: "1" };
  const ran = await new Deno.Command(HUNT[0], { args: [...HUNT.slice(1), ...args], cwd: repo.base, env }).output();
  const [stdout, stderr] = [ran.stdout, ran.stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code: ran.code, stdout, stderr };
}

async function study(repo, command, ...flags) {
  const agent = ["--agent", "command", "--agent-command", command];
  const { code, stdout, stderr } = await hunt(repo, "run", "project", ...SEEDING, ...agent, ...flags, "--json");
  assert.equal(code, 0, stderr);
  assert.deepEqual([repo.git("status", "--porcelain"), worktrees(repo)], ["", []]);
  return JSON.parse(stdout);
}

const found = ({ byFile, byFunction }) => [byFile, byFunction];

Deno.test("a seeded bug reads as ordinary code", async () => {
  const text = "def f(a, b):\n    if a is None:\n        b.clear()\n    b.sort()\n    if not b:\n        return 0\n" +
    "    if g(a):\n        return a < 3\n";
  const changed = (await bugsIn("a.py", text)).map((bug) => seeded(text, bug));
  const expected = [["is None", "is not None"], ["    b.sort()\n", ""], ["not b", "b"], ["<", "<="]];
  assert.deepEqual(changed, expected.map(([from, to]) => text.replace(from, to)));
});

Deno.test("a finding scores by its file, by its function only if it names just that, and only within the cap", () => {
  const bugs = [{ file: "a.py", symbol: "Kiln.fire", symbols: ["Kiln", "Kiln.fire", "Pit", "Pit.fire"] }];
  const scoreOf = (...anchors) => found(score(bugs, anchors.map((anchor) => ({ anchor, text: "Wrong." }))));
  for (const anchor of ["a.py::Kiln.fire", "./a.py::Kiln::fire()"]) assert.deepEqual(scoreOf(anchor), [1, 1]);
  for (const anchor of ["a.py", "a.py::Kiln", "a.py::fire", "a.py::Pit.fire"]) {
    assert.deepEqual(scoreOf(anchor), [1, 0]);
  }
  assert.deepEqual(scoreOf("b.py::Kiln.fire"), [0, 0]);
  assert.deepEqual(scoreOf("b.py", "b.py", "a.py::Kiln.fire", "a.py::Kiln.fire"), [1, 1]);
  assert.deepEqual(scoreOf("b.py", "c.py", "a.py::Kiln.fire"), [0, 0]);
});

testWith(["node"], "a blind copy has the bugs that tests catch, and no tests, notes or history", async () => {
  using repo = Repo.create(FILES);
  repo.commit("Later");
  const { stdout } = await hunt(repo, "seed", "project", "blind", ...SEEDING);
  const blind = join(repo.base, "blind");
  assert.deepEqual(JSON.parse(stdout).bugs.map(({ file }) => file).sort(), ["fire.js", "melt.js"]);
  assert.deepEqual(readdirSync(blind).sort(), [".git", "fire.js", "melt.js", "package.json", "untested.js"]);
  assert.equal(repo.read("../blind/fire.js"), FILES["fire.js"].replace(">=", ">"));
  assert.equal(repo.git("-C", blind, "log", "--all", "--format=%s") + repo.git("-C", blind, "remote"), "Import");
  const installing = ["--setup-command", "touch installed", "--build-command", "test -e installed"];
  assert.equal((await hunt(repo, "seed", "project", "again", ...SEEDING, ...installing)).stdout, stdout);
  assert(repo.exists("../again/installed"));

  const findings = [{ anchor: "fire.js::fire", text: "Off by one." }, { anchor: "melt.js", text: "Odd." }];
  repo.write({ "../key.json": stdout, "../found.json": JSON.stringify({ findings }) });
  assert.match((await hunt(repo, "score", "key.json", "found.json")).stdout, /\| Findings \| 2 \| 1 \| 2 \|/);
});

testWith(["node"], "a study that cannot be fair is refused with its cause", async () => {
  using repo = Repo.create(FILES);
  for (
    const [args, cause] of [
      [["seed", "project", "blind", ...SEEDING, "--bugs", "3"], /Only 2 of the files/],
      [["seed", "project", "blind", "--build-command", "node test/all.js", "--bugs", "2"], /Only 1 of/],
      [["seed", "project", "blind", "--test-command", "false"], /`false` must pass/],
      [["seed", "project", "project", "--bugs", "1"], /is there already/],
      [["run", "project", "--agent", "mutate"], /--agent must be one of/],
    ]
  ) {
    const { code, stderr } = await hunt(repo, ...args);
    assert.match(stderr, cause);
    assert.equal(code, 2);
  }
});

for (const [how, ...flags] of [["a campaign"], ["dream start and dream finish", "--driven"]]) {
  testWith(["node"], `an agent that can only follow notes finds the bugs after ${how}, and not without`, async () => {
    using repo = Repo.create(FILES);
    const { without, withDreams } = await study(
      repo,
      `node --input-type=commonjs -e ${quoted(AGENT)}`,
      "--dreams",
      "3",
      ...flags,
    );
    assert.deepEqual([without.problem, without.dreams, withDreams.problem], [null, [], null]);
    assert.deepEqual(withDreams.dreams.map(({ outcome }) => outcome), ["finished", "finished", "finished"]);
    assert.deepEqual([without, withDreams, withDreams.notes].map(found), [[1, 0], [2, 2], [2, 2]]);
    assert.equal(withDreams.findings.length, 2, "the claim on the sound function was not verified");
  });
}

testWith(["node"], "an agent that never answers is stopped at the budget, and scores nothing", async () => {
  using repo = Repo.create(FILES);
  const { without, withDreams } = await study(repo, "sleep 600", "--time", "2s", "--driven");
  for (const arm of [without, withDreams]) {
    assert.deepEqual([arm.problem, ...found(arm)], ["It ran out of time.", 0, 0]);
  }
  assert.deepEqual(withDreams.dreams.map(({ outcome }) => outcome), ["failed"]);
});

testWithAgent("claude", "Claude Code hunts in both arms, and its dream's tokens count against its budget", async () => {
  using repo = Repo.create(FILES);
  const answer = (anchor) => ({ tool: "submit_answer$", input: { findings: [{ anchor, text: "Off by one." }] } });
  const dream = { tool: "finish_dream$", input: { title: "Ten", verdict: "dead_end", report: "No.", discoveries: [] } };
  const script = [answer("fire.js"), { say: "Done." }, dream, { say: "Done." }, answer("fire.js::fire")];
  const flags = ["--agent", "claude", "--dreams", "1", "--driven", "--max-tokens", "1000000", "--json"];
  const { code, stdout, stderr } = await runIsolated(repo, [...HUNT, "run", ".", ...SEEDING, ...flags], { script });
  assert.equal(code, 0, stderr);
  const { without, withDreams } = JSON.parse(stdout);
  const [{ outcome, spend }] = withDreams.dreams;
  assert.deepEqual([found(without), outcome, found(withDreams)], [[1, 0], "finished", [1, 1]]);
  assert(spend.tokens > 0);
  assert.equal(withDreams.spent.tokens, without.spent.tokens + spend.tokens);
});
