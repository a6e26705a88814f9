import assert from "node:assert/strict";
import Ajv from "ajv";
import MarkdownIt from "markdown-it";
import schema from "sarif-schema" with { type: "json" };
import { lineHashes } from "../../src/cli/check/line_hash.ts";
import { asSarif } from "../../src/cli/check/sarif.ts";
import { KILN, note } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const FILE = "oven/é [x],y.py";
const HOSTILE =
  "100% <img src=x> | `a` *b* [c](0) {0} @team ##[error]x ::stop-commands::z https://example.invalid &amp;";

async function noted() {
  const repo = Repo.create({ [FILE]: KILN["oven/kiln.py"] });
  await note(repo, `${FILE}::fire`, HOSTILE, { labels: ["bug", "security"] });
  return repo;
}

Deno.test("check prints as a compiler does, and fails only on what it is told to", async () => {
  using repo = await noted();
  const [plain, gated, wrong, { findings }] = await Promise.all([
    repo.run(["check"]),
    repo.run(["check", "--fail-on", "changed,bug"]),
    repo.run(["check", "--fail-on", "bugs"]),
    repo.json("check"),
  ]);
  assert.deepEqual([plain.code, gated.code, wrong.code], [0, 1, 2]);
  assert(
    plain.stdout.startsWith(`${FILE}:5:9: warning: 100% `) && plain.stdout.endsWith(`[security ${findings[0].id}]\n`),
  );
  assert.doesNotMatch(plain.stdout, /##\[/);
  const { file, line, code, severity, message } = findings[0];
  assert.deepEqual([file, line, code, severity, message], [
    FILE,
    5,
    "security",
    "warning",
    `${HOSTILE} (verified, user)`,
  ]);

  repo.edit(`.shadow/${FILE}.md`, "## File-Level", "<<<<<<< ours\n## File-Level");
  assert.equal((await repo.run(["check"])).code, 1);
});

Deno.test("SARIF is valid, and its fingerprints outlast a shift of lines", async () => {
  using repo = await noted();
  const sarif = async () => JSON.parse((await repo.run(["check", "--format", "sarif"])).stdout);
  const before = await sarif();
  const ajv = new Ajv({ schemaId: "auto", validateSchema: false, meta: false });
  assert(ajv.validate(schema, before), ajv.errorsText());
  assert(!ajv.validate(schema, { ...before, version: "1" }));
  const [result] = before.runs[0].results;
  assert.equal(decodeURIComponent(result.locations[0].physicalLocation.artifactLocation.uri), FILE);
  assert(result.message.text.includes("\\[c\\](0) {{0}}"));

  repo.edit(FILE, "LIMIT = 1300", "import os\nLIMIT = 1300");
  const [shifted] = (await sarif()).runs[0].results;
  assert.equal(shifted.locations[0].physicalLocation.region.startLine, 6);
  assert.deepEqual(shifted.partialFingerprints, result.partialFingerprints);
});

Deno.test("SARIF gives each line the fingerprint that GitHub's upload works out", () => {
  // The values are those of upload-sarif's own algorithm.
  const hashOf = lineHashes(" a\r\nb\r  \t\tc\n d");
  assert.deepEqual([1, 2, 4, 5].map(hashOf), [
    "271789c17abda88f:1",
    "54703d4cd895b18:1",
    "a23a3dc5e078b07b:1",
    undefined,
  ]);
  const [first, second] = [1, 2].map(lineHashes("count += 1\n".repeat(40)));
  assert.equal(second, first.replace(":1", ":2"));
});

Deno.test("SARIF keeps the most severe findings that GitHub shows, and says how many it left out", () => {
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };
  const finding = (code, severity) => ({ file: "a.py", line: 1, range, code, severity, message: code, id: null });
  const bugs = Array.from({ length: 5001 }, () => finding("bug", "warning"));
  const warnings = [];
  const all = [finding("note", "hint"), ...bugs, finding("security", "warning"), finding("format", "error")];
  const [run] = JSON.parse(asSarif(all, "/nowhere", (message) => warnings.push(message))).runs;
  assert.equal(run.results.length, 5000);
  assert.deepEqual(run.tool.driver.rules.map(({ id }) => id), ["bug", "security", "format"]);
  assert.match(warnings[0], /4 more are left out/);
  assert.equal(run.invocations[0].toolExecutionNotifications[0].message.text, warnings[0]);
});

Deno.test("a note stays text in annotations and in Markdown", async () => {
  using repo = await noted();
  const github = (await repo.run(["check", "--format", "github"])).stdout;
  const [, properties, data] = /^::warning (.*?)::(.*)\n$/.exec(github);
  assert.deepEqual(properties.split(",").slice(0, 3).map(decodeURIComponent), [`file=${FILE}`, "line=5", "endLine=5"]);
  assert.equal(decodeURIComponent(data), `${HOSTILE} (verified, user)`);

  const renderer = new MarkdownIt({ html: true, linkify: true });
  const html = renderer.render((await repo.run(["check", "--format", "markdown"])).stdout);
  const cells = [...html.matchAll(/<td>(.*)<\/td>/g)].map(([, cell]) => cell.replaceAll("\u2060", ""));
  assert.deepEqual(cells.slice(0, 3), [
    `${FILE}:5`,
    "security",
    renderer.utils.escapeHtml(`${HOSTILE} (verified, user)`),
  ]);
});

Deno.test("a package with its own shadow is annotated by its path in the repository", async () => {
  using repo = Repo.create({ "pkg/a.py": "def f(): pass\n", "pkg/.shadow/.keep": "" });
  await repo.json("record", "pkg/a.py::f", "Does nothing.");
  assert.match((await repo.run(["-C", "pkg", "check", "--format", "github"])).stdout, /^::notice file=pkg\/a.py,/);
  assert.match((await repo.run(["check"], { cwd: "pkg" })).stdout, /^a.py:1:5:/);
});
