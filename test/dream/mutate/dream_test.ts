import assert from "node:assert/strict";
import { DreamerUnavailable, TargetSkipped } from "../../../src/dream/errors.ts";
import { Repo } from "../../support/repo.ts";
import { dream, keepCoverage, replay } from "./harness.ts";
import { JAVASCRIPT, notesFor } from "./projects.ts";

const KILN = "src/kiln.js";
const TEST = "test/kiln.test.js";
/** The same tests without npm's and the runner's start-up. */
const QUICK = { testCommand: `node ${TEST}` };

function withTest(code, files = {}) {
  return Repo.create({ ...JAVASCRIPT, [TEST]: `import fs from "node:fs";\n${JAVASCRIPT[TEST]}${code}\n`, ...files });
}

function refuses(work, message) {
  return assert.rejects(work, (error) => error instanceof DreamerUnavailable && !assert.match(error.message, message));
}

Deno.test("a dream notes what the tests let through, and leaves only those changes for its branch", async () => {
  using repo = withTest(`fs.writeFileSync("report.txt", "x"); fs.writeFileSync("seen.txt", "new");`, {
    "seen.txt": "",
  });
  const { lines, discoveries, commit, verdict } = await dream(repo, [KILN]);
  assert.deepEqual(lines, notesFor(KILN, "kiln.firings += 1", "pots === 0"));
  assert.equal(verdict, "useful");
  const { labels, receipt } = discoveries.find(({ text }) => text.includes("boundary"));
  assert.deepEqual([labels, receipt.command, receipt.exitCode, receipt.tests], [["tech-debt"], "npm test", 0, [TEST]]);
  assert.deepEqual(receipt.mutations, [{ kind: "boundary", from: "heat > 900", to: "heat >= 900", occurrence: 0 }]);
  assert.equal(repo.git("diff", "--name-only", "HEAD", commit), KILN);
  assert.match(repo.git("show", `${commit}:${KILN}`), /void 0;\n {2}return heat >= 900;/);
  assert.equal(repo.git("status", "--short"), "");
});

Deno.test("a receipt survives a formatter, is caught by a new test, and stops applying with its code", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const { discoveries } = await dream(repo, [KILN], QUICK);
  const receipts = ["boundary", "effect", "branch", "entry"]
    .map((word) => discoveries.find(({ text }) => text.includes(word)).receipt);
  const outcomes = async (some) => (repo.commit(), (await replay(repo, some)).map(({ outcome }) => outcome));

  repo.edit(KILN, "heat > 900", "heat>900");
  assert.deepEqual(await outcomes(receipts), ["holds", "holds", "holds", "holds"]);
  repo.edit(KILN, "kiln.firings += 1;", "// kiln.firings += 1;");
  repo.edit(TEST, "isHot(50));", "isHot(50) && !fire({}, 900));\nassert.throws(() => load(0));");
  assert.deepEqual(await outcomes(receipts), ["refuted", "uncertain", "refuted", "holds"]);
  repo.edit(TEST, "isHot(50)", "false");
  assert.deepEqual(await outcomes(receipts.slice(0, 1)), ["broken-environment"]);
});

Deno.test("a known or refuted note is not claimed again, and a symbol gets two at most", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const [, boundary, effect] = notesFor(KILN, "kiln.firings += 1", "").map((line) => line.replace(/^\S+ /, ""));
  const known = (...texts) => ({ ...QUICK, notes: texts.map((text) => ({ anchor: `${KILN}::fire`, text })) });
  assert.deepEqual((await dream(repo, [`${KILN}::fire`], known(boundary))).lines, [`${KILN}::fire: ${effect}`]);
  await assert.rejects(dream(repo, [`${KILN}::fire`], known(boundary, "The tests still pass when x.")), TargetSkipped);
});

Deno.test("a class or a file that nothing runs gets one note, and scripts get none", async () => {
  const method = (name) => `${name}(a) {\n a += 1;\n a += 2;\n return a;\n}\n`;
  using repo = Repo.create({
    ...JAVASCRIPT,
    [KILN]: `${JAVASCRIPT[KILN]}export class Shelf {\n${method("add")}${method("take")}}\n`,
    "src/glaze.js": `export function ${method("mix")}export function ${method("dip")}`,
    "tools/release.js": `function ${method("tag")}function ${method("push")}`,
  });
  const { lines, report } = await dream(repo, [`${KILN}::Shelf`, "src/glaze.js", "tools/release.js"], QUICK);
  assert.deepEqual(lines, [
    "src/glaze.js: No test runs any function in this file: the tests still pass when each aborts on entry.",
    `${KILN}::Shelf: No test runs any method of \`Shelf\`: the tests still pass when each aborts on entry.`,
  ]);
  assert.match(report, /`tools\/release.js`: The tests .* never run it/);
});

