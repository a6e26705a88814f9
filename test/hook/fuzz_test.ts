import assert from "node:assert/strict";
import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { HOOK_AGENTS } from "../../src/agents/mod.ts";
import { outlineAfterBodyEdit } from "../../src/hook/body_edit.ts";
import { patchedFiles } from "../../src/hook/patch.ts";
import { fingerprintIn } from "../../src/code/fingerprints.ts";
import { outline } from "../../src/symbols/mod.ts";
import { runs } from "../support/fuzz.ts";
import { answer, KILN, kiln } from "./support.ts";

const patchLine = fc.oneof(
  fc.constantFrom(
    ...["Begin Patch", "End Patch", "End of File", "Move to: x", "Update File: ../x"].map((words) => `*** ${words}`),
    ...["Add", "Update", "Delete"].map((action) => `*** ${action} File: oven/kiln.py`),
    ...["@@", "@@ class Kiln:", "@@ -99999999999,2 +0 @@", "--- a/oven/kiln.py\n+++ b/oven/kiln.py", ""],
  ),
  fc.tuple(fc.constantFrom(" ", "-", "+"), fc.constantFrom(...KILN.split("\n"))).map((parts) => parts.join("")),
  fc.string({ unit: "binary" }),
);
const patch = fc.array(patchLine, { maxLength: 12 }).map((lines) => lines.join("\n"));
const orJunk = (...likely) =>
  fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...likely) }, fc.jsonValue({ maxDepth: 2 }));

Deno.test("no event makes the hook fail, pass its cap, deny twice or touch the working tree", async () => {
  using repo = kiln();
  const code = orJunk("heat * 2", "return", "", "\n", "def fire", '"""', "$&");
  const number = orJunk(0, 3, 1e9, 2.5);
  const args = fc.record({
    file_path: orJunk("oven/kiln.py", "oven/kiln.py", "oven", "", "../x", "oven/kiln.py/x"),
    ...{ old_string: code, new_string: code, content: code, new_str: code, notebook_path: code, command: patch },
    ...{ offset: number, limit: number, insert_line: number, view_range: fc.array(number), edits: fc.jsonValue() },
  }, { requiredKeys: [] });
  const input = fc.record({
    session_id: fc.oneof(fc.uuid(), fc.jsonValue({ maxDepth: 1 })),
    cwd: fc.constant(repo.root),
    hook_event_name: orJunk("PreToolUse", "PreToolUse", "PostToolUse", "BeforeTool", "SessionStart"),
    tool_name: orJunk("Edit", "Read", "Bash", "apply_patch"),
    tool_input: fc.oneof(args, args, patch, fc.jsonValue()),
  });
  let denials = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...HOOK_AGENTS), input, async (agent, event) => {
      const given = await answer(event, agent);
      assert((given?.text.length ?? 0) <= 1200);
      if (!given?.deny) return;
      denials++;
      assert.equal(await answer(event, agent), null);
    }),
    runs(300),
  );
  assert(denials > 0);
  assert.equal(repo.git("status", "--porcelain", "--ignored"), "");
});

Deno.test("a unified diff of any two texts turns the one into the other", async () => {
  const text = fc.array(fc.constantFrom("a", "b", " a", "", "+c", "@@", "*** x"), { minLength: 1, maxLength: 25 })
    .map((lines) => `${lines.join("\n")}\n`);
  await fc.assert(
    fc.property(text, text, fc.nat(3), (before, after, context) => {
      const [{ path, apply }] = patchedFiles(createTwoFilesPatch("a/f", "b/f", before, after, "", "", { context }));
      assert.deepEqual([path, apply(before)], ["f", after]);
    }),
    { ...runs(300), examples: [["\n", "a\n\n", 1]] },
  );
});

const SAMPLES = {
  "a.py": `class A:\n    def f(\n        self,\n        x=1,\n    ):\n        """Doc\n        more.\n        """\n` +
    `        y = g(x, "s")  # why\n        return y < 1.0\n\n    def g(self):\n        return 2\n\n\ndef h():\n    pass\n`,
  "a.ts": "class A {\n  f(\n    x: number,\n  ): number {\n    /* why\n       not */\n    const y = { 'k': `t\n" +
    "      u` };\n    return x < 1.0;\n  }\n  g() {\n    return 2;\n  }\n}\nfunction h() {\n  run();\n}\n",
  "a.go": "package a\n\nfunc (a A) f(\n\tx int,\n) int {\n\t// why\n\treturn x * 2\n}\n\nfunc h() {\n\trun()\n}\n",
};
const REWRITES = [
  (line) => `${line}\n${/^\s*/.exec(line)[0]}run(7)`,
  (line) => line.replace(/[a-z]+/, "other"),
  (line) => line.replace(/\d/, "5"),
  (line) => line.replace("1.0", "1.00").replace("'k'", "k").replaceAll('"s"', "u's'"),
  (line) => line.replace(/ ([<*=]) /, "$1"),
  (line) => line.replace("<", "<="),
  (line) => line.trimStart(),
  () => "",
];

Deno.test("where an edit is judged by its text alone, parsing finds the same symbols changed", async () => {
  const judged = [];
  for (const [file, text] of Object.entries(SAMPLES)) {
    const was = await outline(file, text);
    const lines = text.split("\n");
    const changedIn = (is) =>
      was.symbols.map(({ name }) => name).filter((name) => fingerprintIn(was, name) !== fingerprintIn(is, name));
    const all = lines.flatMap((line, at) =>
      REWRITES.filter((rewrite) => rewrite(line) !== line).map((rewrite) => [at, rewrite])
    );
    const inBodies = all.filter(([at]) => /return|run|pass|\by\b/.test(lines[at]));
    const several = await fc.sample(fc.subarray(inBodies, { minLength: 2, maxLength: 3 }), runs(150));
    for (const rewrites of [...all.map((one) => [one]), ...several]) {
      const edited = rewrites.reduce((lines, [at, rewrite]) => lines.with(at, rewrite(lines[at])), lines).join("\n");
      const quick = await outlineAfterBodyEdit({ file, text, outline: () => was }, edited);
      const parsed = quick && await outline(file, edited);
      if (!parsed || parsed.broken) continue;
      judged.push(changedIn(quick).length);
      assert.deepEqual(changedIn(quick), changedIn(parsed), edited);
      const starts = ({ symbols }) => symbols.map(({ nameRange }) => nameRange);
      assert.deepEqual(starts(quick), starts(parsed), edited);
    }
  }
  assert(
    judged.filter((count) => count === 1).length > 20 && judged.filter((count) => count > 1).length > 10,
    `${judged}`,
  );
});
