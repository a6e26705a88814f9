import assert from "node:assert/strict";
import { Referrers } from "../../src/store/referrers.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { note } from "../support/kiln.ts";
import { answer, BUG, editEvent, kiln, shadowOf } from "./support.ts";

Deno.test("in a large shadow the kept referrers are those on disk, also after a record or the loss of a part", async () => {
  const files = Array.from({ length: 220 }, (_, index) => `f${index}.py`);
  const pointingTo = (file) => `${shadowOf({ f: [["It relies on that.", BUG]] })}  Also involves: \`${file}::f\`\n`;
  const shadows = files.map((file, index) => [`.shadow/${file}.md`, pointingTo(files.at(index - 1))]);
  using repo = kiln({}, { ...Object.fromEntries(shadows), "f0.py": "def f():\n    pass\n" });
  const shadow = new Shadow(repo.root);
  const expected = files.map((_, index) => [`${files[(index + 1) % 220]}.md`]);
  const into = (referrers) => files.map((file) => referrers.into(file));
  assert.equal(await answer(editEvent(repo)), null);
  const early = new Referrers(shadow, true);
  assert.deepEqual(into(early), expected);

  await note(repo, "f0.py::f", "It counts on the doubling.", { alsoInvolves: ["oven/kiln.py::Kiln.fire"] });
  assert.match((await answer(editEvent(repo))).text, /counts on the doubling/);
  assert.deepEqual(early.into("oven/kiln.py"), ["f0.py.md"]);
  Deno.removeSync(`${shadow.cache.folder}/referrers`, { recursive: true });
  assert.deepEqual(into(early), expected);
});
