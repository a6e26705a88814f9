import assert from "node:assert/strict";
import * as fc from "fast-check";
import { oneLine } from "../../src/format/claim.ts";
import { parseCrossFile, printCrossFile, rewriteCrossFile } from "../../src/format/cross.ts";
import { printEntry, rewriteEntry } from "../../src/format/entry_edit.ts";
import { foldEvents } from "../../src/format/history.ts";
import { printEvent, readEvent } from "../../src/format/ledger.ts";
import { splice } from "../../src/format/lines.ts";
import { addPreference, EMPTY_PREFERENCES, parsePreferences } from "../../src/format/preferences.ts";
import { addEntry, newShadowFile, removeEntry } from "../../src/format/shadow_edit.ts";
import { parseShadowFile } from "../../src/format/shadow_file.ts";
import { parseNotes } from "../../src/notes/stored.ts";
import { markdown, runs } from "../support/fuzz.ts";

const CONTENT = { text: "New.", status: "verified", source: "user", labels: ["bug"], extra: [], refs: [], dream: null };
const HEADING = { name: "f", kind: "function", parent: null };
const entriesOf = (text) => parseShadowFile(text).sections.flatMap(({ entries }) => entries);
const claims = markdown.filter((text) => oneLine(text) !== "");

Deno.test("any text, parsed and printed back section by section and entry by entry, gives the same bytes", async () => {
  await fc.assert(
    fc.property(markdown, (text) => {
      const { lines, sections } = parseShadowFile(text);
      assert.deepEqual(sections.flatMap(({ start, end }) => lines.slice(start, end)), lines);
      assert.equal(sections.reduce((all, span) => splice(all, span, lines.slice(span.start, span.end)), text), text);
      assert.equal(entriesOf(text).reduce((all, entry) => rewriteEntry(all, entry, {}), text), text);
      assert.equal(rewriteCrossFile(text, {}), text);
    }),
    runs(500),
  );
});

Deno.test("any text stays the text of one note, of each of the three kinds", async () => {
  await fc.assert(
    fc.property(claims, (text) => {
      const content = { ...CONTENT, text };
      const files = {
        "a.py.md": addEntry(newShadowFile("a.py"), HEADING, printEntry(content)),
        "_cross/s.md": printCrossFile({
          ...content,
          title: text,
          category: "behavior",
          refs: [{ file: "a.py", symbol: "f" }],
        }),
        "_prefs.md": addPreference(EMPTY_PREFERENCES, text, "user"),
      };
      for (const [path, file] of Object.entries(files)) {
        const { notes, problems } = parseNotes(path, file);
        assert.deepEqual(notes.map(({ text, status, source }) => [text, status, source]), [[
          oneLine(text),
          "verified",
          "user",
        ]]);
        assert.deepEqual(problems, []);
      }
    }),
    runs(500),
  );
});

Deno.test("adding a note to any text keeps every other note, and every line but a placeholder", async () => {
  await fc.assert(
    fc.property(markdown, (text) => {
      const after = addEntry(text, HEADING, printEntry(CONTENT));
      const texts = (text) => entriesOf(text).map(({ text }) => text).sort();
      assert.deepEqual(texts(after), [...texts(text), "New."].sort());
      const rest = parseShadowFile(after).lines;
      for (const line of parseShadowFile(text).lines.filter((line) => !line.includes("No discoveries"))) {
        assert(rest.includes(line));
        rest.splice(0, rest.indexOf(line) + 1);
      }
    }),
    runs(500),
  );
});

Deno.test("a change of status touches only the metadata line, and keeps line ends, a BOM and unknown keys", () => {
  const text =
    "\uFEFF# T\r\n\r\n## `f`\r\n* Wrapped\r\n    claim\r\n    *(Verified, source: user, citation_score: 3)*\r\n\r\n<!-- mine -->";
  const after = rewriteEntry(text, entriesOf(text)[0], { status: "refuted" });
  assert.equal(
    after,
    text.replace("*(Verified, source: user, citation_score: 3)*", "_(refuted, source: user, citation_score: 3)_"),
  );
});

Deno.test("adding and then removing a note gives the file back", () => {
  const text = newShadowFile("a.py", [HEADING]);
  const added = addEntry(text, HEADING, printEntry(CONTENT));
  assert.equal(removeEntry(added, entriesOf(added)[0]), text);
});

Deno.test("no parser throws on any text, and none hangs on a very long or repetitive one", async () => {
  const parsers = [parseShadowFile, parseCrossFile, parsePreferences, readEvent];
  await fc.assert(
    fc.property(fc.oneof(markdown, fc.json(), fc.string({ unit: "binary" })), (text) => {
      for (const parse of parsers) assert.notEqual(parse(text), undefined);
    }),
    runs(500),
  );
  for (const piece of ["(", "_(a", " ", "- a\n", "  - a\n", "```\n", "<!--\n", "`", "*", "[", "- _(", "a::"]) {
    for (const lead of ["", "- ", "## ", "- a\n  Also involves: ", "- a\n  _(verified, source: user, "]) {
      assert(parseShadowFile(lead + piece.repeat(10_000)).lines.length > 0);
    }
  }
});

Deno.test("ledger events fold to one state in any line order", async () => {
  const change = fc.oneof(
    fc.record({ type: fc.constant("recorded"), via: fc.constantFrom("agent", undefined) }),
    fc.record({
      type: fc.constantFrom("confirmed", "refuted", "resolved"),
      by: fc.constantFrom("person", "agent", "replay"),
    }),
    fc.record({ type: fc.constantFrom("stale", "restored", "forgotten") }),
  );
  const event = fc.tuple(change, fc.nat(3)).map(([change, day]) =>
    readEvent(printEvent({ ...change, v: 1, id: "x", at: `2031-03-0${day + 1}T00:00:00.000Z` }))
  );
  const orders = fc.array(event).chain((events) =>
    fc.tuple(fc.constant(events), fc.shuffledSubarray(events, { minLength: events.length }))
  );
  await fc.assert(fc.property(orders, ([a, b]) => assert.deepEqual(foldEvents(a), foldEvents(b))), runs(200));
});
