import assert from "node:assert/strict";
import { answer, editEvent } from "../hook/support.ts";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";

const CHECK = "    if not user:\n        raise KeyError(path)\n";
const CODE =
  `def read(user, path):\n${CHECK}    size = len(path)\n    return open(path)\n\n\ndef ping():\n    return 1\n`;

async function guarded(label = "security") {
  const repo = Repo.create({ "a.py": CODE });
  const { id } = await repo.json(
    "record",
    "a.py::read",
    "It follows links.",
    "--label",
    label,
  );
  repo.commit();
  repo.git("switch", "-qc", "work");
  return Object.assign(repo, { id });
}

const since = (repo, base = "main") => repo.json("check", "--since", base, "--fail-on", "none");
const codes = async (repo, base) => (await since(repo, base)).findings.map(({ code }) => code).sort();
const reset = (
  repo,
) => [repo.git("reset", "-q", "--hard"), repo.git("clean", "-qfd")];

Deno.test("A change is held to the guards of its base, however it disarms one", async () => {
  using repo = await guarded();
  const ways = [
    () => repo.json("forget", repo.id),
    () => repo.json("refute", repo.id),
    () => repo.json("accept", repo.id),
    () => repo.edit(".shadow/a.py.md", ", labels: [security]", ""),
    () => repo.write({ ".shadow": null }),
  ];
  for (const [index, disarm] of ways.entries()) {
    await disarm();
    assert.deepEqual(await codes(repo), ["removed"], `${index}`);
    assert.equal(
      (await repo.run([
        "check",
        "--since",
        "main",
        "--fail-on",
        "security,edit-guard",
      ])).code,
      0,
    );
    reset(repo);
    repo.edit("a.py", CHECK, "");
    await disarm();
    assert.deepEqual((await codes(repo)).filter((code) => code !== "changed"), [
      "edit-guard",
      "removed",
    ], `${index}`);
    reset(repo);
  }
});

Deno.test("Only a person's word on the very code acknowledges a guard", async () => {
  using repo = await guarded("bug");
  repo.edit("a.py", "def read(user, path", "def fetch(user, path, mode");
  await repo.json("update");
  await repo.json("confirm", repo.id, "--via", "agent");
  assert.deepEqual(await codes(repo), ["changed", "edit-guard"]);
  await repo.json("confirm", repo.id);
  const { code, stderr } = await repo.run([
    "check",
    "--since",
    "main",
    "--fail-on",
    "edit-guard",
  ]);
  assert.deepEqual([code, /No findings. 1 guard acknowledged/.test(stderr)], [
    0,
    true,
  ]);
  repo.edit("a.py", CHECK, "");
  assert.deepEqual(await codes(repo), ["changed", "edit-guard"]);
  await repo.json("resolve", repo.id);
  assert.deepEqual(await codes(repo), []);
  assert.match(
    (await repo.run(["check", "--since", "main", "--format", "markdown"]))
      .stdout,
    /a person resolved it/,
  );
});

Deno.test("A fixed note's code that comes back is a regression, at every door", async () => {
  using repo = await guarded("bug");
  const [faulty, mended] = ["return open(path)", "return open(real(path))"];
  repo.edit("a.py", faulty, mended);
  await repo.json("resolve", repo.id);
  const base = repo.commit();
  const ofNote = async () => (await since(repo, base)).findings.filter(({ id }) => id).map(({ code }) => code).sort();
  const edit = (new_string) =>
    answer(
      editEvent(repo, { file_path: "a.py", old_string: mended, new_string }),
    );
  assert.equal(await edit("return open(real(path), 'rb')"), null);
  assert.match((await edit(faulty)).text, /follows links.*regression/);
  {
    await using client = await Client.start(repo);
    await client.open("a.py");
    await client.edit("a.py", mended, faulty);
    const shown = await client.diagnostics(
      "a.py",
      (all) => all.some(({ code }) => code === "regression"),
    );
    assert.equal(shown.filter(({ data }) => data.id === repo.id).length, 1);
  }
  repo.edit("a.py", mended, faulty);
  assert.deepEqual(await ofNote(), ["regression"]);
  assert.ok(
    (await repo.json("check")).findings.some(({ code }) => code === "regression"),
  );
  repo.edit("a.py", "KeyError", "OSError");
  assert.deepEqual(await ofNote(), ["regression"]);
  reset(repo);
  repo.git("revert", "--no-edit", "HEAD");
  assert.ok((await ofNote()).includes("regression"));
});

Deno.test("A move is seen alike, staged or not", async () => {
  using repo = await guarded();
  repo.write({ "a.py": null, "lib/é b.py": CODE });
  const unstaged = await since(repo);
  assert.ok(unstaged.findings.every(({ code }) => code !== "edit-guard"));
  assert.match(repo.git("status", "--porcelain"), /\?\? lib/);
  repo.git("add", "-A");
  assert.deepEqual(unstaged, await since(repo));
});

Deno.test("A value that was the fix is watched too, on a note of the release", async () => {
  using repo = Repo.create({ "a.py": "LIMIT = 5\n\n\ndef f(x):\n    return x > LIMIT\n" });
  const { id } = await repo.json("record", "a.py::f", "Six is refused.", "--label", "bug");
  const ledger = ".shadow/_meta/ledger/a.py.jsonl";
  repo.write({ [ledger]: repo.read(ledger).replace(/"reads":\{.*?\},/, "") });
  repo.edit("a.py", "5", "9");
  await repo.json("resolve", id);
  repo.commit();
  repo.edit("a.py", "9", "5");
  assert.deepEqual((await since(repo)).findings.filter((found) => found.id === id).map(({ code }) => code), [
    "regression",
  ]);
});
