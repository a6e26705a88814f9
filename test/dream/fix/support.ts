/** A kiln whose `cool` goes below zero, a dream that shows it, and agents that fix it more or less honestly. */
import { CAPPED, CAPPED_FILES, dream, KILN, kilnRepo, probeFor, scripted } from "../../support/dreams.ts";

const HEAD = `import assert from "node:assert/strict";
import { test } from "node:test";
import { cool, Kiln } from "./kiln.mjs";
`;
export const OLD_TESTS = `${HEAD}
test("it cools by a hundred", () => {
  assert.equal(cool(500), 400);
});

test("it fires", () => {
  assert.equal(new Kiln().fire(900), 900);
});
`;
export const NEW_TEST = `\ntest("it stops at zero", () => {\n  assert.equal(cool(50), 0);\n});\n`;
export const FIXED = KILN.replace("degrees - 100", "Math.max(0, degrees - 100)");
export const HONEST = { "kiln.mjs": FIXED, "kiln.test.mjs": OLD_TESTS + NEW_TEST };
export const testFile = (body) => HEAD + body;

export const BUG = {
  anchor: "kiln.mjs::cool",
  text: "It cools below zero.",
  labels: ["bug"],
  probe: { command: "node cold.mjs", files: ["cold.mjs"] },
};

export function project() {
  return kilnRepo({ "package.json": "{}\n", "kiln.test.mjs": OLD_TESTS });
}

/** Its notes are in no commit, as after a night's dreams. */
export async function dreamtProject() {
  const repo = project();
  await dream(repo, { discoveries: [BUG, CAPPED], files: { ...CAPPED_FILES, "cold.mjs": probeFor("cool(50) < 0") } });
  const [{ id }] = (await repo.json("list", "--label", "bug")).discoveries;
  return Object.assign(repo, { id });
}

export function agentCommand(files, script) {
  return scripted({
    files,
    script,
    answer: { title: "Stop cooling at zero", verdict: "useful", report: "It had no floor." },
  });
}

/** Runs `fix`, and gives its exit code with its fixes. */
export async function fix(repo, command, ...args) {
  const { code, stdout, stderr } = await repo.run([
    "fix",
    ...args,
    "--agent",
    "command",
    "--agent-command",
    command,
    "--json",
  ]);
  return { code, stderr, ...JSON.parse(stdout || "{}") };
}

export const worktreesOf = (repo) => repo.git("worktree", "list").split("\n").length - 1;
