import assert from "node:assert/strict";
import { crossOf, note } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { has, withCode } from "../support/lsp_kiln.ts";
import { Repo } from "../support/repo.ts";
import { faults, FILE, fullRepo, homes, OVEN, PLAN, SET, snapshot, SOAK, SOAK_CODE } from "../upkeep/update/support.ts";

const RAMP = "oven/ramp.py";
const TWIN = SOAK_CODE.replace("soak", "rest");

/** `soak` has a note of its own, one that involves it, and a cross-cutting one. */
async function oven(repo = Repo.create(OVEN)) {
  repo.write(
    crossOf("both", "Across.", [SOAK, PLAN, SET], "verified, source: user"),
  );
  await note(repo, SOAK, "Own.", { labels: ["bug"] });
  await note(repo, PLAN, "Involves.", { alsoInvolves: [SOAK] });
  await repo.run(["check", "--fix"]);
  repo.commit();
  return repo;
}

const at = (home, freshness = "fresh") => ({
  "Own.": `${home} ${freshness}`,
  "Involves.": `${PLAN} ${home} ${freshness}`,
  "Across.": `${home} ${PLAN} ${SET} ${freshness}`,
});

async function editAndSave(client, file, from, to) {
  await client.edit(file, from, to);
  await client.save(file);
}

Deno.test("on save, notes follow a rename with one message, through later edits, and back", async () => {
  using repo = await oven(await fullRepo());
  await using client = await Client.start(repo);
  await client.open(FILE);
  await editAndSave(client, FILE, "def soak", "def steep");
  await client.message(/^Moved 3 notes to steep\.$/);
  assert.deepEqual(await homes(repo), at(`${FILE}::steep`));
  assert.deepEqual(
    (await client.diagnostics(FILE)).map(({ code }) => code).sort(),
    ["bug", "note"],
  );
  assert.deepEqual(client.messages, []);

  await client.edit(FILE, "drift > ", "drift >= ");
  await client.act(FILE, "drift >= ", /^Dismiss/);
  await editAndSave(client, FILE, "def steep", "def hold");
  await client.message(/^Moved 3 notes to hold\.$/);
  assert.deepEqual(await homes(repo), at(`${FILE}::hold`, "changed"));
  await client.hover(FILE, "hold");
  assert.deepEqual(withCode(await client.diagnostics(FILE), "edit-guard"), []);

  await client.close(FILE);
  repo.git("restore", FILE);
  await client.open(FILE);
  await client.save(FILE);
  await client.message(/^Moved 3 notes to soak\.$/);
  assert.deepEqual([await homes(repo), await faults(repo)], [at(SOAK), []]);
});

Deno.test("notes go to a new file once both are saved, though the editor ends at once", async () => {
  using repo = await oven();
  await using client = await Client.start(repo);
  await client.open(FILE);
  repo.write({ "oven/soak.py": "" });
  await client.open("oven/soak.py");
  await client.edit("oven/soak.py", "", SOAK_CODE);
  await editAndSave(client, FILE, SOAK_CODE, "");
  await client.diagnostics("oven/soak.py", has(/^Own/));
  await client.save("oven/soak.py");
  await client.request("shutdown");
  assert.deepEqual([await homes(repo), await faults(repo)], [
    at("oven/soak.py::soak"),
    [],
  ]);
  assert.deepEqual(client.messages.map(({ message }) => message), [
    "Moved 3 notes to oven/soak.py::soak.",
  ]);
});

const UNCERTAIN = {
  "a look-alike that was there before the cut": async (client) => {
    await editAndSave(client, FILE, "class Kiln", `${TWIN}\n\nclass Kiln`);
    await client.hover(FILE, "Kiln");
    await editAndSave(client, FILE, SOAK_CODE, "");
  },
  "a file with a syntax error": async (client) => {
    await client.edit(FILE, "self.door.unlock()", "self.door.unlock(]");
    await editAndSave(client, FILE, "def soak", "def steep");
  },
  "a merge that is under way": async (client, repo) => {
    repo.write({ ".git/MERGE_HEAD": repo.git("rev-parse", "HEAD") });
    await editAndSave(client, FILE, "def soak", "def steep");
  },
};

for (const [name, change] of Object.entries(UNCERTAIN)) {
  Deno.test(`a save writes nothing for ${name}`, async () => {
    using repo = await oven();
    const before = snapshot(repo);
    await using client = await Client.start(repo);
    await client.open(FILE);
    await client.hover(FILE, "soak");
    await change(client, repo);
    await client.request("shutdown");
    assert.deepEqual(snapshot(repo), before);
  });
}

Deno.test("with moveOnSave off, a note of any kind moves by its action, and all by update", async () => {
  using repo = await oven();
  const before = snapshot(repo);
  await using client = await Client.start(repo, {
    settings: { moveOnSave: false },
  });
  await client.open(FILE);
  await editAndSave(client, FILE, "def soak", "def steep");
  await client.request("shutdown");
  assert.deepEqual(snapshot(repo), before);

  await using next = await Client.start(repo, {
    settings: { moveOnSave: false },
  });
  await next.open(FILE);
  await next.act(FILE, "steep", /^Move to steep: Across/);
  assert.equal((await homes(repo))["Across."], at(`${FILE}::steep`)["Across."]);
  await next.act(FILE, "steep", /^Update the shadow/);
  assert.deepEqual(await homes(repo), at(`${FILE}::steep`));
});

Deno.test("a note with two likely homes is shown on each, in whatever file, and moves from there", async () => {
  using repo = await oven();
  await using client = await Client.start(repo);
  for (const file of [FILE, RAMP]) await client.open(file);
  await client.edit(RAMP, "def plan", `${TWIN}\n\ndef plan`);
  await client.edit(
    RAMP,
    "def plan",
    `${TWIN.replace("rest", "wait")}\n\ndef plan`,
  );
  await client.edit(FILE, SOAK_CODE, "");
  for (const file of [FILE, RAMP]) await client.save(file);
  const asked = withCode(
    await client.diagnostics(RAMP, has(/^Was this oven\/kiln\.py::soak\?/)),
    "orphaned",
  );
  assert.deepEqual(
    asked.map(({ range, message }) => `${client.covered(RAMP, range)} ${message.split(": ").at(-1)}`).sort(),
    ["rest Across.", "rest Own.", "wait Across.", "wait Own."],
  );
  const unasked = await client.actions(RAMP, "wait", { triggerKind: 2 });
  assert.equal(
    unasked.filter(({ title }) => title.startsWith(`Move to ${RAMP}::wait`))
      .length,
    2,
  );
  for (const text of ["Own", "Across"]) {
    await client.act(RAMP, "wait", new RegExp(`^Move to .*: ${text}`));
  }
  const { "Involves.": _, ...moved } = at(`${RAMP}::wait`);
  assert.deepEqual(await homes(repo), {
    ...moved,
    "Involves.": `${PLAN} ${SOAK} changed`,
  });
  await client.diagnostics(
    RAMP,
    (all) => withCode(all, "orphaned").length === 0,
  );
});
