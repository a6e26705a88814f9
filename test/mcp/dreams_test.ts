import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertNothingLeft, CLAIM, PROBE, project, resultOf, UNPROBED } from "../dream/campaign/support.ts";
import { userConfig } from "../plugin/support.ts";
import { testWith } from "../support/programs.ts";
import { connect } from "./client.ts";

const NO_SANDBOX = userConfig({ dream: { sandbox: "off" } });

testWith(["bwrap", "node"], "a dream over MCP verifies a claim, in the sandbox whatever the settings", async () => {
  using repo = project(NO_SANDBOX);
  await using mcp = await connect(repo);
  const { id, worktree, task, prompt } = await mcp.call("start_dream", { scope: "oven/kiln.js" });
  assert.deepEqual(task.target, { file: "oven/kiln.js", symbol: "fire" });
  assert.match(prompt, /finish_dream/);
  Deno.writeTextFileSync(join(worktree, "probe.js"), PROBE);
  assert.equal((await mcp.call("try_probe", { id, ...CLAIM })).holds, true);
  const stray = { command: `touch ${repo.path("strayed")}` };
  assert.equal((await mcp.call("try_probe", { id, anchor: CLAIM.anchor, probe: stray })).holds, false);
  assert(!repo.exists("strayed"));

  const misplaced = resultOf([{ ...UNPROBED, anchor: "oven/kiln.js::nothing" }]);
  assert.match(await mcp.refusal("finish_dream", { id, ...misplaced }), /Not accepted[^]*nothing/);
  const { discoveries } = await mcp.call("finish_dream", { id, ...resultOf([CLAIM, UNPROBED]) });
  assert.deepEqual(discoveries.map(({ status }) => status), ["verified", "uncertain"]);
  await repo.json("reconcile");
  const [best] = (await mcp.call("show", { anchor: CLAIM.anchor })).discoveries;
  assert.deepEqual([best.text, best.source, best.dream], [CLAIM.text, "exploration", id]);
  assertNothingLeft(repo);
});

testWith(["bwrap"], "a folder is a dream's scope, and so is the project's own", async () => {
  using repo = project();
  await using mcp = await connect(repo);
  assert.equal((await mcp.call("start_dream", { scope: "ui/" })).task.target.file, "ui/dial.js");
  for (const scope of ["./", repo.root]) {
    assert.match((await mcp.call("start_dream", { scope })).task.target.file, /^oven/);
  }
  const { prompt, dreams } = await mcp.call("start_dream", { count: 2 });
  assert.deepEqual([dreams.length, prompt.includes("`finish_dream`")], [2, true]);
});

Deno.test("where no sandbox works, no probe runs over MCP", async () => {
  using repo = project(NO_SANDBOX);
  const { id } = await repo.json("dream", "start");
  const ran = join(repo.base, "ran");
  for (const name of ["bwrap", "sandbox-exec"]) {
    Deno.writeTextFileSync(join(repo.base, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  }
  await using mcp = await connect(repo, { env: { PATH: `${repo.base}:${Deno.env.get("PATH")}` } });
  const claim = { ...CLAIM, probe: { command: `touch ${ran}` } };
  assert.match(await mcp.refusal("start_dream", {}), /no sandbox that works/);
  assert.match(await mcp.refusal("try_probe", { id, ...claim }), /no sandbox that works/);
  assert.match(await mcp.refusal("finish_dream", { id, ...resultOf([claim]) }), /no sandbox that works/);
  assert(!existsSync(ran));
});
