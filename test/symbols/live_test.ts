import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LiveOutline, outline } from "../../src/symbols/mod.ts";
import { SAMPLES } from "./samples.ts";
import { HELD } from "./secondary_samples.ts";

const TYPED = ["", "x", " ", "\n", "\r\n", "(", ")", "{", "}", '"', "'", ";", ",", "/*", "#", "é😀", "end", "class "];

/** Each takes the text and the text before it: typing over a stretch, copying or cutting a line, and undo. */
const edit = fc.oneof(
  fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom(...TYPED)).map(([place, length, typed]) => (text) => {
    const characters = [...text];
    return characters.toSpliced(place % (characters.length + 1), length, typed).join("");
  }),
  fc.tuple(fc.nat(), fc.nat(), fc.nat(1)).map(([from, to, cut]) => (text) => {
    const lines = text.split("\n");
    return lines.toSpliced(to % lines.length, cut, lines[from % lines.length]).join("\n");
  }),
  fc.constant((_text, earlier) => earlier),
);

for (const { path, text: start } of [...SAMPLES, ...HELD]) {
  Deno.test(`after each random edit to ${path}, the live outline equals a fresh one`, async () => {
    const property = fc.asyncProperty(fc.array(edit, { minLength: 3, maxLength: 6 }), async (edits) => {
      const live = await LiveOutline.open(path, start);
      try {
        let [text, earlier] = [start, start];
        for (const change of [...edits, () => start]) {
          [text, earlier] = [change(text, earlier), text];
          assert.deepEqual(live.update(text), await outline(path, text), text);
        }
      } finally {
        live.close();
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 10, includeErrorInReport: true });
  });
}

Deno.test("referenceAt gives a name with its qualifier, and nothing on a local or in a comment", async () => {
  const live = await LiveOutline.open("a.py", "def f(t):\n    self.fire(t)  # fire\n");
  const at = (character) => live.referenceAt({ line: 1, character });
  assert.deepEqual([at(10).qualifier, at(10).name], ["self", "fire"]);
  assert.deepEqual([at(14), at(21)], [null, null]);
  live.close();
});

Deno.test("a closed outline keeps its last symbols, and ignores updates", async () => {
  const live = await LiveOutline.open("a.py", "def f(): pass\n");
  live.close();
  assert.equal(live.update("").symbols[0].name, "f");
});
