import assert from "node:assert/strict";
import { check } from "../../src/check/mod.ts";
import { fix } from "../../src/check/fix.ts";
import { reconcile } from "../../src/dream/reconcile/mod.ts";
import { noteId } from "../../src/format/claim.ts";
import { findNote } from "../../src/notes/find.ts";
import { confirm, forget, refute } from "../../src/notes/write/correct.ts";
import { meditate } from "../../src/upkeep/meditate/mod.ts";
import { mergeVersions } from "../../src/upkeep/merge/mod.ts";
import { move, update } from "../../src/upkeep/update/mod.ts";
import { frogDream } from "../support/dreams.ts";
import { note, projectOf, shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";
import { COOL, FILE, FIRE, homes, notesOf, OVEN, rename, SHADOW } from "../upkeep/update/support.ts";

/** Their hashes agree. */
const [FIRST, SECOND] = ["times out after 47377 ms", "returns none for order 66286"];
const found = async (repo, id) => await findNote(await projectOf(repo), id);

Deno.test("two claims with one hash keep their own ids through corrections and moves", async () => {
  using repo = Repo.create(OVEN);
  const first = await note(repo, FIRE, FIRST);
  const second = await note(repo, FIRE, SECOND);
  assert.deepEqual([first.id, second.text], [noteId(FIRE, SECOND), SECOND]);
  assert.equal((await note(repo, FIRE, SECOND)).id, second.id);
  await refute(await projectOf(repo), second, { by: "person" });
  await meditate(await projectOf(repo));
  const both = async () => {
    const notes = [await found(repo, first.id), await found(repo, second.id)];
    assert.deepEqual(notes.map(({ text, status, history }) => [text, status, history.closed?.type]), [
      [FIRST, "verified", undefined],
      [SECOND, "refuted", "refuted"],
    ]);
    return notes;
  };
  await both();
  repo.commit();
  rename(repo, FILE, "oven/furnace.py");
  await update(await projectOf(repo));
  for (const index of [0, 1]) await move(await projectOf(repo), (await both())[index], "oven/furnace.py::soak");
  const [moved, other] = await both();
  await forget(await projectOf(repo), moved);
  assert.equal((await found(repo, second.id)).id, other.id);
  await assert.rejects(found(repo, moved.id), /No note has the id/);
});

Deno.test("two branches that each record one of them merge with both, each against its own code", async () => {
  using repo = Repo.create(OVEN);
  await note(repo, COOL, "Spins the fan.");
  const start = repo.commit();
  const base = repo.read(SHADOW);
  await note(repo, FIRE, FIRST);
  repo.commit();
  const ours = repo.read(SHADOW);
  repo.git("switch", "-qc", "other", start);
  repo.edit(FILE, "too hot", "far too hot");
  await note(repo, FIRE, SECOND);
  repo.commit();
  const theirs = repo.read(SHADOW);
  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--no-commit", "-Xours", "other");
  repo.write({ [SHADOW]: mergeVersions(`${FILE}.md`, { base, ours, theirs }).text });
  repo.commit();
  const { [FIRST]: first, [SECOND]: second } = await homes(repo);
  assert.deepEqual([first, second], [`${FIRE} changed`, `${FIRE} fresh`]);
  const [earlier, later] = (await notesOf(repo)).filter(({ symbol }) => symbol === "Kiln.fire").sort((a, b) =>
    a.line - b.line
  );
  await forget(await projectOf(repo), earlier);
  assert.equal((await found(repo, later.id)).text, later.text);
});

Deno.test("reconcile brings a claim whose hash a note has already", async () => {
  using repo = Repo.create(OVEN);
  await note(repo, FIRE, FIRST);
  repo.commit();
  frogDream(repo, "orders", { discoveries: [{ op: "add", anchor: FIRE, text: SECOND, status: "verified" }] });
  const { dreams: [{ discoveries: [{ id, outcome }] }] } = await reconcile(await projectOf(repo));
  assert.deepEqual([outcome, (await found(repo, id)).text, (await notesOf(repo)).length], ["added", SECOND, 2]);
});

/** Claims, and what Prettier 3.10 or dprint 0.65 makes of them. */
const FORMATTED = [
  ["Calls __init__ twice and `__new__` once.", "Calls **init** twice and `__new__` once."],
  ["Takes *args and **kwargs, and a * b, x*y*z.", "Takes *args and \\**kwargs, and a * b, x*y*z."],
  ["Is *very* slow on _private and _foo_ names.", "Is _very_ slow on _private and _foo_ names."],
  ["Reads obj.__class__.__name__, **bold** and 2*3.", "Reads obj.**class**.**name**, **bold** and 2\\*3."],
  ["Strikes ~x~ out.", "Strikes ~~x~~ out."],
];
const reworded = async (repo) => (await check(await projectOf(repo))).filter(({ code }) => code === "reworded");

Deno.test("check names the notes that a formatter reworded, and --fix gives back their words and history", async () => {
  using repo = Repo.create(OVEN);
  for (const [text] of FORMATTED) await note(repo, FIRE, text);
  await note(repo, null, "Keep __slots__ short.");
  const summary = async () =>
    (await notesOf(repo)).map(({ id, text, history }) => [id, text, history.recordedAt]).sort();
  const before = await summary();
  assert.deepEqual(await reworded(repo), []);
  for (const [text, formatted] of FORMATTED) repo.edit(SHADOW, text, formatted);
  repo.edit(".shadow/_prefs.md", "__slots__", "**slots**");
  assert.equal((await reworded(repo)).length, FORMATTED.length + 1);
  await fix(await projectOf(repo));
  assert.deepEqual([await summary(), await reworded(repo)], [before, []]);
});

Deno.test("git tells the old words of a note with no ledger, and a person may stand by the new", async () => {
  const entries = (index) => FORMATTED.flatMap((pair) => [`- ${pair[index]}`, "  _(verified, source: user)_"]);
  using repo = Repo.create({ ...OVEN, ...shadowOf(FILE, "## `soak`", "", ...entries(0)) });
  repo.write(shadowOf(FILE, "## `soak`", "", ...entries(1)));
  repo.commit();
  const findings = await reworded(repo);
  assert.deepEqual(findings.map(({ message }) => /It read "(.*)";/.exec(message)[1]), FORMATTED.map(([text]) => text));
  await confirm(await projectOf(repo), await found(repo, findings[0].id), { by: "person" });
  await fix(await projectOf(repo));
  repo.commit();
  assert.deepEqual(await reworded(repo), []);
  assert.deepEqual(Object.keys(await homes(repo)).sort(), FORMATTED.map((pair, index) => pair[index ? 0 : 1]).sort());
});
