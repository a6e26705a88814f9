import assert from "node:assert/strict";
import { hunksBetween } from "../../src/code/fixes/hunks.ts";
import { readMessage } from "../../src/code/fixes/message.ts";
import { bringsBack } from "../../src/code/fixes/mod.ts";
import { tokenize } from "../../src/code/fixes/tokens.ts";
import { LANGUAGES } from "../../src/languages.ts";

/** The line, from 1, on which an edit of the fixed text brings the buggy one back; else null. */
async function lineOf(file, buggy, fixed, edited, from = fixed) {
  const edit = (before, after) => ({ before: { file, text: before }, after: { file, text: after } });
  const range = await bringsBack(edit(buggy, fixed), edit(from, edited));
  return range && range.start.line + 1;
}

const python = (body) =>
  `def take(items, n):\n    total = len(items)\n${body.map((line) => `    ${line}\n`).join("")}    return items[:n]\n` +
  "\n\ndef drop(items, n):\n    if n >= total:\n        log(n)\n    return items[n:]\n";
const OLD = ["if n > total:", "    n = total"];
const NEW = ["if n >= total:", "    n = total"];
const GUARD = ["if not items:", "    raise ValueError('empty')"];

Deno.test("a changed line is undone when the old one is back, and by nothing less", async () => {
  const after = (lines) => lineOf("a.py", python(OLD), python(NEW), python(lines));
  assert.equal(await after(OLD), 3);
  assert.equal(await after(["log(1)", "if n>total:  # Why not?", "    n = total + 0"]), 4);
  for (
    const line of ["if n > total - 1:", "if total <= n:", "if (\n        n >= total\n    ):", "if n >= total and n:"]
  ) {
    assert.equal(await after([line, NEW[1]]), null, line);
  }
  const sibling = python(NEW).replace("n >= total:\n        log", "n > total:\n        log");
  assert.equal(await lineOf("a.py", python(OLD), python(NEW), sibling), null);
  assert.equal(await lineOf("a.py", python(OLD), python(NEW), python(OLD).replaceAll("\n", "\r\n")), 3);
});

Deno.test("a fix outlasts a later rename and annotations, but not a rewrite", async () => {
  const later = (text) =>
    text.replace("take(items, n)", "take(items: list, n: int) -> list").replaceAll("total", "size");
  assert.equal(await lineOf("a.py", python(OLD), python(NEW), later(python(OLD)), later(python(NEW))), 3);
  assert.equal(await lineOf("a.py", python(OLD), python(NEW), python([]), python(["n = min(n, total)"])), null);
});

Deno.test("added lines are undone by deleting them, and not by editing, moving or replacing them", async () => {
  const fixed = python([...GUARD, ...OLD]);
  const after = (text) => lineOf("a.py", python(OLD), fixed, text);
  assert.equal(await after(python(OLD)), 3);
  assert.equal(await after(python([...GUARD.map((line) => `# ${line}`), ...OLD])), 5);
  assert.equal(await after(python([...OLD, ...GUARD])), null);
  assert.equal(await after(python(["if len(items) == 0:", GUARD[1], ...OLD])), null);
  assert.equal(await after(python(["require(items)", ...OLD])), null);
  assert.equal(await after(fixed.slice(fixed.indexOf("def drop"))), null);
});

Deno.test("a fix may go where enough new code comes in beside it to do its job", async () => {
  const after = (...lines) => lineOf("a.py", python(OLD), python([...GUARD, ...OLD]), python([...OLD, ...lines]));
  assert.equal(await after("log(n)"), 3);
  assert.equal(await after("rules = Rules(strict=True)", "rules.require(items, least=1, error=Empty)"), null);
});

Deno.test("a lone definition is the fix, unless the commit changed other files, which may use it", async () => {
  const java = (member) => tokenize("A.java", `class A {\n  int size;\n${member}}\n`);
  const versions = [await java(""), await java("  final boolean isFirst() {\n    return size == 0;\n  }\n")];
  assert.deepEqual([true, false].map((isWhole) => hunksBetween(...versions, isWhole)[0].isAside), [undefined, true]);
});