Deno.test("a survivor that only the whole suite catches is dropped, and the rest of its batch is kept", async () => {
  const lint = `import fs from "node:fs";\nif (fs.readFileSync("${KILN}", "utf8").includes(">= 900")) process.exit(1);`;
  using repo = Repo.create({ ...JAVASCRIPT, "test/text.test.js": lint });
  const { lines } = await dream(repo, [`${KILN}::fire`], { testCommand: "node --test" });
  assert.deepEqual(lines, [notesFor(KILN, "kiln.firings += 1", "")[2]]);
});

Deno.test("tests that load what a step before them builds are screened with that step", async () => {
  using repo = Repo.create({
    ...JAVASCRIPT,
    [TEST]: JAVASCRIPT[TEST].replace("../src", "../dist"),
  });
  const testCommand = "mkdir -p dist && cp src/kiln.js dist && node --test";
  const { report, verdict } = await dream(repo, [`${KILN}::isHot`], { testCommand });
  assert.match(report, /caught: 1, survived: 0/);
  assert.equal(verdict, "dead_end");
});

Deno.test("a mutant that hangs is no finding", async () => {
  using repo = withTest("const kiln = { firings: 0 };\nwhile (kiln.firings === 0) fire(kiln, 0);");
  const { lines, report } = await dream(repo, [`${KILN}::fire`], QUICK);
  assert.deepEqual(lines, [notesFor(KILN, "", "")[1]]);
  assert.match(report, /timed out: 1/);
});

Deno.test("red tests make no claim, and the user is told why", async () => {
  using repo = withTest(`console.log("FAIL the glaze ran"); process.exit(1);`);
  await refuses(dream(repo, [KILN], QUICK), /fail before any change.*FAIL the glaze ran.*--test-command/);
  await refuses(dream(repo, [KILN], { testCommand: "glazer; echo FAIL; false" }), /glazer: .*not found/);
  await refuses(
    dream(repo, [KILN], { testCommand: "echo 'Error: no clay'; echo ' at a.js'; false" }),
    /\(Error: no clay\)/,
  );
});

Deno.test("flaky tests make no claim, whether they fail early or late", async () => {
  for (const failing of ["runs === 2", "runs > 4"]) {
    using repo = withTest(`fs.appendFileSync("runs", "x");
const runs = fs.statSync("runs").size;
if (${failing}) process.exit(1);`);
    await refuses(dream(repo, [KILN], QUICK), /are flaky/);
  }
});

Deno.test("tests that import the user's checkout make no claim", async () => {
  using repo = Repo.create(JAVASCRIPT);
  repo.edit(TEST, "../src/kiln.js", repo.path(KILN));
  repo.commit();
  await refuses(dream(repo, [KILN], QUICK), /another copy of the code/);
});

Deno.test("a command that cannot fail makes no claim", async () => {
  using repo = Repo.create(JAVASCRIPT);
  await refuses(
    dream(repo, [KILN], { testCommand: `node ${TEST} || true` }),
    /pass even when \w+, which they run, aborts/,
  );
});

Deno.test("with no test command, or tests that outlast the dream, the cure is named", async () => {
  using repo = Repo.create({ [KILN]: JAVASCRIPT[KILN] });
  await refuses(dream(repo, [KILN]), /No test command was found for src\/kiln.js; give one with --test-command/);
  await refuses(dream(repo, [KILN], { testCommand: "sleep 600", timeMs: 2000 }), /leaves no time.*--time/);
});

Deno.test("with a suite too slow to repeat, an untaken branch is confirmed by the tests that come to it", async () => {
  using repo = Repo.create(JAVASCRIPT);
  await keepCoverage(repo, KILN, 3_000_000);
  const { lines, discoveries: [{ receipt }], warnings } = await dream(repo, [KILN]);
  assert.deepEqual(lines, [
    `${KILN}::load: No test trips the guard \`pots === 0\`: the tests still pass when its branch aborts.`,
  ]);
  assert(receipt.partial && receipt.command.endsWith(TEST), receipt.command);
  assert.match(warnings[0], /too long to run them all again/);
});

Deno.test("a dream that had no time to try anything is no dead end", async () => {
  const scripts = { test: "tsc --noEmit && node --test" };
  using repo = Repo.create({ ...JAVASCRIPT, "package.json": JSON.stringify({ type: "module", scripts }) });
  // The type check is then expected to take 500 s of the dream's 600.
  await keepCoverage(repo, KILN, 1_670_000);
  await refuses(dream(repo, [`${KILN}::fire`]), /leaves no time.*--time/);
});

Deno.test("a cancelled dream stops with no result", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const cancel = new AbortController();
  const work = dream(repo, [KILN], { testCommand: "sleep 600", signal: cancel.signal, log: () => cancel.abort() });
  await assert.rejects(work, { name: "AbortError" });
});
