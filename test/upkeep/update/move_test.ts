import assert from "node:assert/strict";
import { findNote } from "../../../src/notes/find.ts";
import { move, renameFiles } from "../../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";
import {
  COOL,
  DREAMT,
  faults,
  FILE,
  FIRE,
  fullRepo,
  homes,
  OVEN,
  PLAN,
  rename,
  SET,
  SHADOW,
  snapshot,
  SOAK,
  SOAK_CODE,
  updated,
} from "./support.ts";

async function moved(repo, id, to, from = undefined) {
  const project = await projectOf(repo);
  return await move(project, await findNote(project, id), to, from);
}

Deno.test("move lists an orphan's homes, takes one relative to the working folder, and the old id goes on working", async () => {
  using repo = await fullRepo();
  const { id } = await note(repo, SOAK, "Own.", { labels: ["bug"], alsoInvolves: [PLAN] });
  repo.edit(FILE, SOAK_CODE, ["rest", "hold"].map((name) => SOAK_CODE.replace("soak", name)).join("\n"));
  assert.match((await repo.run(["update"])).stdout, /orphaned.*\n.*\n.*may belong at oven\/kiln.py::rest or .*hold/);
  assert.deepEqual((await repo.json("move", id)).candidates.map(({ anchor }) => anchor), [
    `${FILE}::rest`,
    `${FILE}::hold`,
  ]);
  const { symbol, labels } = await repo.json("-C", "oven", "move", id, "kiln.py::hold");
  assert.deepEqual([symbol, labels], ["hold", ["bug"]]);
  assert.equal((await findNote(await projectOf(repo), id)).symbol, "hold");
  assert.doesNotMatch(repo.read(SHADOW), /soak|REMOVED/);
  await updated(repo);
  assert.deepEqual(await homes(repo), { "Own.": `${FILE}::hold ${PLAN} fresh` });
});

Deno.test("moving the last note of a deleted file clears its shadow away, and does not verify the note", async () => {
  using repo = Repo.create(OVEN);
  const { id } = await note(repo, PLAN, "Own.", DREAMT);
  repo.write({ "oven/ramp.py": null });
  await updated(repo);
  const { status, freshness } = await moved(repo, id, COOL);
  assert.deepEqual([status, freshness], ["uncertain", "fresh"]);
  assert.ok(!repo.exists(".shadow/oven/ramp.py.md"));
  assert.deepEqual((await updated(repo)).changes.filter(({ id }) => id), []);
});

Deno.test("in a cross-cutting note, move replaces one ref that is gone, and the others stay marked", async () => {
  using repo = Repo.create(OVEN);
  const { id } = await note(repo, FIRE, "Cross.", { alsoInvolves: [PLAN, SET] });
  await assert.rejects(moved(repo, id, COOL), /say with --from/);
  repo.write({ "oven/ramp.py": null, "ui/dial.py": "X = 1\n", "b.py": "def g(): pass\n" });
  await updated(repo);
  await moved(repo, id, "b.py::g", { file: "oven/ramp.py", symbol: "plan" });
  assert.match(repo.read(".shadow/_cross/cross.md"), /\[REMOVED\][^`]*`ui\/dial.py::Dial.set`\n/);
  await moved(repo, id, "ui/dial.py::X");
  assert.deepEqual(await homes(repo), { "Cross.": `${FIRE} b.py::g ui/dial.py::X fresh` });
  assert.doesNotMatch(repo.read(".shadow/_cross/cross.md"), /REMOVED/);
  assert.deepEqual(await faults(repo), []);
});

Deno.test("a move to no place, out of the project or onto a twin is refused, and loses nothing", async () => {
  using repo = Repo.create(OVEN);
  const { id } = await note(repo, FIRE, "Twice.");
  await note(repo, COOL, "Twice.");
  const before = snapshot(repo);
  for (const to of [`${FILE}::nothing`, "gone.py", "../x.py", "/etc/hostname", ".git/config", COOL]) {
    await assert.rejects(moved(repo, id, to), { name: "UserError" }, to);
  }
  assert.deepEqual(snapshot(repo), before);
});

Deno.test("an editor's rename of a folder, or its swap of two files, moves the shadows at once", async () => {
  using repo = await fullRepo({ ...OVEN, "ovenware.py": "X = 1\n" });
  await note(repo, FIRE, "Own.");
  await note(repo, SET, "Cross.", { alsoInvolves: [FIRE, PLAN] });
  await note(repo, "ovenware.py", "Involved.", { alsoInvolves: [PLAN] });
  const expected = (kiln, ramp) => ({
    "Own.": `${kiln}::Kiln.fire fresh`,
    "Cross.": `${SET} ${kiln}::Kiln.fire ${ramp}::plan fresh`,
    "Involved.": `ovenware.py ${ramp}::plan fresh`,
  });
  const kiln = "a/b/kiln.py";
  const ramp = "a/b/ramp.py";
  rename(repo, FILE, kiln), rename(repo, "oven/ramp.py", ramp);
  await renameFiles(await projectOf(repo), [{ from: "oven", to: "a/b" }]);
  assert.deepEqual(await homes(repo), expected(kiln, ramp));
  assert.deepEqual(await faults(repo), []);

  repo.write({ [kiln]: repo.read(ramp), [ramp]: repo.read(kiln) });
  await renameFiles(await projectOf(repo), [{ from: kiln, to: ramp }, { from: ramp, to: kiln }]);
  assert.deepEqual(await homes(repo), expected(ramp, kiln));
  await updated(repo);
  assert.deepEqual(await homes(repo), expected(ramp, kiln));
});
