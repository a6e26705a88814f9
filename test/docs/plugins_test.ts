import assert from "node:assert/strict";
import { HOOKS } from "../../src/plugin/member.ts";
import { KILN } from "../plugin/support.ts";
import { follow, shell } from "../support/guide.ts";
import { testWith } from "../support/programs.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

testWith(["python3"], "the plugin guide's examples run as it says, and type-check", async () => {
  using repo = Repo.create({ "kiln.py": KILN });
  Deno.mkdirSync(`${repo.base}/npm/lib/node_modules`, { recursive: true });
  Deno.symlinkSync(CHECKOUT, `${repo.base}/npm/lib/node_modules/shadow-ls`);
  const env = { ...repo.env, PATH: `${CHECKOUT}/bin:${Deno.env.get("PATH")}`, npm_config_prefix: `${repo.base}/npm` };
  await follow("reference/plugins.md", repo.root, env);
  const { code, output } = await shell(`"${CHECKOUT}/scripts/deno" check --no-config tools/*.ts`, repo.root, env);
  assert.equal(code, 0, output);
});

Deno.test("the plugin guide has every hook", () => {
  const guide = Deno.readTextFileSync(`${CHECKOUT}/docs/reference/plugins.md`);
  for (const hook of [...HOOKS, "commands", "dreamers"]) assert.ok(guide.includes(`\`${hook}\``), hook);
});
