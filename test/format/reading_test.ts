import assert from "node:assert/strict";
import { parseAnchor, resolveSymbol } from "../../src/format/anchor.ts";
import { claimKey, noteId } from "../../src/format/claim.ts";
import { isSafePath, shadowPathOf, sourceOf } from "../../src/format/paths.ts";
import { parseNotes } from "../../src/notes/stored.ts";

const CLEAN = `# Shadow: oven/kiln.py

**Language**: Python

## \`class Kiln\`

### \`Kiln.fire\`

- A second call restarts the ramp from zero.
  _(verified, source: exploration, labels: [bug, performance])_
  Also involves: \`oven/ramp.py::plan\`, \`ui/dial.py::Dial.set\`
  Dream report: \`_dreams/20310304-091500Z-refire/\`
- It never waits.
  _(uncertain, source: user)_
`;
const METADATA = "_(verified, source: exploration, labels: [bug, performance])_";

function read(text, path = "oven/kiln.py.md") {
  const { notes, problems } = parseNotes(path, text);
  const plain = notes.map(({ id, anchor, text, status, source, labels, refs, dream }) => (
    { id, anchor, text, status, source, labels, refs, dream }
  ));
  return { notes: plain, problems };
}

Deno.test("a clean shadow gives every field of its notes", () => {
  const { notes, problems } = read(CLEAN);
  assert.deepEqual(problems, []);
  assert.deepEqual(notes[0], {
    id: noteId("oven/kiln.py::Kiln.fire", "A second call restarts the ramp from zero."),
    anchor: { file: "oven/kiln.py", symbol: "Kiln.fire" },
    text: "A second call restarts the ramp from zero.",
    status: "verified",
    source: "exploration",
    labels: ["bug", "performance"],
    refs: [{ file: "oven/ramp.py", symbol: "plan" }, { file: "ui/dial.py", symbol: "Dial.set" }],
    dream: "20310304-091500Z-refire",
  });
  assert.equal(notes[1].status, "uncertain");
});

const AS_SAVED = {
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\uFEFF${text}`,
  "* bullets": (text) => text.replace(/^- /gm, "* "),
  "+ bullets": (text) => text.replace(/^- /gm, "+ "),
  "wrapped lines": (text) => text.replace("restarts the", "restarts\n  the").replace(", `ui", ",\n  `ui"),
  "deeper indents": (text) => text.replace(/^ {2}/gm, "    "),
  "tabs": (text) => text.replace(/^ {2}/gm, "\t"),
  "no-break spaces": (text) => text.replace(/^(-|#+) /gm, "$1\u00A0"),
  "no indents": (text) => text.replace(/^ {2}/gm, ""),
  "trailing spaces": (text) => text.replaceAll("\n", "  \n"),
  "stars round the metadata": (text) => text.replace(/_\((.*)\)_/g, "*($1)*"),
  "other case and key order": (text) =>
    text.replace(METADATA, "_(Labels: [BUG, Performance], Source: Exploration, Verified)_"),
  "unknown keys": (text) => text.replace("performance])", "performance], citation_score: 3)"),
  "headings without backticks": (text) => text.replace(/^(#+) `(.*)`$/gm, "$1 $2"),
  "escaped brackets": (text) => text.replace("[bug, performance]", "\\[bug, performance\\]"),
  "metadata on the claim's line": (text) => text.replace(/\n {2}_\(/g, " _("),
  "all on one line": (text) => text.replace(/\n {2}/g, " "),
  "no final newline": (text) => text.trimEnd(),
  "no blank lines": (text) => text.replaceAll("\n\n", "\n"),
  "blank lines inside a note": (text) => text.replace(/\n {2}/g, "\n\n  "),
  "a member at ##, with :: in its name": (text) => text.replace("### `Kiln.fire`", "## `Kiln::fire`"),
};
for (const [name, change] of Object.entries(AS_SAVED)) {
  Deno.test(`a shadow saved with ${name} gives the same notes as a clean one`, () => {
    assert.notEqual(change(CLEAN), CLEAN);
    assert.deepEqual(read(change(CLEAN)), read(CLEAN));
  });
}

Deno.test("a note above the title, or under a heading in prose, is about the file", () => {
  const { notes } = read(
    `- On top.\n  _(verified, source: user)_\n\n${CLEAN}\n## Things to know\n\n- Below.\n  _(verified, source: user)_\n`,
  );
  assert.deepEqual(notes.filter(({ anchor }) => anchor.symbol === null).map(({ text }) => text), ["On top.", "Below."]);
});

