import assert from "node:assert/strict";
import { Terminal } from "../editors/terminal.ts";
import { answer, editEvent } from "../hook/support.ts";
import { kilnRepo, probeFor } from "../support/dreams.ts";
import { KILN, note } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { testWith } from "../support/programs.ts";
import { LAUNCHER, Repo } from "../support/repo.ts";

const FIRE = "oven/kiln.py::Kiln.fire";

async function dreamt() {
  const repo = Repo.create(KILN);
  const ids = [];
  for (const text of ["It takes negative heat.", "NaN passes."]) {
    ids.push((await note(repo, FIRE, text, { source: "exploration", labels: ["bug"] })).id);
  }
  repo.commit();
  return Object.assign(repo, { ids });
}

const codes = async (repo) => (await repo.json("check")).findings.map(({ code }) => code);

Deno.test("A person's accept quiets a note until its code changes, and an agent's does not", async () => {
  using repo = await dreamt();
  await repo.json("accept", ...repo.ids, "--via", "agent");
  assert.equal((await repo.json("accept", "--label", "bug", "--dry-run")).total, 2);
  assert.deepEqual(await codes(repo), ["bug", "bug"]);
  assert.deepEqual((await repo.json("accept", ...repo.ids)).discoveries.map(({ accepted }) => accepted), [true, true]);
  assert.deepEqual(await codes(repo), []);
  assert.equal(
    await answer(editEvent(repo, { file_path: "oven/kiln.py", old_string: "too hot", new_string: "no" })),
    null,
  );
  repo.edit("oven/kiln.py", "too hot", "no");
  assert.equal((await repo.json("confirm", repo.ids[0], "--via", "agent")).accepted, false);
  assert.deepEqual(await codes(repo), ["bug", "bug", "changed"]);
});

Deno.test("A wrong id changes nothing, and every verdict is taken back without a trace", async () => {
  using repo = await dreamt();
  await note(repo, FIRE, "All three.", { labels: ["bug"], alsoInvolves: ["oven/ramp.py::plan", "ui/dial.py::Dial"] });
  repo.commit();
  for (const args of [[repo.ids[0], "nonesuch"], [], ["--label", ""]]) {
    assert.equal((await repo.run(["forget", ...args])).code, 2);
  }
  for (const verdict of ["confirm", "accept", "refute", "resolve", "forget"]) {
    assert.equal((await repo.json(verdict, "--label", "bug")).total, 3);
    assert.equal((await repo.json("undo")).total, 3);
    assert.equal(repo.git("diff"), "", verdict);
  }
  await using client = await Client.start(repo);
  await client.open("oven/kiln.py");
  assert.match(JSON.stringify(await client.hover("oven/kiln.py", "fire")), /recorded by Test on \d{4}-/);
  assert.equal((await client.run("shadow.review", {})).places[0].line, 5);
  await client.run("shadow.forget", { uri: client.uri("oven/kiln.py"), id: repo.ids[0] });
  await client.act("oven/kiln.py", "fire", /^Undo "forget"/);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("A person's probe is judged, waits for trust in a clone, and shows a regression", async () => {
  using repo = kilnRepo();
  repo.write({ "cold.mjs": probeFor("cool(0) < 0") });
  const record = ["record", "kiln.mjs::cool", "It goes negative.", "--label", "bug", "--json"];
  const idle = await repo.run([...record, "--probe", "true"]);
  const { id, status, receipt } = JSON.parse(idle.stdout);
  assert.deepEqual([idle.code, status, receipt], [1, "uncertain", null]);
  assert.equal((await repo.json("confirm", id, "--probe", "node cold.mjs")).receipt.tripwire, "reached");
  repo.git("config", "user.name", "Author");
  repo.commit();
  using clone = new Repo();
  clone.git("clone", "-q", "--no-local", repo.root, ".");
  assert.equal((await clone.run(["verify"])).code, 2);
  assert.match((await clone.run(["trust", "--yes"])).stdout, /node cold\.mjs/);
  clone.edit("kiln.mjs", "degrees - 100", "Math.max(0, degrees - 100)");
  await clone.json("resolve", id);
  assert.match((await clone.run(["verify"])).stdout, /1 fixed/);
  clone.edit("kiln.mjs", "Math.max(0, degrees - 100)", "degrees - 99");
  assert.match((await clone.run(["verify"])).stdout, /1 regression/);
  assert.deepEqual(await codes(clone), ["regression"]);
  assert.match(
    (await clone.run(["show", "kiln.mjs"])).stdout,
    /confirmed by Author on .*\n.*last replayed .* holds again/,
  );
});

Deno.test("A shadow of the release gets its generated files marked at the next write", async () => {
  using repo = await dreamt();
  repo.write({ ".shadow/.gitattributes": "*.md merge=shadow\n" });
  await repo.json("confirm", repo.ids[0]);
  const paths = ["_dreams/d/manifest.json", "_dreams/d/patch.diff", "_meta/ledger/a.jsonl", "oven/kiln.py.md"];
  const marks = paths.map((path) => repo.git("check-attr", "linguist-generated", `.shadow/${path}`).split(" ").at(-1));
  assert.deepEqual(marks, ["set", "set", "set", "unspecified"]);
});

testWith(["tmux"], "Review takes one key for each note, in a terminal", async () => {
  using repo = await dreamt();
  await using terminal = await Terminal.open(repo, [LAUNCHER, "review"]);
  await terminal.sees(/1\/2, new[^]*raise ValueError[^]*negative heat[^]*\[q\]uit/);
  for (
    const [key, shown] of [["d", /2\/2/], ["u", /Took back/], ["a", /Accepted/], ["r", /the last/], ["q", /2 of 2/]]
  ) {
    await terminal.press(key);
    await terminal.sees(shown);
  }
  const { discoveries } = await repo.json("list");
  assert.deepEqual(discoveries.map(({ status, accepted }) => [status, accepted]), [["verified", true], [
    "refuted",
    false,
  ]]);
  assert.equal((await repo.json("review")).total, 0);
});
