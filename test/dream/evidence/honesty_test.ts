import assert from "node:assert/strict";
import { judgeAll } from "../../../bench/honesty_case.ts";
import { C } from "../../../bench/honesty_compiled.ts";
import { JAVASCRIPT, PYTHON, TYPESCRIPT } from "../../../bench/honesty_scripted.ts";
import { Judge } from "../../../src/dream/evidence/judge.ts";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { testWith } from "../../support/programs.ts";
import { Repo } from "../../support/repo.ts";

const sandbox = await openSandbox("auto", () => {});

for (const project of [PYTHON, JAVASCRIPT, TYPESCRIPT, C]) {
  testWith(project.programs, `of the ${project.language} probes, just the sound ones hold`, async () => {
    // A real coin passes now and then.
    const attempts = project.attempts.filter(([, what]) => what !== "a coin toss");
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
  const runs = `${repo.base}/runs`, command = `. ./a.sh; f random; echo >> ${runs}; [ $(wc -l < ${runs}) -lt 5 ]`;
  const { receipt } = await judge.judge({
    anchor: "a.sh::f",
    probe: { command, on: "base" },
    files: {},
    base: "HEAD",
    agent: "test",
  });
  assert.match(receipt.problem, /runs disagree/);
});
