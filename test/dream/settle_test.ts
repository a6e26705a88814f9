import assert from "node:assert/strict";
import { checkAnswer } from "../../src/dream/settle/answer.ts";
import { meditate } from "../../src/upkeep/meditate/mod.ts";
import { record } from "../../src/notes/write/record.ts";
import { kilnRepo, probeFor, scripted, shadowFiles, withProject } from "../support/dreams.ts";

const NOTES = [
  ["cool", "It stops at zero degrees.", "exploration"],
  ["cool", "It does not stop at zero degrees.", "exploration"],
  ["Kiln.fire", "It caps the temperature of the kiln.", "user"],
  ["Kiln.fire", "It silently caps the temperature of the kiln.", "exploration"],
];

function addNotes(repo) {
  return withProject(repo, async (project) => {
    const ids = [];
    for (const [symbol, text, source] of NOTES) {
      ids.push((await record(project, { anchor: `kiln.mjs::${symbol}`, text, source }, { by: "person" })).id);
    }
    return ids;
  });
}

Deno.test("An agent merges notes and settles a contradiction, but only by a probe that holds", async () => {
  using repo = kilnRepo();
  const [stops, goesOn, persons, twin] = await addNotes(repo);
  const command = scripted({
    files: { "below.mjs": probeFor("cool(0) < 0") },
    script: `grep -q ${stops} && grep -q ${twin} "$SHADOW_DREAM_TASK" || exit 1`,
    answer: {
      merges: [{ keep: persons, drop: twin }],
      rulings: [
        { id: stops, holds: false, probe: { command: "node below.mjs", files: ["below.mjs"] } },
        { id: goesOn, holds: false, probe: { command: "grep -q cool kiln.mjs" } },
      ],
    },
  });
  const flags = ["--agent", "command", "--agent-command", command];
  await repo.json("meditate");
  const before = shadowFiles(repo);
  const dry = await repo.run(["meditate", "--dry-run", ...flags]);
  assert.match(dry.stdout, new RegExp(`shows ${stops} to be false.*shows nothing.*Would merge`, "s"));
  assert.deepEqual([shadowFiles(repo), repo.git("branch")], [before, "* main"]);

  const { settled, pairs } = await repo.json("meditate", ...flags);
  const { discoveries } = await repo.json("list");
  assert.deepEqual(pairs, []);
  const standing = Object.fromEntries(discoveries.map(({ id, status, receipt }) => [id, [status, receipt?.dream]]));
  assert.deepEqual(standing, {
    [stops]: ["refuted", settled.dream],
    [goesOn]: ["verified", undefined],
    [persons]: ["verified", undefined],
  });
  assert.equal(repo.git("status", "--porcelain"), "?? .shadow/");
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

Deno.test("An answer may drop no person's note, and name no note that was not asked about", async () => {
  using repo = kilnRepo();
  const [stops, , persons, twin] = await addNotes(repo);
  const { pairs } = await withProject(repo, meditate);
  const merges = [{ keep: twin, drop: persons }, { keep: stops, drop: twin }];
  assert.deepEqual(
    checkAnswer(pairs, { merges, rulings: [{ id: "x", holds: true, probe: { command: "true" } }] }).problems,
    [
      `Note ${persons} may not be dropped.`,
      `${stops} and ${twin} are not one of the pairs.`,
      "x is not the id of one of the notes.",
    ],
  );
});
