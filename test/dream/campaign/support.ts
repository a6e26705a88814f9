import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Repo } from "../../support/repo.ts";

export const FILES = {
  "package.json": `{ "type": "module" }\n`,
  "oven/kiln.js":
    `import { plan } from "./ramp.js";\n\nexport function fire(heat) {\n  if (heat > 10) return plan(heat);\n  return "cold";\n}\n`,
  "oven/ramp.js": `export function plan(heat) {\n  return [heat / 2, heat];\n}\n`,
  "ui/dial.js": `export function set(value) {\n  return Math.round(value);\n}\n`,
};

export const PROBE = `import { fire } from "./oven/kiln.js";\nif (fire(10) !== "cold") process.exit(1);\n`;
export const CLAIM = {
  anchor: "oven/kiln.js::fire",
  text: "A heat of exactly 10 counts as cold.",
  probe: { command: "node probe.js", files: ["probe.js"] },
};
export const UNPROBED = { anchor: "oven/kiln.js::fire", text: "It never throws." };

export const project = (files = {}) => Repo.create({ ...FILES, ...files });

export const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

export const resultOf = (discoveries = [], more = {}) => (
  { title: "Firing at the limit", verdict: "useful", report: "It was tried.", discoveries, ...more }
);

/** A shell command for `--agent command`, which writes some files and then a result. */
export function script(discoveries = [], { files = {}, before = "true", ...more } = {}) {
  return [
    before,
    ...Object.entries(files).map(([file, text]) => `printf %s ${quoted(text)} > ${quoted(file)}`),
    `printf %s ${quoted(JSON.stringify(resultOf(discoveries, more)))} > "$SHADOW_DREAM_RESULT"`,
  ].join("\n");
}

export const byCommand = (command, ...flags) => ["dream", "--agent", "command", "--agent-command", command, ...flags];

/** Runs a campaign whatever its exit code, and gives its JSON beside that. */
export async function campaign(repo, args, options) {
  const { code, stdout, stderr } = await repo.run([...args, "--json"], options);
  assert.ok(stdout, stderr);
  return { ...JSON.parse(stdout), code, stderr };
}

export const branches = (repo) =>
  repo.git("for-each-ref", "--format=%(refname:short)", "refs/heads/dream").split("\n").filter(Boolean);

export function worktrees(repo) {
  const base = repo.env.DREAM_WORKTREE_BASE;
  return existsSync(base)
    ? readdirSync(base).flatMap((shelf) => readdirSync(join(base, shelf)).map((name) => join(base, shelf, name)))
    : [];
}

/** A running dream's copy of the project, once its agent has made a file called `ready` there. */
export const readyTree = (repo) =>
  worktrees(repo).map((folder) => join(folder, "tree", "project")).find((tree) => existsSync(join(tree, "ready")));

/** For an agent: says that it is ready, and waits until the test makes a file called `go` in its worktree. */
export const WAIT = "touch ready; until [ -e go ]; do sleep 0.05; done; rm ready go";

export function assertNothingLeft(repo) {
  assert.deepEqual(worktrees(repo), []);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
}

/** The ids of the processes whose command line holds a text. */
export function processesWith(text) {
  const { stdout } = new Deno.Command("ps", { args: ["-axww", "-o", "pid=,command="] }).outputSync();
  return new TextDecoder().decode(stdout).split("\n").filter((line) => line.includes(text)).map((line) =>
    parseInt(line)
  );
}

export const manifestOf = (repo, id) =>
  JSON.parse(readFileSync(repo.path(`.shadow/_dreams/${id}/manifest.json`), "utf8"));