Deno.test("deleted lines are undone by putting them back, and a line's block counts", async () => {
  assert.equal(
    await lineOf("a.py", python(["items.sort()", ...OLD]), python(OLD), python(["items.sort()", ...OLD])),
    3,
  );
  assert.equal(await lineOf("a.py", python(["items.sort()", ...OLD]), python(OLD), python(["log(n)", ...OLD])), null);
  const inside = python([...OLD, "    close()"]);
  assert.notEqual(await lineOf("a.py", inside, python([...OLD, "close()"]), inside), null);
});

Deno.test("a fix to comments, docstrings, imports, types or a file's own tests guards nothing", async () => {
  const cases = [
    ["a.py", 'def f(x):\n    """Old."""\n    return x  # a\n', 'def f(x):\n    """New."""\n    return x  # b\n'],
    [
      "a.py",
      "import a\ndef f(x: int) -> int:\n    y: A = x\n",
      "import b\ndef f(x: str | None) -> str:\n    y: B = x\n",
    ],
    [
      "a.ts",
      "function f(x: A): B {\n  return g<A>(x) as B;\n}\n",
      "function f(x?: C[]): D | null {\n  return g<C>(x!);\n}\n",
    ],
    ["a.ts", "interface A {\n  x: string;\n}\ntype B = 1;\n", "interface A {\n  x?: number;\n}\ntype B = 2;\n"],
    ["a.rs", "mod tests {\n    fn t() { f(1); }\n}\n", "mod tests {\n    fn t() { f(2); }\n}\n"],
  ];
  for (const [file, buggy, fixed] of cases) assert.equal(await lineOf(file, buggy, fixed, buggy), null, fixed);
  const choice = (value) => `function f(x: A) {\n  return g(x ? 1 : ${value}, { y: 2 });\n}\n`;
  assert.equal(await lineOf("a.ts", choice(2), choice(3), choice(2)), 2);
});

Deno.test("a fix counts in a pattern with slashes, in a list's last item, and under a function type", async () => {
  const text = (flags, item = "", later = "") =>
    `const f = (): ((x: A) => B) => {\n  const n = s.match(/\\//${flags})\n  return {\n    n,\n${item}${later}  }\n}\n`;
  assert.equal(await lineOf("a.ts", text(""), text("g"), text("")), 2);
  const [item, later] = ["    signal: s.signal,\n", "    more,\n"];
  assert.equal(await lineOf("a.ts", text(""), text("", item), text("", "", later), text("", item, later)), 5);
});

Deno.test("every language's fixes guard its code", async () => {
  for (const { files } of LANGUAGES.filter(({ grammar }) => grammar)) {
    const file = `a.${files.split(" ")[0]}`;
    const text = (sign) =>
      `${file.match(/vue|svelte/) ? "<script>" : ""}\nstart(a)\nb = take(a ${sign} 1)\nstop(b)\n${
        file.match(/vue|svelte/) ? "</script>" : ""
      }\n`;
    assert.equal(await lineOf(file, text("+"), text("-"), text("+")), 3, file);
    assert.equal(await lineOf(file, text("+"), text("-"), text("*")), null, file);
  }
});

Deno.test("a message says whether its commit mends a bug, and why", () => {
  const fixes = [
    "fix(parser): off by one",
    "Fix parsing of comments",
    "Fix unused connections that leak",
    "Handle empty input",
    "net/http: don't drop the last chunk",
    "Clamp the index\n\nFixes #12",
    "Merge pull request #3 from a/b\n\nAvoid a crash on close",
    'Revert "Cache it"\n\nThis reverts commit abcdef1.\n\nIt broke logins.',
  ];
  const others = [
    "Speed up deep trees\n\nFixes #12",
    "Minor refactoring\n\nFixes #15",
    "Fix some TODOs",
    "Fix typo",
    "Add support for pipes, fixes #12",
    "fix: lint errors",
    "Fix tests",
    "docs: fix the example",
    "fix(types): widen the result",
    "Add a prefix option",
    "Use fixed-width fields",
    "Add a fixture",
    "fixup! Add a flag",
    "Add retries\n\nFixes #12",
    'Revert "Fix the crash"\n\nThis reverts commit abcdef1.',
  ];
  assert.deepEqual([...fixes, ...others].filter((message) => readMessage(message).isFix), fixes);
  const { subject, reason } = readMessage(
    "Fix \x1b[2Jit\n\nFixes #1\n\nThe last page\nwas lost.\n\nSigned-off-by: A <a@b>",
  );
  assert.deepEqual([subject, reason], ["Fix [2Jit", "The last page was lost."]);
});
