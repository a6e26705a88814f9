import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mergeByLines } from "../../../src/git/merge_file.ts";
import { mergeVersions, settleConflicts } from "../../../src/upkeep/merge/mod.ts";
import { parseNotes } from "../../../src/notes/stored.ts";
import { crossOf, shadowOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";

const PATH = "a.py.md";
const SYMBOLS = ["f", "g", "h"];

function shadow(notes) {
  const section = (symbol) => {
    const entries = notes.filter((note) => note.symbol === symbol)
      .map(({ text, status = "verified" }) => `- ${text}\n  _(${status}, source: user)_`);
    return `## \`${symbol}\`\n\n${entries.join("\n") || "_No discoveries yet._"}`;
  };
  return shadowOf("a.py", SYMBOLS.map(section).join("\n\n"))[`.shadow/${PATH}`];
}

const said = (text) =>
  parseNotes(PATH, text).notes.map(({ anchor, text, status }) => `${anchor.symbol} ${text} ${status}`).sort();

/** For each note: what happens to it, and on which branch. */
const fates = fc.array(
  fc.record({
    symbol: fc.constantFrom(...SYMBOLS),
    fate: fc.constantFrom("kept", "added", "forgotten", "refuted"),
    by: fc.constantFrom("ours", "theirs", "both"),
  }),
  { maxLength: 8 },
);

function versionOf(notes, ...branches) {
  return shadow(notes.flatMap(({ symbol, fate, by }, index) => {
    const isDone = by === "both" ? branches.length > 0 : branches.includes(by);
    if (fate === (isDone ? "forgotten" : "added")) return [];
    return {
      symbol,
      text: `Claim${"abcdefgh"[index]}.`,
      status: isDone && fate === "refuted" ? "refuted" : "verified",
    };
  }));
}

Deno.test("changes to different notes all land, however the file was saved", async () => {
  await fc.assert(
    fc.property(fates, fc.boolean(), (notes, isWindows) => {
      const saved = (text) => isWindows ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text;
      const base = versionOf(notes);
      const ours = saved(versionOf(notes, "ours"));
      const theirs = versionOf(notes, "theirs");
      const { text, clashes } = mergeVersions(PATH, { base, ours, theirs });
      assert.equal(clashes, 0, text);
      assert.deepEqual(said(text), said(versionOf(notes, "ours", "theirs")));
      assert.deepEqual(parseNotes(PATH, text).problems, []);
      assert.equal(
        text.match(/No discoveries/g)?.length,
        versionOf(notes, "ours", "theirs").match(/No discoveries/g)?.length,
      );
      assert.equal(text.includes("\r\n"), isWindows);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("settling from the conflict markers alone loses no claim", async () => {
  using repo = Repo.create({}, { git: false });
  await fc.assert(
    fc.asyncProperty(fates, async (notes) => {
      const base = versionOf(notes);
      repo.write({ base, ours: versionOf(notes, "ours"), theirs: versionOf(notes, "theirs") });
      if (await mergeByLines(repo.root, { base: "base", ours: "ours", theirs: "theirs" })) return;
      const text = settleConflicts(PATH, repo.read("ours"));
      const claims = (text) => new Set(text.match(/Claim./g));
      assert.ok(claims(text).isSupersetOf(claims(versionOf(notes, "ours", "theirs"))), text);
    }),
    { seed: 1, numRuns: 100 },
  );
});

Deno.test("markers that are half repaired are left for the person", () => {
  const text = shadow([]).replace("_No discoveries yet._", "<<<<<<< HEAD\n- One.\n>>>>>>> topic");
  assert.equal(settleConflicts(PATH, text), text);
});

Deno.test("a cross-cutting note takes one branch's refs and the other's verdict, and two claims under one slug clash", () => {
  const cross = (...args) => crossOf("s", ...args)[".shadow/_cross/s.md"];
  const refs = ["a.py::f", "b.py::g", "c.py::h"];
  const renamed = refs.with(1, "d.py::g");
  const refuted = "refuted, source: exploration";
  const sides = { base: cross("One.", refs), ours: cross("One.", renamed), theirs: cross("One.", refs, refuted) };
  assert.deepEqual(mergeVersions("_cross/s.md", sides), { text: cross("One.", renamed, refuted), clashes: 0 });
  const { text, clashes } = mergeVersions("_cross/s.md", { base: "", ours: sides.base, theirs: cross("Two.", refs) });
  assert.equal(clashes, 1);
  assert.match(text, /One\.[^]*={7}[^]*Two\./);
});

Deno.test("the index of dreams keeps the rows of both", () => {
  const table = (...ids) =>
    `# Dreams\n\n| id | verdict |\n|---|---|\n${ids.map((id) => `| ${id} | useful |\n`).join("")}`;
  const sides = { base: table("a"), ours: table("a", "b"), theirs: table("a", "c") };
  assert.deepEqual(mergeVersions("_dreams/_index.md", sides), { text: table("a", "b", "c"), clashes: 0 });
});
