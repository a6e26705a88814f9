import assert from "node:assert/strict";
import { rewriteEntries, rewriteEntry } from "../../src/format/entry_edit.ts";
import { removeEntries, removeEntry } from "../../src/format/shadow_edit.ts";
import { parseShadowFile } from "../../src/format/shadow_file.ts";

const TEXT = "# Shadow: a.py\n\n## `f`\n\n- One.\n  _(verified, source: user)_\n\n* Two.\nProse.\n\n" +
  "- Three. _(verified, source: user)_\n\n## `g`\n\n- Four.\n  _(verified, source: user)_ <!-- kept -->\n- Five.";

Deno.test("editing any set of entries in one pass gives what editing them one by one does", () => {
  const changes = { status: "uncertain" };
  for (const text of [TEXT, `\uFEFF${TEXT.replaceAll("\n", "\r\n")}\r\n`]) {
    const all = parseShadowFile(text).sections.flatMap(({ entries }) => entries);
    for (let set = 0; set < 2 ** all.length; set++) {
      const chosen = all.filter((_, index) => set >> index & 1);
      assert.equal(
        rewriteEntries(text, chosen.map((entry) => [entry, changes])),
        chosen.reduceRight((text, entry) => rewriteEntry(text, entry, changes), text),
      );
      assert.equal(removeEntries(text, chosen), chosen.reduceRight((text, entry) => removeEntry(text, entry), text));
    }
  }
});
