import assert from "node:assert/strict";
import { referencePages } from "../../scripts/reference.ts";
import { checkFile } from "../../src/store/settings_schema.ts";
import { CHECKOUT } from "../support/repo.ts";

Deno.test("the lists of commands, settings and MCP tools are current: run `npm run docs`", async () => {
  for (const [path, text] of await referencePages()) assert.equal(Deno.readTextFileSync(path), text);
});

Deno.test("the example of settings is valid", () => {
  const page = Deno.readTextFileSync(`${CHECKOUT}/docs/reference/settings.md`);
  const { errors, warnings } = checkFile(/```jsonc\n(.*?)```/s.exec(page)[1], "example");
  assert.deepEqual([...errors, ...warnings], []);
});
