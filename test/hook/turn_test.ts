import assert from "node:assert/strict";
import { answer, BUG, editEvent, event, KILN, kiln, USER } from "./support.ts";

const NOTES = {
  "Kiln.fire": [["A second call restarts the ramp.", BUG]],
  "Kiln.cool": [["Cooling below zero cracks the shelves.", USER]],
  "glaze": [["Cobalt settles within a minute of stirring.", "verified, source: exploration"]],
};
const prompt = (repo, text = "Go.") => answer(event(repo, "UserPromptSubmit", { prompt: text }));
const stop = (repo, more = {}) => answer(event(repo, "Stop", more));
const change = (repo, from, to) => repo.write({ "oven/kiln.py": repo.read("oven/kiln.py").replace(from, to) });

Deno.test("a prompt gets its brief only where something matches well, and each note once", async () => {
  using repo = kiln(NOTES);
  for (const idle of ["", "thanks", "Go on.", "Make a second commit", "Give me a minute, then call the script"]) {
    assert.equal(await prompt(repo, idle), null, idle);
  }
  const { json, text } = await prompt(repo, "Kiln.fire overshoots");
  assert.equal(json.hookSpecificOutput.hookEventName, "UserPromptSubmit");
  assert.match(text, /restarts the ramp/);
  assert.equal(await prompt(repo, "Kiln.fire overshoots"), null);
  assert.match((await prompt(repo, "why has the cobalt settled after I stirred it?")).text, /Cobalt settles/);
});

Deno.test("the end of a turn names what it touched unseen and left stale, once, and not the user's work", async () => {
  using repo = kiln(NOTES);
  change(repo, "heat - 1", "heat - 5");
  assert.equal(await stop(repo), null, "with no start seen, nothing is the agent's");
  await prompt(repo);
  assert.equal(await stop(repo), null);
  change(repo, "heat * 2", "heat * 3");
  change(repo, '"blue"', '"green"');
  assert.equal(await stop(repo, { stop_hook_active: true }), null);
  const { json, text } = await stop(repo);
  assert.deepEqual(json, { decision: "block", reason: text });
  assert.match(text, /restarts the ramp.*not shown before; left stale/);
  assert.match(text, /Cobalt.*" \(left stale/);
  assert.doesNotMatch(text, /shelves/);
  assert.equal(await stop(repo), null);
  assert.equal(await prompt(repo, text), null, "our own word is no prompt");
  change(repo, "heat * 3", "heat * 4");
  assert.equal(await stop(repo), null);
});

Deno.test("a note that was shown is only called stale, and one that is recorded after the change is not named", async () => {
  using repo = kiln(NOTES);
  await answer(event(repo, "SessionStart"));
  assert((await answer(editEvent(repo))).deny);
  change(repo, "heat * 2", "heat * 3");
  await repo.json("record", "oven/kiln.py::Kiln.fire", "It triples.", "--label", "bug");
  await answer(event(repo, "SessionStart", { source: "compact", agent_id: "other" }));
  const { text } = await stop(repo);
  assert.match(text, /ramp\." \(left stale/);
  assert.doesNotMatch(text, /triples/);
});

Deno.test("the agent's commits and deletions count; layout, the user's edits between turns and a switch do not", async () => {
  using repo = kiln(NOTES);
  repo.git("switch", "-qc", "theirs");
  change(repo, "heat - 1", "heat - 5");
  repo.git("commit", "-qam", "Cool faster");
  repo.git("switch", "-q", "-");
  await prompt(repo);
  repo.git("merge", "-q", "theirs");
  change(repo, "# Ramp up.", "# Slowly.");
  assert.equal(await stop(repo), null);
  change(repo, '"blue"', '"green"');
  await prompt(repo);
  change(repo, "heat * 2", "heat * 3");
  repo.git("commit", "-qam", "Fire harder");
  repo.git("switch", "-qc", "mine");
  assert.deepEqual((await stop(repo)).text.match(/ramp|Cobalt|shelves/g), ["ramp"]);
  await prompt(repo);
  Deno.removeSync(repo.path("oven/kiln.py"));
  assert.match((await stop(repo)).text, /shelves/);
});

Deno.test("a turn is followed without git too", async () => {
  using repo = kiln(NOTES);
  Deno.removeSync(repo.path(".git"), { recursive: true });
  await prompt(repo);
  repo.write({ "oven/kiln.py": KILN.replace("heat * 2", "heat * 3") });
  assert.match((await stop(repo)).text, /restarts the ramp/);
});

Deno.test("a call that the turn added to a guarded symbol is named, also in a new file", async () => {
  using repo = kiln({ glaze: [["It stains the shelf.", BUG]] });
  await prompt(repo);
  repo.write({ "main.py": "from oven.kiln import glaze\n\nglaze()\n" });
  assert.match((await stop(repo)).text, /a new call to .*stains the shelf/);
});
