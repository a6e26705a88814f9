/** A running MCP server answers hooks: the same answers, from today's files, and never twice. */
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readEvent } from "../../src/hook/event.ts";
import { respond } from "../../src/hook/respond.ts";
import { connect } from "../mcp/client.ts";
import { until } from "../support/programs.ts";
import { answer, BUG, editEvent, event, FIRE, hook, KILN, kiln, readingEvent, shadowOf } from "./support.ts";

function socketsOf(repo) {
  const folder = join(repo.env.XDG_STATE_HOME, "shadow-ls/hooks");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => !name.endsWith(".lock")).map((name) => join(folder, name));
}

/** Only the server finds git, so a note's freshness shows who has answered. */
const withoutGit = (repo, env = {}) => ({ env: { PATH: repo.base, ...env } });
const inNewSession = (input) => ({ ...input, session_id: crypto.randomUUID() });

/** On a busy machine the server may greet too late. */
function fromResident(repo, input) {
  return until("the server to answer", async () => {
    const output = await hook(repo, inNewSession(input), withoutGit(repo));
    return !output.includes("since git") && !output.includes("freshness unknown") && output;
  });
}

Deno.test("the MCP server gives a hook's own answers, from the files as they are now", async () => {
  using repo = kiln();
  const inputs = [editEvent(repo), readingEvent(repo, { file_path: "oven/kiln.py" })];
  {
    await using _ = await connect(repo);
    await until("the socket", () => socketsOf(repo).length > 0);
    for (const input of inputs) {
      assert.deepEqual(JSON.parse(await fromResident(repo, input)), (await answer(inNewSession(input))).json);
    }
    repo.write({
      "oven/kiln.py": KILN.replace("heat - 1", "heat - 2"),
      ".shadow/oven/kiln.py.md": shadowOf({ "Kiln.cool": [["It goes below zero.", BUG]] }),
      ".shadow/_config.json": "{ nope",
    });
    const cool = editEvent(repo, { ...FIRE, old_string: "heat - 2", new_string: "heat - 3" });
    const output = await fromResident(repo, cool);
    assert.match(output, /"deny".*below zero[^]*shadow-ls: .*_config\.json/);
    assert.doesNotMatch(output, /restarts the ramp/);
    assert.match(await hook(repo, event(repo, "SessionStart")), /additionalContext/);
  }
  assert.deepEqual(socketsOf(repo), []);
});

Deno.test("a hook works alone where the server has other settings, is busy, or is gone", async () => {
  using repo = kiln();
  const worksAlone = async (env) =>
    assert.match(await hook(repo, inNewSession(editEvent(repo)), withoutGit(repo, env)), /"deny".*freshness unknown/);
  let path;
  {
    await using _ = await connect(repo);
    path = await until("the socket", () => socketsOf(repo)[0]);
    await worksAlone({ SHADOW_LS_TRUST: "1" });
  }
  {
    using _silent = Deno.listen({ transport: "unix", path });
    await worksAlone();
  }
  await worksAlone();
});

Deno.test("a note counts as told only while its hook still waits for the answer", async () => {
  using repo = kiln();
  const late = await readEvent("claude", JSON.stringify(editEvent(repo)), { until: Date.now() });
  await assert.rejects(respond(late), /ran out of time/);
  assert.equal((await answer(editEvent(repo))).deny, true);
});