Deno.test("missing metadata means uncertain, is reported with its line, and hides no other note", () => {
  const { notes, problems } = read(
    CLEAN.replace("  _(uncertain, source: user)_\n", "- Third.\n  _(verifed, source: user)_\n"),
  );
  assert.deepEqual(notes.map(({ status }) => status), ["verified", "uncertain", "uncertain"]);
  assert.deepEqual(problems.map(({ line }) => line), [12, 14]);
  assert.match(problems[1].message, /"verifed" is not a status/);
});

Deno.test("# and - lines in a fenced block are part of the note", () => {
  const { notes, problems } = read(
    CLEAN.replace("It never waits.", "It never waits:\n  ```sh\n# a comment\n- an item\n  ```"),
  );
  assert.deepEqual(problems, []);
  assert.equal(notes.length, 2);
  assert.match(notes[1].text, /# a comment\n- an item/);
});

Deno.test("a conflict is one problem, and the notes of both sides still show", () => {
  const side = (text) => `- ${text}\n  _(verified, source: user)_\n`;
  const { notes, problems } = read(`${CLEAN}<<<<<<< HEAD\n${side("Ours.")}=======\n${side("Theirs.")}>>>>>>> other\n`);
  assert.deepEqual(notes.slice(2).map(({ text }) => text), ["Ours.", "Theirs."]);
  assert.deepEqual(problems.map(({ line }) => line), [14]);
});

Deno.test("cross-cutting notes and preferences are read as people save them", () => {
  const cross =
    "# Tenths\n\n**Category**: contract\n**Refs**:\n- `a.py::f`\n- `b.py::G.h`\n\n**Discovery**: All layers use tenths.\n\n_(verified, source: user, labels: [bug])_\n";
  const preferences = "# Preferences\n\n- Prefer small functions.\n  _(source: interaction)_\n";
  for (const [path, clean] of [["_cross/tenths.md", cross], ["_prefs.md", preferences]]) {
    assert.equal(read(clean, path).notes.length, 1);
    for (
      const name of [
        "CRLF",
        "a BOM",
        "* bullets",
        "stars round the metadata",
        "no final newline",
        "trailing spaces",
        "no blank lines",
      ]
    ) {
      assert.deepEqual(read(AS_SAVED[name](clean), path), read(clean, path), `${path} with ${name}`);
    }
  }
  assert.deepEqual(
    read(cross.replace("**Refs**:\n", "**Refs**:\n\n").replace("use tenths", "use\ntenths"), "_cross/tenths.md"),
    read(cross, "_cross/tenths.md"),
  );
});

Deno.test("every spelling of a symbol is one anchor, and only a unique suffix resolves", () => {
  for (const text of ["a.py::Kiln.fire", "./a.py::Kiln::fire", "a.py::def Kiln.fire(self)"]) {
    assert.deepEqual(parseAnchor(text), { file: "a.py", symbol: "Kiln.fire" });
  }
  assert.equal(parseAnchor("a.py::File-Level").symbol, null);
  const symbols = ["Kiln.fire", "Kiln.cool", "Oven.cool"].map((name) => ({ name }));
  assert.deepEqual(resolveSymbol(symbols, "fire"), [symbols[0]]);
  assert.deepEqual(resolveSymbol(symbols, "cool"), []);
  assert.deepEqual(resolveSymbol(symbols, "ire"), []);
});

Deno.test("a source path never takes one of the shadow's own names", () => {
  const files = [
    "_cross/a.py",
    "__cross/a.py",
    "_index",
    "_prefs",
    "_meta/x.py",
    "_dreams/y.py",
    "__init__.py",
    "é/ü.mts",
  ];
  assert.equal(new Set(files.map(shadowPathOf)).size, files.length);
  assert.deepEqual(files.map(shadowPathOf).map(sourceOf), files);
  assert.equal(shadowPathOf("__init__.py"), "__init__.py.md");
  for (const path of ["../x", "/etc/passwd", ".git/config", "a/../../b", "a/.GIT/b", "C:/x", "a\nb", ""]) {
    assert(!isSafePath(path), path);
  }
});

Deno.test("claims are the same only but for case, spacing and a final stop, and ids never change", () => {
  assert.equal(claimKey("Releases  the LOCK. "), claimKey("releases the lock"));
  assert.equal(claimKey("Caf\u00E9"), claimKey("Cafe\u0301"));
  assert.notEqual(claimKey("Fails when x < 0."), claimKey("Fails when x > 0."));
  assert.equal(noteId("oven/kiln.py::Kiln.fire", "It never waits."), "mmjvzcwg0vys");
});
