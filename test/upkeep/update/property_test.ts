import assert from "node:assert/strict";
import * as fc from "fast-check";
import { update } from "../../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";
import { fullRepo, homes, updated } from "./support.ts";

const COUNT = 5;
const codeOf = ({ id, name, limit }) =>
  `def ${name}(x${id}):\n    y${id} = load${id}(x${id}, key${id})\n    return save${id}(y${id}, mode${id}) > ${limit}\n`;

function filesOf(functions) {
  const groups = Map.groupBy(functions.filter(({ isGone }) => !isGone), ({ file }) => file);
  return Object.fromEntries([...groups].map(([file, group]) => [file, group.map(codeOf).join("\n\n")]));
}

const ACTIONS = {
  rename: (one, _all, turn) => one.name = `name${turn}`,
  edit: (one) => one.limit++,
  split: (one, _all, turn) => one.file = `lib/file${turn}.py`,
  join: (one, all) => one.file = all[(one.id + 1) % COUNT].file,
  renameFile: ({ file }, all, turn) =>
    all.filter((each) => each.file === file).forEach((each) => each.file = `file${turn}.py`),
  remove: (one) => one.isGone = true,
};

const turns = fc.array(
  fc.record({
    action: fc.constantFrom(...Object.keys(ACTIONS)),
    at: fc.nat(COUNT - 1),
    commits: fc.boolean(),
    updates: fc.boolean(),
  }),
  { minLength: 3, maxLength: 7 },
);

Deno.test("through any run of refactorings, commits and updates, each note ends on its own code or orphaned with it", async () => {
  await fc.assert(
    fc.asyncProperty(turns, fc.boolean(), async (turns, isFull) => {
      const all = Array.from({ length: COUNT }, (_, id) => ({ id, name: `f${id}`, file: `m${id % 3}.py`, limit: 0 }));
      const placeOf = ({ file, name }) => `${file}::${name}`;
      using repo = isFull ? await fullRepo(filesOf(all)) : Repo.create(filesOf(all));
      for (const one of all) await note(repo, placeOf(one), `Note ${one.id}.`);
      await note(repo, placeOf(all[0]), "Cross.", { alsoInvolves: [placeOf(all[1]), placeOf(all[2])] });
      repo.commit();
      for (const [turn, { action, at, commits, updates }] of turns.entries()) {
        const old = Object.keys(filesOf(all)).map((file) => [file, null]);
        ACTIONS[action](all[at], all, turn);
        repo.write({ ...Object.fromEntries(old), ...filesOf(all) });
        if (commits) repo.commit();
        if (updates) await update(await projectOf(repo));
      }
      await updated(repo);
      const found = await homes(repo);
      for (const one of all) {
        if (one.isGone) assert.match(found[`Note ${one.id}.`], / orphaned$/);
        else assert.equal(found[`Note ${one.id}.`], `${placeOf(one)} ${one.limit > 0 ? "changed" : "fresh"}`);
        if (!one.isGone && one.id < 3) assert.equal(found["Cross."].split(" ")[one.id], placeOf(one));
      }
    }),
    { seed: 1, numRuns: 8, endOnFailure: true },
  );
});
