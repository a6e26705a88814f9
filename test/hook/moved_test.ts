import assert from "node:assert/strict";
import { Referrers } from "../../src/store/referrers.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { knownMoves } from "../../src/upkeep/pending/look.ts";
import { note } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";
import { FILE, OVEN, rename, snapshot, SOAK, SOAK_CODE } from "../upkeep/update/support.ts";
import { answer, editEvent, readingEvent } from "./support.ts";

const paste = (repo) => repo.edit("oven/ramp.py", "def plan", `${SOAK_CODE}\n\ndef plan`);
const cut = (repo) => repo.edit(FILE, SOAK_CODE, "from .ramp import soak\n");

/** Each gives the note's new home, and the steps. An agent's hook runs after each step. */
const CHANGES = {
  "git mv": ["furnace.py::soak", (repo) => repo.git("mv", FILE, "furnace.py")],
  "a committed mv": ["furnace.py::soak", (repo) => rename(repo, FILE, "furnace.py"), (repo) => repo.commit()],
  "a rename": [`${FILE}::steep`, (repo) => repo.edit(FILE, "soak", "steep")],
  "a cut and then a paste": ["oven/ramp.py::soak", cut, paste],
  "a paste and then a cut": ["oven/ramp.py::soak", paste, cut],
};

for (const [name, [home, ...steps]] of Object.entries(CHANGES)) {
  Deno.test(`the hook shows and guards a note at its new home after ${name}`, async () => {
    using repo = Repo.create(OVEN);
    await note(repo, SOAK, "Zero minutes divide by zero.", { labels: ["bug"] });
    repo.commit();
    const before = snapshot(repo);
    for (const step of [() => {}, ...steps]) {
      step(repo);
      assert.equal(await answer(readingEvent(repo, { file_path: "ui/dial.py" })), null);
    }
    const [file_path] = home.split("::");
    const held = await answer(editEvent(repo, { file_path, old_string: "drift > ", new_string: "drift >= " }));
    assert.equal(held.deny, true);
    assert.match(held.text, new RegExp(`${home} .*Zero minutes.*; fresh`, "s"));
    assert.match((await answer(readingEvent(repo, { file_path }, { session_id: "two" }))).text, /Zero minutes/);
    const [module, callee] = home.replace("/", ".").split(".py::");
    const call = { file_path: "bake.py", content: `from ${module} import ${callee}\n\n${callee}(0)\n` };
    const called = await answer(editEvent(repo, call, { session_id: "three" }));
    assert.match(called.text, new RegExp(`it calls ${home} .*Zero minutes`));
    assert.deepEqual(snapshot(repo), before);

    // A file with no notes is then answered from file dates alone.
    const shadow = new Shadow(repo.root);
    assert.notEqual(knownMoves(shadow, new Referrers(shadow, true), ["ui/dial.py"]), null);
  });
}
