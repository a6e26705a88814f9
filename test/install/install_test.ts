import assert from "node:assert/strict";
import { join } from "node:path";
import { exampleRepo, packInto, publishedRepo, succeed } from "../support/package.ts";
import { CHECKOUT } from "../support/repo.ts";

const NPM_INSTALL = ["install", "--no-audit", "--no-fund", "--prefer-offline"];

async function assertDoesItsJob(program, repo) {
  // The project's own Deno settings must not reach the installed program.
  repo.write({ "deno.json": '{ "imports": { "zod": "./nowhere.ts" } }' });
  const run = (...args) => succeed(program, args, { cwd: repo.root, env: repo.env });
  await run("record", "src/fares.js::fareFor", "Recorded from outside.", "--label", "bug");
  assert.match(await run("check"), /^src\/fares.js:\d+:\d+: warning: Recorded from outside\./m);
  assert.match(await run("search", "outside"), /Recorded from outside/);
  await run("report", "-o", "report.html");
  await run("setup", "claude");
  await run("setup", "helix");
  assert(repo.exists("report.html") && repo.exists(".claude/skills"));
}

Deno.test("installed in a project from a tarball, it does its main job", async () => {
  using repo = exampleRepo();
  await succeed("npm", [...NPM_INSTALL, "--save-dev", await packInto(repo.base)], { cwd: repo.root });
  repo.write({ ".gitignore": "node_modules/\n" });
  // With an empty cache, each command must fetch the packages that it needs.
  repo.env.DENO_DIR = join(repo.base, "deno");
  await assertDoesItsJob(repo.path("node_modules/.bin/shadow-ls"), repo);
});

Deno.test("installed globally from a git URL, it does its main job", async () => {
  using repo = exampleRepo();
  using published = await publishedRepo();
  const prefix = join(repo.base, "global");
  await succeed("npm", [...NPM_INSTALL, "--global", "--prefix", prefix, `git+file://${published.root}`], {
    cwd: repo.base,
  });
  await assertDoesItsJob(join(prefix, "bin/shadow-ls"), repo);
});

Deno.test("npm start shows the example's notes, and then those of a dream", async () => {
  using repo = exampleRepo();
  const output = await succeed("npm", ["start"], { cwd: CHECKOUT, env: { ...repo.env, TOUR_TIME: "2m" } });
  const [before, after] = output.split("$ shadow-ls dream");
  assert.match(before, /: warning: .*\[bug \w+\]/);
  assert.doesNotMatch(before, /with a receipt/);
  assert.match(after, /^src\/.*with a receipt\) \[tech-debt \w+\]/m);
});
