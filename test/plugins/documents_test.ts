import assert from "node:assert/strict";
import { notesAbout } from "../../src/notes/find.ts";
import { record } from "../../src/notes/write/record.ts";
import { withPlugins } from "../plugin/support.ts";

const DESIGN = `---
title: Kiln
---
# Kiln design

## The \`fire\` **ramp** ##
* Rises by *ten* degrees
  a minute.

\`\`\`sh
# not a heading
\`\`\`

### Limits
At most 1300.

> # Nor is this

Cooling 😀
----------
### Limits
Slow.
`;

const outline = async ({ project }, text) => (await project.sources.of("DESIGN.md", text).outline()).symbols;

Deno.test("headings are symbols, named after the sections that hold them", async () => {
  await using it = await withPlugins([]);
  const symbols = await outline(it, DESIGN);
  const lines = DESIGN.split("\n");
  const covered = ({ start, end }) => lines[start.line].slice(start.character, end.character);
  assert.deepEqual(symbols.map(({ name, range, nameRange }) => [name, range.end.line + 1, covered(nameRange)]), [
    ["Kiln design", 22, "Kiln design"],
    ["The fire ramp", 17, "The `fire` **ramp**"],
    ["The fire ramp.Limits", 17, "Limits"],
    ["Cooling 😀", 22, "Cooling 😀"],
    ["Cooling 😀.Limits", 22, "Limits"],
  ]);
  assert.deepEqual(await outline(it, `\uFEFF${DESIGN.replaceAll("\n", "\r\n")}`), symbols);
});

Deno.test("a note follows its section through formatting, and goes stale with its words", async () => {
  await using it = await withPlugins([], { files: { "DESIGN.md": DESIGN } });
  await record(it.project, { anchor: "DESIGN.md::The fire ramp", text: "The code uses five." }, { by: "person" });
  const freshness = async (from, to) => {
    it.repo.edit("DESIGN.md", from, to);
    return (await notesAbout(it.project, "DESIGN.md"))[0].freshness;
  };
  assert.equal(await freshness("* Rises by *ten* degrees\n  a minute.", "- Rises by _ten_ degrees a minute."), "fresh");
  assert.equal(await freshness("# Kiln design", "# Oven\n\n## New\nText."), "fresh");
  assert.equal(await freshness("1300", "1200"), "fresh");
  assert.equal(await freshness("_ten_", "_five_"), "changed");
});

Deno.test("any heading can be an anchor", async () => {
  const titles = [
    "type system",
    "a::b",
    "fire(x)",
    "v1.2: what's new?",
    "`` ` ``tick",
    "<b>Bold</b> [link](x) {#id}",
    "C#",
  ];
  await using it = await withPlugins([], { files: { "DESIGN.md": titles.map((title) => `## ${title}\n`).join("") } });
  const symbols = await outline(it, it.repo.read("DESIGN.md"));
  assert.equal(symbols.length, titles.length);
  for (const { name } of symbols) {
    await record(it.project, { anchor: `DESIGN.md::${name}`, text: "Noted." }, { by: "person" });
  }
  const notes = await notesAbout(it.project, "DESIGN.md");
  assert.deepEqual(
    notes.map(({ symbol, freshness }) => [symbol, freshness]),
    symbols.map(({ name }) => [name, "fresh"]),
  );
});

Deno.test("with the plugin off, a document has no symbols", async () => {
  await using it = await withPlugins([], { settings: { bundled: { documents: false } } });
  assert.deepEqual(await outline(it, DESIGN), []);
});
