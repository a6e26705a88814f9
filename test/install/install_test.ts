import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { IMPORTED } from "../../bin/bundle.ts";
import manifest from "../../package.json" with { type: "json" };
import { LANGUAGES } from "../../src/languages.ts";
import { loadGrammar } from "../../src/symbols/mod.ts";
import { Client } from "../support/lsp.ts";
import { exampleRepo, packInto, publishedRepo, succeed } from "../support/package.ts";
import { testWith } from "../support/programs.ts";
import { CHECKOUT } from "../support/repo.ts";

const NPM_INSTALL = ["install", "--no-audit", "--no-fund", "--prefer-offline"];

/** One file for each package that holds grammars. */
const GRAMMAR_SAMPLES = {
  "a.c": "int feed(void) { return 1; }",
  "a.kt": "fun feed() = 1",
  "a.lua": "function feed() end",
  "a.scala": "def feed() = 1",
  "a.swift": "func feed() {}",
};

/** Runs the installed program with no network, and with a new home and so an empty Deno cache. */
function offline(program, repo, mounts = []) {
  const home = join(repo.base, "home");
  Deno.mkdirSync(home, { recursive: true });
  Object.assign(repo.env, { HOME: home, XDG_CACHE_HOME: join(home, "cache"), DENO_DIR: join(home, "deno") });
  const command = ["bwrap", "--dev-bind", "/", "/", ...mounts, "--unshare-net", program];
  const run = (...args) => succeed(command[0], [...command.slice(1), ...args], { cwd: repo.root, env: repo.env });
  const feed = (input, ...args) =>
    succeed("sh", ["-c", 'printf "%s\\n" "$0" | "$@"', input, ...command, ...args], { cwd: repo.root, env: repo.env });
  return { command, run, feed };
}

async function assertWorks({ run }, repo) {
  // The project's own Deno settings must not reach the installed program.
  repo.write({ "deno.json": '{ "imports": { "zod": "./nowhere.ts" } }', ...GRAMMAR_SAMPLES });
  await run("record", "src/fares.js::fareFor", "Recorded from outside.", "--label", "bug");
  assert.match(await run("check"), /^src\/fares.js:\d+:\d+: warning: Recorded from outside\./m);
  const { symbols } = JSON.parse(await run("outline", ...Object.keys(GRAMMAR_SAMPLES), "--json"));
  assert.deepEqual(symbols.map(({ file, name }) => [file, name]), Object.keys(GRAMMAR_SAMPLES).map((f) => [f, "feed"]));
}

testWith(["bwrap"], "installed in a project from a tarball, all of it works with no network", async () => {
  using repo = exampleRepo();
  await succeed("npm", [...NPM_INSTALL, "--save-dev", await packInto(repo.base)], { cwd: repo.root });
  repo.write({ ".gitignore": "node_modules/\n" });
  repo.commit();
  const installed = offline(repo.path("node_modules/.bin/shadow-ls"), repo);
  const { command, run, feed } = installed;
  assert.match(await run("dream", "--count", "1", "--time", "2m", "--json"), /"outcome":"finished"/);
  await assertWorks(installed, repo);
  assert.match(await run("search", "outside"), /Recorded from outside/);
  await run("report", "-o", "report.html");
  await run("setup", "codex");
  await run("setup", "helix");
  assert(repo.exists("report.html") && repo.exists(".codex"));

  const tool_input = { file_path: repo.path("src/fares.js"), content: "export function fareFor() {}\n" };
  const edit = { session_id: "s", cwd: repo.root, hook_event_name: "PreToolUse", tool_name: "Write", tool_input };
  assert.match(await feed(JSON.stringify(edit), "hook", "claude"), /Recorded from outside/);
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  assert.match(await feed(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }), "mcp"), /shadow-ls/);
  await using client = await Client.start(repo, { command: [...command, "serve"] });
  assert((await client.open("src/fares.js")).some(({ message }) => /Recorded from outside/.test(message)));

  repo.env.XDG_DATA_HOME = join(repo.base, "data");
  await assert.rejects(run("dream", "worker", "--temporal", "127.0.0.1:7233"), /`shadow-ls setup temporal` installs/);
});

testWith(["bwrap"], "installed globally from a git URL with no scripts, it works where it is read-only", async () => {
  using repo = exampleRepo();
  using published = await publishedRepo();
  const prefix = join(repo.base, "global");
  const from = `git+file://${published.root}`;
  await succeed("npm", [...NPM_INSTALL, "--ignore-scripts", "--global", "--prefix", prefix, from], { cwd: repo.base });
  await assertWorks(offline(join(prefix, "bin/shadow-ls"), repo, ["--ro-bind", prefix, prefix]), repo);
  assert(repo.exists("../home/cache/shadow-ls/bundles"));
});

testWith(["bwrap", "pnpm"], "installed by pnpm, it works with no network", async () => {
  using repo = exampleRepo();
  await succeed("pnpm", ["add", "--save-dev", "--ignore-scripts", "--prefer-offline", await packInto(repo.base)], {
    cwd: repo.root,
  });
  repo.write({ ".gitignore": "node_modules/\n" });
  await assertWorks(offline(repo.path("node_modules/.bin/shadow-ls"), repo), repo);
});

Deno.test("with no Deno beside it, it says so, and a hook lets the edit through", async () => {
  using published = await publishedRepo();
  const run = (...args) => new Deno.Command(published.path("bin/shadow-ls"), { args }).output();
  const [list, hook] = await Promise.all([run("list"), run("hook", "claude")]);
  assert.deepEqual([list.code, hook.code], [2, 0]);
  assert.match(new TextDecoder().decode(hook.stderr), /Deno is not installed beside it; run 'npm install'/);
});

Deno.test("each package that is imported is bundled, and each pin is used", async () => {
  const sources = ["src", "plugins"].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true }).filter((file) => file.endsWith(".ts"))
      .map((file) => Deno.readTextFileSync(join(CHECKOUT, folder, file)))
  );
  const imports = /(?:^(?:import|export) (?!type)[^;"]*? from |\blazy<.*?>\(\s*)"([@a-z][^":]*)"/gm;
  assert.deepEqual(new Set([...sources.join("\n").matchAll(imports)].map(([, name]) => name)), new Set(IMPORTED));
  const grammars = await Promise.all(LANGUAGES.filter((it) => it.grammar).map((it) => loadGrammar(it.grammar)));
  const used = [...IMPORTED.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]), ...grammars.map(({ wasm }) => wasm[0])];
  assert.deepEqual(new Set(Object.keys(manifest.dependencies)), new Set([...used, "deno", "esbuild"]));
});
