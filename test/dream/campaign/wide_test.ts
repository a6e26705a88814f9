import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { byCommand, campaign, CLAIM, PROBE, project, resultOf, script } from "./support.ts";

const bug = (text, more = {}) => ({ anchor: "oven/kiln.js::fire", text, labels: ["bug"], ...more });
const FIRST = bug("A heat of exactly 10 returns cold, because the comparison is strict.");
const AGAIN = bug("The strict comparison leaves the kiln cold at a heat of 10.");
const finish = (repo, id, claims) =>
  repo.run(["dream", "finish", id, "--result", "-"], { stdin: JSON.stringify(resultOf(claims)) });

Deno.test("dream start --count gives the prompt once, and a repeated cause is put to the agent once", async () => {
  using repo = project();
  const { prompt, dreams } = await repo.json("dream", "start", "--count", "3");
  assert.equal(new Set(dreams.map(({ task }) => task.target.file)).size, 3);
  assert.ok(dreams.every((dream) => existsSync(dream.worktree) && !dream.prompt));
  assert.match(prompt, /plausible input[^]*silent\sharm[^]*no more than its probe shows[^]*dream finish ID/);
  assert.equal((await finish(repo, dreams[0].id, [FIRST, bug("It throws on a missing argument.")])).code, 0);

  const asked = await finish(repo, dreams[1].id, [AGAIN]);
  assert.deepEqual([asked.code, asked.stderr.includes(FIRST.text)], [2, true]);
  assert.equal((await finish(repo, dreams[1].id, [AGAIN])).code, 0);
  const twins = ["It rounds.", "Halves go up."].map((text) => bug(text, { cause: "ui/dial.js:2" }));
  assert.match((await finish(repo, dreams[2].id, twins)).stderr, /discoveries\.1: it may repeat/);
  assert.match((await repo.run(["dream", "start", "--count", "51"])).stderr, /At most 50/);
});

Deno.test("a script or a command that cannot answer about a repeat still has its result filed", async () => {
  using repo = project();
  const { id } = await repo.json("dream", "start");
  const warned = await finish(repo, id, [FIRST, AGAIN]);
  assert.deepEqual([warned.code, /may repeat/.test(warned.stderr)], [0, true]);

  const third = bug("With its strict comparison, a heat of 10 is cold.");
  const once = script([third], { before: "mkdir only-once || exit 3" });
  const { dreams } = await campaign(repo, byCommand(once, "--count", "1"));
  assert.deepEqual(dreams[0].discoveries.map(({ text }) => text), [third.text]);

  const heeding = `if grep -q 'may repeat the cause'; then\n${script([])}\nelse\n${
    script([bug(`${third.text} Too.`)])
  }\nfi`;
  assert.deepEqual((await campaign(repo, byCommand(heeding, "--count", "1"))).dreams[0].discoveries, []);
});

Deno.test("a campaign's summary leads with its bugs, whole, and the command that fixes the first", async () => {
  using repo = project();
  const text = `${"Ten is cold. ".repeat(40)}The end.`;
  const claims = [{ anchor: "ui/dial.js::set", text: "It rounds." }, { ...CLAIM, text, labels: ["bug"] }];
  const { stdout } = await repo.run(byCommand(script(claims, { files: { "probe.js": PROBE } }), "--count", "1"));
  const [, id] = /\n\nBugs\n.*\n.*The end\.\n\nNext: `shadow-ls fix (\w+)`.*\n\nLearned\n/.exec(stdout) ?? [];
  assert.deepEqual((await repo.json("list", "--label", "bug")).discoveries.map(({ id }) => id), [id], stdout);
});
