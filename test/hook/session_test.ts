import assert from "node:assert/strict";
import { Repo } from "../support/repo.ts";
import { answer, BUG, editEvent, event, FIRE, kiln, readingEvent, USER } from "./support.ts";

const NOTES = {
  "Kiln.fire": [["It doubles.", "verified, source: exploration"], ["A second call restarts the ramp.", BUG]],
  "Kiln.cool": [["It never waits.", "refuted, source: exploration"]],
  "glaze": [["Blue is the brand.", USER]],
};
const PREFERENCES = { ".shadow/_prefs.md": "# Preferences\n\n- Tenths of a degree.\n  _(source: user)_\n" };

function describeHead(repo) {
  repo.write({
    ".shadow/_meta/state.json": JSON.stringify({ version: 1, last_commit: repo.git("rev-parse", "HEAD") }),
  });
  repo.commit();
}

Deno.test("a read brings the notes on its lines, warnings first, each once, and spares the edit", async () => {
  using repo = kiln(NOTES);
  const read = (more) => answer(readingEvent(repo, { file_path: repo.path("oven/kiln.py"), ...more }));
  assert.equal(await read({ offset: 6, limit: 2 }), null);
  const { text, deny } = await read({ offset: 3, limit: 2 });
  assert.equal(deny, false);
  assert.deepEqual(text.match(/"[^"]+"/g), ['"A second call restarts the ramp."', '"It doubles."']);
  assert.deepEqual((await read()).text.match(/"[^"]+"/g), ['"Blue is the brand."']);
  assert.equal(await read(), null);
  assert.equal(await answer(editEvent(repo)), null);
});

Deno.test("each agent's way to name the lines that it read is understood", async () => {
  using repo = kiln(NOTES);
  for (
    const [tool_name, tool_input] of [
      ["view", { path: "oven/kiln.py", view_range: [9, -1] }],
      ["read_file", { file_path: "oven/kiln.py", start_line: 10, end_line: 11 }],
      ["Bash", { command: "ls && sed -n '9,20p' oven/kiln.py" }],
      ["Bash", { command: 'nl -ba "oven/kiln.py" | sed -n 9,20p' }],
    ]
  ) {
    const { text } = await answer(readingEvent(repo, tool_input, { tool_name, session_id: crypto.randomUUID() }));
    assert.deepEqual(text.match(/"[^"]+"/g), ['"Blue is the brand."']);
  }
  assert.equal(await answer(readingEvent(repo, { command: "wc oven/kiln.py" }, { tool_name: "Bash" })), null);
});

Deno.test("a session starts with preferences, the lag and how to record, once", async () => {
  using repo = kiln(NOTES, PREFERENCES);
  describeHead(repo);
  repo.write({ "a.py": "", "b.py": "" });
  repo.commit();
  const { text } = await answer(event(repo, "SessionStart", { source: "startup" }));
  assert.match(text, /shadow-ls record FILE::SYMBOL.*\n.*behind the code by 2 changed files[^]*"Tenths of a degree\."/);
  assert.equal(await answer({ sessionId: "one", cwd: repo.root, source: "new" }, "copilot"), null);
  using bare = Repo.create({ "a.py": "" });
  assert.equal(await answer(event(bare, "SessionStart")), null);
  assert(!bare.exists(".git/shadow-ls"));
});

Deno.test("after the conversation is compacted, notes are shown again", async () => {
  using repo = kiln(NOTES, PREFERENCES);
  assert((await answer(editEvent(repo))).deny);
  assert.match((await answer(event(repo, "SessionStart", { source: "compact" }))).text, /Tenths/);
  assert((await answer(editEvent(repo))).deny);
});

Deno.test("when HEAD moves on, the next edit is reminded once, and not after an update", async () => {
  using repo = kiln(NOTES, { "a.py": "x = 1\n" });
  describeHead(repo);
  repo.git("switch", "-qc", "feature");
  assert.doesNotMatch((await answer(event(repo, "SessionStart"))).text, /behind/);
  const edit = () => answer(editEvent(repo, { file_path: "a.py", content: "x = 0\n" }));
  assert.equal(await edit(), null);
  repo.write({ "a.py": "x = 2\n" });
  repo.commit();
  const { text, deny } = await edit();
  assert.match(text, /behind the code by 1 changed file;/);
  assert.equal(deny, false);
  assert.equal(await edit(), null);
  await repo.json("update");
  repo.commit();
  assert.equal(await edit(), null);
});

Deno.test("a last_commit that is an option never reaches git", async () => {
  using repo = kiln(NOTES, { ".shadow/_meta/state.json": '{"last_commit": "--output=x"}' });
  assert.doesNotMatch((await answer(event(repo, "SessionStart"))).text, /behind/);
  assert(!repo.exists("x"));
});

Deno.test("events that name no session still let the retry pass", async () => {
  using repo = kiln();
  const edit = () => answer(editEvent(repo, FIRE, { session_id: undefined }));
  assert((await edit()).deny);
  assert.equal(await edit(), null);
});
