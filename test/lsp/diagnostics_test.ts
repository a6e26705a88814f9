import assert from "node:assert/strict";
import { Client } from "../support/lsp.ts";
import { has, kiln, withCode } from "../support/lsp_kiln.ts";

Deno.test("notes are diagnostics on their symbol's name, as loud as they matter, and reading dirties nothing", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const diagnostics = await client.open("kiln.py");
  assert.deepEqual(diagnostics.map(({ range, code, severity }) => [client.covered("kiln.py", range), code, severity]), [
    ["import math", "note", 3],
    ["fire", "bug", 2],
    ["cool", "note", 4],
    ["plan", "note", 3],
  ]);
  const [bug] = withCode(diagnostics, "bug");
  assert.equal(bug.message, "A second call restarts the ramp. (verified, exploration)");
  assert.equal(bug.source, "shadow");
  assert.equal(bug.data.id, (await repo.json("show", "kiln.py::Kiln.fire")).discoveries[0].id);
  assert.deepEqual(bug.relatedInformation.map(({ location }) => [location.uri, location.range.start.line]), [
    [client.uri(".shadow/kiln.py.md"), 13],
    [client.uri("shelf.py"), 0],
  ]);
  assert.match(await client.hover("kiln.py", "fire"), /restarts the ramp[^]*ignores the door/);
  assert.equal(withCode(await client.edit("kiln.py", "+ 1", "+ 2"), "edit-guard").length, 1);
  repo.edit(".shadow/kiln.py.md", "linear", "curved");
  await client.diagnostics("kiln.py", has(/curved/));
});
