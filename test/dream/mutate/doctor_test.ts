import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Repo } from "../../support/repo.ts";
import { dream } from "./harness.ts";
import { JAVASCRIPT } from "./projects.ts";

const TEST = "test/kiln.test.js";

function withTest(code, files = {}) {
  const repo = Repo.create({
    ...JAVASCRIPT,
    [TEST]: `import fs from "node:fs";\n${JAVASCRIPT[TEST]}${code}\n`,
    ...files,
  });
  mkdirSync(join(repo.base, "config/shadow-ls"), { recursive: true });
  const settings = { dream: { testCommand: `node ${TEST}` } };
  Deno.writeTextFileSync(join(repo.base, "config/shadow-ls/config.json"), JSON.stringify(settings));
  return repo;
}

async function doctor(repo, env = undefined) {
  const { code, stdout } = await repo.run(["doctor", "--dream", "--json"], { env });
  const [{ status, message }, ...others] = JSON.parse(stdout).checks;
  assert.deepEqual([others, code], [[], status === "error" ? 1 : 0]);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
  return `${status}: ${message}`;
}

Deno.test("doctor --dream says that the tests pass, or that their failure is not ours", async () => {
  using repo = withTest("");
  assert.match(await doctor(repo), /^ok: The tests \(node test\/kiln.test.js\) pass in .* s, and run 1 file\.$/);
  repo.edit(TEST, "isHot(50)", "isHot(0)");
  repo.commit();
  assert.match(await doctor(repo), /^error: .*\(AssertionError.*worktree is not the cause/);
});

Deno.test("a file that the worktree lacks is named, with its cure", async () => {
  using repo = withTest(`fs.readFileSync("clay.json"); fs.readFileSync(".env");`, { ".gitignore": ".env", ".env": "" });
  repo.write({ "clay.json": "" });
  assert.match(await doctor(repo), /ENOENT.*worktree is the cause: it lacks clay.json, which is not committed/);
  repo.commit();
  assert.match(await doctor(repo), /it lacks \.env, which may hold a secret.*"setupCommand"/);
});

Deno.test("a dream itself sees that the tests pass in the user's checkout, and writes nothing there", async () => {
  using repo = withTest(`try { fs.writeFileSync("stray", ""); } catch {}\nassert(isHot(10));`);
  repo.edit("src/kiln.js", ">= 50", ">= 10");
  await assert.rejects(
    dream(repo, ["src/kiln.js"], { testCommand: `node ${TEST}` }),
    /they pass in your checkout.*Commit/,
  );
  assert.equal(repo.git("status", "--short").trim(), "M src/kiln.js");
});

Deno.test("the variables that the tests need are named, and their values are not", async () => {
  using repo = withTest("assert(process.env.KILN_FUEL && process.env.A_DOOR);");
  const said = await doctor(repo, { KILN_FUEL: "birchwood", A_DOOR: "birchwood" });
  assert.match(said, /sandbox is the cause.* your (?:KILN_FUEL, A_DOOR|A_DOOR, KILN_FUEL)\. Set "testCommand"/);
  assert.doesNotMatch(said, /birchwood/);
});

Deno.test("the sandbox is blamed for a hidden home folder, and for a write outside the worktree", async () => {
  using repo = withTest(`fs.readFileSync(process.env.HOME + "/glazes");`);
  const HOME = join(repo.base, "home");
  mkdirSync(HOME);
  Deno.writeTextFileSync(join(HOME, "glazes"), "");
  const DENO_DIR = Deno.env.get("DENO_DIR") ?? join(Deno.env.get("HOME"), ".cache/deno");
  assert.match(await doctor(repo, { HOME, DENO_DIR }), /hides most of your home folder.*"sandbox" to "off"/);
  repo.edit(TEST, `readFileSync(process.env.HOME + "/glazes")`, `writeFileSync("${repo.path("log")}", "")`);
  repo.commit();
  assert.match(await doctor(repo), /EROFS.*write only in the worktree.*"sandbox" to "off"/);
});
