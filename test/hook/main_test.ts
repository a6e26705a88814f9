/** The hook as a process: whatever goes wrong, it exits 0 and blocks no edit. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Shadow } from "../../src/store/shadow.ts";
import { until } from "../support/programs.ts";
import { LAUNCHER } from "../support/repo.ts";
import { editEvent, hook, KILN, kiln } from "./support.ts";

const outcome = ({ code, stdout }) => ({ code, stdout });
const SILENCE = { code: 0, stdout: "" };

Deno.test("hooks that fire at once show a note once between them", async () => {
  using repo = kiln();
  const outputs = await Promise.all([1, 2, 3].map(() => hook(repo, editEvent(repo), { cwd: "oven" })));
  assert.deepEqual(outputs.filter(Boolean).map((text) => JSON.parse(text).hookSpecificOutput.permissionDecision), [
    "deny",
  ]);
});

Deno.test("garbage on stdin and bad usage are met with silence", async () => {
  using repo = kiln();
  for (
    const stdin of [undefined, "{", new Uint8Array([0xff, 0xfe, 0]), JSON.stringify(editEvent(repo, { path: "\0" }))]
  ) {
    assert.deepEqual(outcome(await repo.run(["hook", "claude"], { stdin })), SILENCE);
  }
  const unknown = await repo.run(["hook", "nobody"], { stdin: JSON.stringify(editEvent(repo)) });
  assert.deepEqual(outcome(unknown), SILENCE);
  assert.match(unknown.stderr, /one of claude, copilot/);
});

Deno.test("a hung git, and a stdin that never closes, end at the deadline", async () => {
  using repo = kiln();
  // It hangs for as long as the hook that started it lives.
  Deno.writeTextFileSync(
    join(repo.base, "git"),
    '#!/bin/sh\ntouch "$0.ran"\nwhile kill -0 $PPID; do sleep 0.2; done\n',
    {
      mode: 0o755,
    },
  );
  const env = { PATH: `${repo.base}:${Deno.env.get("PATH")}` };
  const waiting = new Deno.Command(LAUNCHER, { args: ["hook", "claude"], stdin: "piped", stderr: "null" }).spawn();
  const hung = await until("the hook to get as far as git", async () => {
    const ran = await repo.run(["hook", "claude"], { stdin: JSON.stringify(editEvent(repo)), env });
    return existsSync(join(repo.base, "git.ran")) && ran;
  });
  assert.deepEqual(outcome(hung), SILENCE);
  assert.match(hung.stderr, /ran out of time/);
  assert.equal((await waiting.status).code, 0);
  await waiting.stdin.close();
  const lock = `${new Shadow(repo.root).stateFolder}/warming`;
  await until("the caches to be filled for the next hook", () => existsSync(lock));
  using warming = Deno.openSync(lock);
  await warming.lock(true);
});

Deno.test("broken settings, a broken ledger and a missing git hide no note", async () => {
  using repo = kiln(undefined, { ".shadow/_config.json": "{ nope", ".shadow/_meta/ledger/oven/kiln.py.jsonl": "}{\n" });
  assert.match(await hook(repo, editEvent(repo), { env: { PATH: repo.base } }), /restarts the ramp.*freshness unknown/);
});

Deno.test("a shadow file that is not text, or a session that cannot be remembered, denies nothing", async () => {
  using broken = kiln(undefined, { ".shadow/oven/kiln.py.md": new Uint8Array([0xff, 0, 0xfe]) });
  assert.equal(await hook(broken, editEvent(broken)), "");
  using forgetful = kiln();
  forgetful.write({ ".git/shadow-ls": "A file where the folder would be." });
  assert.doesNotMatch(await hook(forgetful, editEvent(forgetful)), /deny/);
});

Deno.test("a large file is answered too, from a thread of its own", async () => {
  using repo = kiln(undefined, { "oven/kiln.py": KILN + `x = "${"padding ".repeat(12)}"\n`.repeat(3000) });
  assert.match(await hook(repo, editEvent(repo)), /"deny".*restarts the ramp/);
});
