import assert from "node:assert/strict";
import { join } from "node:path";
import { describeReceipt } from "../../../src/dream/archive/receipt.ts";
import { Repo } from "../../support/repo.ts";
import { manifestOf, resultOf } from "../campaign/support.ts";

const KILN = `def limit(heat):
    top = 10
    return heat


def cool():
    return "cool"


def fire(heat):
    if heat > 99:
        cool()
    return limit(heat)
`;

/** Files these claims through a driven dream, and gives them as the manifest has them. */
async function judged(repo, claims) {
  const { id, worktree } = await repo.json("dream", "start");
  const discoveries = claims.map(([symbol, assertion, more], index) => {
    const file = `probe${index}.py`;
    Deno.writeTextFileSync(join(worktree, file), `from oven import *\nassert ${assertion}, "too hot"\n`);
    const probe = { command: `python3 -B -S ${file}`, files: [file], ...more };
    return { anchor: `oven.py::${symbol}`, text: `Claim ${index}.`, probe };
  });
  const { code, stderr } = await repo.run(["dream", "finish", id, "--result", "-"], {
    stdin: JSON.stringify(resultOf(discoveries)),
  });
  assert.equal(code, 0, stderr);
  await repo.json("reconcile");
  return manifestOf(repo, id).discoveries;
}

const committed = (repo) => (repo.commit(), repo.git("rev-parse", "HEAD"));

Deno.test("failsWithout verifies a note only if undoing that fix makes the probe fail in the code", async () => {
  using repo = Repo.create({ "kiln.py": KILN, "CHANGES.md": "One\n" });
  repo.edit("kiln.py", "return heat", "return min(heat, top)");
  repo.write({ "CHANGES.md": "Two\n" });
  const fix = committed(repo);
  repo.edit("kiln.py", "def cool", "WORD = 'cold'\n\n\ndef cool");
  const constant = committed(repo);
  repo.edit("kiln.py", '"cool"', "WORD");
  const other = committed(repo);
  // A rename, a change on the next line and a changelog that has moved on are all no obstacle.
  repo.git("mv", "kiln.py", "oven.py");
  repo.edit("oven.py", "top = 10", "top = 5 + 5");
  repo.write({ "CHANGES.md": "Three\n" });
  repo.commit();

  const [needed, ...refused] = await judged(repo, [
    ["limit", "limit(20) == 10", { failsWithout: fix.slice(0, 8) }],
    ["limit", "limit(20) == 10", { failsWithout: other }],
    ["cool", "cool() == 'cold'", { failsWithout: constant }],
    ["limit", "limit(20) == 10", { failsWithout: "--output=x" }],
  ]);
  assert.deepEqual([needed.status, needed.receipt.failsWithout, needed.receipt.undone.exitCode], ["verified", fix, 1]);
  assert.match(describeReceipt(needed.receipt), /fail without: commit[^]*fix undone[^]*too hot/);
  assert.deepEqual(refused.map(({ status }) => status), Array(3).fill("uncertain"));
  [/still passes/, /does not build/, /no commit/].forEach((why, at) => assert.match(refused[at].receipt.problem, why));

  assert.match((await repo.run(["verify"])).stdout, /held: .* fails with/);
  repo.edit("oven.py", "    top =", "    heat = min(heat, 10)\n    top =");
  assert.match((await repo.run(["verify"])).stdout, /undone, the probe still passes/);
});

Deno.test("a claim that a function is never called is anchored on it, and refuted once it is called", async () => {
  using repo = Repo.create({ "oven.py": KILN });
  const neverCalledBy = "oven.py::fire";
  const claims = await judged(repo, [
    ["cool", "fire(50) == 50", { neverCalledBy }],
    ["cool", "fire(100) == 100", { neverCalledBy }],
    ["cool", "True", { neverCalledBy }],
  ]);
  assert.deepEqual(claims.map(({ status }) => status), ["verified", "uncertain", "uncertain"]);
  assert.match(claims[1].receipt.problem, /does run oven\.py::cool/);
  repo.edit("oven.py", "99", "9");
  await repo.run(["verify"]);
  assert.match(repo.read(".shadow/oven.py.md"), /Claim 0\.\s+_\(refuted/);
});
