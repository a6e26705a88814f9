import assert from "node:assert/strict";
import { join } from "node:path";
import { cut } from "../../bench/hunt/cut.ts";
import { score } from "../../bench/hunt/score.ts";
import { git, resolveCommit } from "../../src/git/run.ts";
import { resultOf } from "../dream/campaign/support.ts";
import { Repo } from "../support/repo.ts";

Deno.test("a cut holds nothing later, and a note is a hit only if a later fix makes its probe fail", async () => {
  using repo = Repo.create({ "README": "A kiln.\n" });
  const commitOn = async (day, message) => {
    repo.git("add", "-A");
    await git(repo.root, ["commit", "-m", message], { env: { ...repo.env, GIT_COMMITTER_DATE: `${day}T12:00:00Z` } });
    return repo.git("rev-parse", "HEAD");
  };
  repo.write({ "kiln.py": "def limit(heat):\n    return abs(heat)\n\n\ndef ramp(heat):\n    return heat // 2\n" });
  const then = await commitOn("2020-01-01", "Add a kiln");
  repo.edit("kiln.py", "abs(heat)", "min(abs(heat), 10)");
  const fix = await commitOn("2021-01-01", "Fix overheating");
  repo.edit("kiln.py", "heat // 2", "heat / 2");
  const unnamed = await commitOn("2021-02-01", "Allow half degrees");
  repo.write({ "README": "A fine kiln.\n" });
  await commitOn("2021-03-01", "Praise it");
  repo.git("tag", "later");

  const folder = join(repo.base, "cut");
  assert.equal(await cut(repo.root, "2020-06-01", folder), then);
  assert.equal(await resolveCommit(folder, fix), null);
  await assert.rejects(cut(repo.root, "2020-06-01", folder), /there already/);

  const claim = (symbol, text, test) => (
    { anchor: `kiln.py::${symbol}`, text, probe: { command: `python3 -B -S -c 'from kiln import *; assert ${test}'` } }
  );
  const { id } = JSON.parse((await repo.run(["dream", "start", "--json"], { cwd: "../cut" })).stdout);
  const stdin = JSON.stringify(resultOf([
    claim("limit", "Nothing caps it.", "limit(20) == 20"),
    claim("limit", "Frost turns to warmth.", "limit(-1) == 1"),
    { ...claim("ramp", "One gives zero.", "ramp(1) == 0"), labels: ["bug"] },
  ]));
  await repo.run(["dream", "finish", id, "--result", "-"], { cwd: "../cut", stdin });
  const { notes, laterFixes } = await score(repo.root, folder, () => {});
  assert.deepEqual(notes.map(({ candidates, hit }) => [candidates.length, hit]), [[1, fix], [1, null], [0, null]]);
  assert.deepEqual(notes.map(({ endedBy }) => endedBy?.commit), [undefined, undefined, unnamed]);
  assert.deepEqual([laterFixes, await resolveCommit(folder, fix)], [1, null]);
});
