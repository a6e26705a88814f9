import assert from "node:assert/strict";
import confirm from "../../src/ops/confirm.ts";
import { Context } from "../../src/ops/core/context.ts";
import forget from "../../src/ops/forget.ts";
import { KILN, note, projectOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const FIRE = "oven/kiln.py::Kiln.fire";
const LEDGER = ".shadow/_meta/ledger/oven/kiln.py.jsonl";
const asAgent = async (repo, operation, input) => operation.run(Context.within(await projectOf(repo), "agent"), input);

Deno.test("an agent's own finding is never stored as verified, and promotes nothing", async () => {
  using repo = Repo.create(KILN);
  const record = (text, ...more) =>
    repo.json("record", FIRE, text, "--source", "exploration", "--via", "agent", ...more);
  await note(repo, FIRE, "It may round.", { source: "exploration", status: "uncertain" });
  assert.equal((await record("It may round.")).status, "uncertain");
  assert.equal((await record("It takes NaN.")).status, "uncertain");
  assert.equal((await record("It takes text.", "--status", "verified")).status, "uncertain");
  assert.doesNotMatch(repo.read(".shadow/oven/kiln.py.md"), /\(verified/);
});

Deno.test("an agent can neither make a person's changed note fresh, nor forget it", async () => {
  using repo = Repo.create(KILN);
  const { id } = await note(repo, FIRE, "Never raise the limit.", { status: "uncertain" });
  repo.edit("oven/kiln.py", "heat > LIMIT", "heat >= LIMIT");
  const ledger = repo.read(LEDGER);
  const { value } = await asAgent(repo, confirm, { id });
  assert.deepEqual([value.freshness, value.status, value.via], ["changed", "uncertain", null]);
  await assert.rejects(asAgent(repo, forget, { id }), /Only a person/);
  assert.equal(repo.read(LEDGER), ledger);
});

Deno.test("an agent's confirm that release 0.1.0 logged as a replay still opens", async () => {
  using repo = Repo.create(KILN);
  const { id } = await note(repo, FIRE, "Never raise the limit.");
  repo.edit("oven/kiln.py", "heat > LIMIT", "heat >= LIMIT");
  await repo.json("confirm", id);
  repo.edit(LEDGER, '"by":"person"', '"by":"replay"');
  const { discoveries: [{ freshness, via }] } = await repo.json("show", FIRE);
  assert.deepEqual([freshness, via], ["fresh", null]);
});

Deno.test("the terminal and the report say to move a renamed function's note, and to forget a deleted one's", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Never raise the limit.");
  await note(repo, "oven/ramp.py::plan", "Order is lost.");
  repo.commit();
  repo.edit("oven/kiln.py", "def fire", "def ignite");
  repo.write({ "oven/ramp.py": "STEP = 1\n" });
  assert.match(
    (await repo.run(["show", FIRE])).stdout,
    /next: move ID oven\/kiln\.py::Kiln\.ignite, refute ID, resolve ID\n/,
  );
  assert.match((await repo.run(["show", "oven/ramp.py"])).stdout, /next: refute ID, resolve ID, forget ID\n/);
  const page = Deno.readTextFileSync((await repo.json("report")).file);
  assert.match(page, /shadow-ls update.*?Moves it to oven\/kiln\.py::Kiln\.ignite/);
  assert.equal(page.match(/"shadow-ls forget /g).length, 1);
});

Deno.test("a report replaces an earlier report or an empty file, and no other", async () => {
  using repo = Repo.create({ ...KILN, "index.html": "<!doctype html>\n<title>Mine</title>\n", "empty.html": "" });
  Deno.symlinkSync("index.html", repo.path("link.html"));
  for (const file of ["oven/kiln.py", "index.html", "link.html"]) {
    const before = repo.read(file);
    const { code, stderr } = await repo.run(["report", "-o", file]);
    assert.deepEqual([code, repo.read(file)], [2, before]);
    assert.match(stderr, /is there already/);
  }
  for (const file of ["empty.html", "empty.html"]) await repo.json("report", "-o", file);
  assert.match(repo.read("empty.html"), /Shadow report/);
});
