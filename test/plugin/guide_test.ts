import assert from "node:assert/strict";
import { HOOKS } from "../../src/plugin/member.ts";
import { testWith } from "../support/programs.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";
import { KILN } from "./support.ts";

const GUIDE = Deno.readTextFileSync(`${CHECKOUT}/docs/plugins.md`);

// A block that opens with a comment is that file. In a console block, each line after a command is part of its output.
testWith(["python3"], "the guide's examples run as it says, and type-check", async () => {
  using repo = Repo.create({ "kiln.py": KILN });
  Deno.mkdirSync(`${repo.base}/npm/lib/node_modules`, { recursive: true });
  Deno.symlinkSync(CHECKOUT, `${repo.base}/npm/lib/node_modules/shadow-ls`);
  const env = { ...repo.env, PATH: `${CHECKOUT}/bin:${Deno.env.get("PATH")}`, npm_config_prefix: `${repo.base}/npm` };
  const shell = async (command) => {
    const { code, stdout } = await new Deno.Command("sh", {
      args: ["-c", `exec 2>&1; ${command}`],
      cwd: repo.root,
      env,
    }).output();
    return { code, output: new TextDecoder().decode(stdout) };
  };
  for (const [, language, block] of GUIDE.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (block.startsWith("// ")) repo.write({ [block.slice(3, block.indexOf("\n"))]: block });
    for (const step of language === "console" ? block.split(/^\$ /m).slice(1) : []) {
      const [command, ...expected] = step.trim().split("\n");
      const { code, output } = await shell(command);
      assert.equal(code, step.includes("\nshadow-ls: ") ? 2 : 0, `${command}\n${output}`);
      for (const line of expected) assert.ok(output.includes(line), `${command}\n${output}`);
    }
  }
  const { code, output } = await shell(`"${CHECKOUT}/scripts/deno" check --no-config tools/*.ts`);
  assert.equal(code, 0, output);
});

Deno.test("the guide's table has every hook", () => {
  for (const hook of [...HOOKS, "commands", "dreamers"]) assert.ok(GUIDE.includes(`\n| \`${hook}\` `), hook);
});
