import assert from "node:assert/strict";
import { tooSlow } from "../../src/dream/mutate/refusals.ts";
import { withSettings } from "../../src/lsp/advice.ts";
import { Client } from "../support/lsp.ts";
import { kiln, withCode } from "../support/lsp_kiln.ts";

Deno.test("advice names the editor's settings, and leaves commands as they are", () => {
  const message = withSettings(tooSlow("check.sh --time 3", 9000).message);
  assert.match(message, /\(check\.sh --time 3\).* shadow\.dream\.time .* shadow\.dream\.dreamTime.*\.testCommand /);
  assert.equal(withSettings('Let "setupCommand" install it.'), "Let shadow.dream.setupCommand install it.");
  const quoted = "Run `shadow-ls dream with --agent claude`, or try with --timeout.";
  assert.equal(withSettings(quoted), quoted);
});

Deno.test("a bad setting in the editor drops only itself, and a command's failure names no flag", async () => {
  using repo = kiln();
  const settings = { severity: { bug: "error", note: "loud" }, dream: { count: "many" } };
  await using client = await Client.start(repo, { settings });
  await client.open("kiln.py");
  await client.diagnostics("kiln.py", (all) => withCode(all, "bug")[0].severity === 1);
  await client.message(/"severity\.note" is wrong/);
  await client.message(/"dream\.count" is wrong/);
  await client.act("kiln.py", "fire", /Fix with an agent/);
  await client.message(/name a coding agent with the setting shadow\.dream\.agent: /);
});
