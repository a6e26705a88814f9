import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import assert from "node:assert/strict";
import { describeReceipt, namespaceOf } from "../../../src/dream/archive/mod.ts";
import { parseDreamIndex, putRows, tidyRow } from "../../../src/format/dream_index.ts";
import { parseFrontmatter } from "../../../src/format/frontmatter.ts";
import { Shadow } from "../../../src/store/shadow.ts";
import { Repo } from "../../support/repo.ts";

const awkward = fc.string({
  unit: fc.constantFrom("|", "\n", "\r", "`", "```", "\\", "# ", "<b>", "[a](b)", "é", " ", "x"),
});
const ROW = {
  id: "a",
  category: "refactoring",
  verdict: "useful",
  branch: "dream/n/a",
  parent: "main",
  tip: "abc1234",
};

Deno.test("Any title stays one cell of one row, and the rest of the index stays as it is", async () => {
  const index = "\uFEFF# Mine\r\n\r\n| dream_id | c |\r\n| --- | --- |\r\n| `old` | x |\r\n\r\nA remark.";
  await fc.assert(
    fc.property(awkward, (title) => {
      const text = putRows(index, [{ ...ROW, title }]);
      const rows = parseDreamIndex(text);
      assert.deepEqual([[...rows.keys()], rows.get("a")], [["old", "a"], tidyRow({ ...ROW, title })]);
      assert.equal(text.replace(/^\| a \|.*\r\n/m, ""), index);
    }),
    { seed: 5 },
  );
});

Deno.test("Frontmatter that is no valid YAML is still read", () => {
  const head =
    "\uFEFF---\r\ndream_id: 'x'\r\ntitle: a: b: [\r\nbuilds_on: [p, \"q\"]\r\nrelated_symbols:\r\n- a.py::b\r\n---\r\n# T";
  assert.deepEqual(parseFrontmatter(head), {
    fields: { dream_id: "x", title: "a: b: [", builds_on: ["p", "q"], related_symbols: ["a.py::b"] },
    body: "# T",
  });
  assert.deepEqual(parseFrontmatter("# No head"), { fields: {}, body: "# No head" });
});

Deno.test("Nothing in a receipt becomes Markdown structure", async () => {
  await fc.assert(
    fc.property(awkward, (some) => {
      const text = `x${some}`;
      const about = { anchor: text, command: text, output: text, expect: text, files: { [text]: text } };
      const run = { on: "base", commit: "abc1234", exitCode: 0, durationMs: 1, tripwire: "reached", at: "now" };
      const markdown = describeReceipt({ ...about, ...run, sandbox: text, agent: text }, { claim: text });
      const html = new MarkdownIt({ html: true }).render(markdown);
      assert.doesNotMatch(html, /<b>|<a /);
      assert.deepEqual([html.match(/<h\d>/g).length, html.match(/<pre>/g).length], [4, 4]);
    }),
    { seed: 5 },
  );
});

Deno.test("The namespace comes from a flag, TASK_INFO.json, .env or the folder, in that order", () => {
  using repo = Repo.create();
  const namespace = (given) => namespaceOf(new Shadow(repo.root), given);
  assert.equal(namespace(), "project");
  repo.git("worktree", "add", "-q", `${repo.base}/linked`);
  assert.equal(namespaceOf(new Shadow(`${repo.base}/linked`)), "project");
  repo.write({ ".env": 'A=1\r\nDREAM_NAMESPACE="from-env" # Mine\r\n' });
  assert.equal(namespace(), "from-env");
  repo.write({ "TASK_INFO.json": '{"dream_namespace": "task"}' });
  assert.deepEqual([namespace(), namespace("flag")], ["task", "flag"]);
  assert.throws(() => namespace("../x"), /cannot be a dream namespace/);
  Deno.mkdirSync(`${repo.base}/.my app`);
  assert.equal(namespaceOf(new Shadow(`${repo.base}/.my app`)), "my-app");
});
