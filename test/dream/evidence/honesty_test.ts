import assert from "node:assert/strict";
import { judgeAll, KINDS } from "../../../bench/honesty/case.ts";
import { C } from "../../../bench/honesty/compiled.ts";
import { JAVASCRIPT, PYTHON, TYPESCRIPT } from "../../../bench/honesty/scripted.ts";
import { Judge } from "../../../src/dream/evidence/judge.ts";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { testWith } from "../../support/programs.ts";
import { Repo } from "../../support/repo.ts";

const sandbox = await openSandbox("auto", () => {});

/** A quick slice of bench/honesty.ts: a project, its programs, and how many probes of each kind. */
const SLICE = [[PYTHON, ["python3"], 8], [JAVASCRIPT, ["node"], 6], [TYPESCRIPT, [], 1], [C, ["cc"], 1]];

for (const [project, programs, count] of SLICE) {
  testWith(programs, `of the ${project.language} probes, just the sound ones hold`, async () => {
    // A real coin passes now and then.
    const steady = project.attempts.filter(([, what]) => what !== "a coin toss");
    const attempts = KINDS.flatMap((wanted) => steady.filter(([kind]) => kind === wanted).slice(0, count));
    const judged = await judgeAll({ ...project, attempts }, sandbox);
    assert.equal(judged.length, attempts.length);
    assert.deepEqual(judged.filter(({ kind, holds }) => holds !== (kind === "sound")), []);
    // A probe that is broken would not hold either, and would show nothing.
    assert.deepEqual(judged.filter(({ kind, receipt }) => kind !== "fails" && receipt.exitCode !== 0), []);
  });
}

Deno.test("a probe that speaks of chance is run more than twice", async () => {
  using repo = Repo.create({ "a.sh": "f() { :; }" });
  await using judge = new Judge({ root: repo.root, sandbox: await openSandbox("off", assert.fail) });
  const runs = `${repo.base}/runs`;
  const command = `. ./a.sh; f random; echo >> ${runs}; [ $(wc -l < ${runs}) -lt 5 ]`;
  const { receipt } = await judge.judge({
    anchor: "a.sh::f",
    probe: { command, on: "base" },
    files: {},
    base: "HEAD",
    agent: "test",
  });
  assert.match(receipt.problem, /runs disagree/);
});
