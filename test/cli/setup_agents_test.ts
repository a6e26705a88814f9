import * as fc from "fast-check";
import assert from "node:assert/strict";
import { parseArguments } from "../../src/cli/arguments.ts";
import { withInstructions } from "../../src/cli/setup/agents/blocks.ts";
import { withHooks, withServer } from "../../src/cli/setup/agents/json.ts";
import { LAYOUTS } from "../../src/agents/mod.ts";
import { isCommand, loadCommand } from "../../src/cli/table.ts";
import { resultSchema } from "../../src/dream/result.ts";
import { loadTools } from "../../src/mcp/server.ts";
import { runs } from "../support/fuzz.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

const files = ({ changes }) => changes.map(({ file }) => file);
const dirt = (repo) => repo.git("status", "--porcelain", "-uall");
const OWN_HOOK = { type: "command", command: "./lint.sh" };

for (const [agent, { hooksFile, mcpFile, instructionsFile }] of Object.entries(LAYOUTS)) {
  Deno.test(`setup ${agent} installs once, from any folder, names no path, and can be taken out`, async () => {
    using repo = Repo.create({ "src/a.py": "" });
    const planned = await repo.json("setup", agent, "--dry-run");
    assert.equal(dirt(repo), "");
    const made = JSON.parse((await repo.run(["setup", agent, "--json"], { cwd: "src" })).stdout);
    assert.deepEqual(made.changes, planned.changes);
    assert.deepEqual(dirt(repo).split("\n").map((line) => line.slice(3)), files(made).sort());
    assert([hooksFile, mcpFile, instructionsFile].every((file) => repo.read(file).includes("shadow-ls")));
    assert.equal(files(made).filter((file) => file.endsWith("/SKILL.md")).length, 6);
    assert(files(made).every((file) => ![repo.base, CHECKOUT].some((path) => repo.read(file).includes(path))));
    assert.deepEqual(files(await repo.json("setup", agent)), []);
    await repo.json("setup", agent, "--remove");
    assert.deepEqual([...Deno.readDirSync(repo.root)].map(({ name }) => name).sort(), [".git", "src"]);
  });

  if (LAYOUTS[agent].plugin) continue;
  Deno.test(`the hooks of ${agent} succeed in silence for a teammate without shadow-ls`, () => {
    const entries = Object.values(LAYOUTS[agent].hooks).flatMap((entry) => entry.hooks ?? entry);
    assert(entries.length >= 5);
    for (const { command, bash } of entries) {
      const args = ["-c", command ?? bash];
      const env = { PATH: "/nowhere" };
      const { code, stdout, stderr } = new Deno.Command("/bin/sh", { args, env }).outputSync();
      assert.deepEqual([code, stdout.length, stderr.length], [0, 0, 0]);
    }
  });
}

Deno.test("the user's settings, comments, line endings and BOM are kept, and come back as they were", async () => {
  const crlf = (value) => `\uFEFF${JSON.stringify(value, null, "\t")}\n`.replaceAll("\n", "\r\n");
  using repo = Repo.create({
    ".claude/settings.json": crlf({ model: "sonnet", hooks: { PreToolUse: [{ matcher: "Bash", hooks: [OWN_HOOK] }] } }),
    ".mcp.json": crlf({ mcpServers: { db: { command: "db" } } }),
    "CLAUDE.md": "\uFEFF# Ours\r\n\r\nBe brief.\r\n",
    ".gemini/settings.json": '{\n  // Dark, please.\n  "theme": "dark"\n}\n',
    ".codex/config.toml": '# Ours.\nmodel = "m"\n\n[mcp_servers.db]\ncommand = "db"\n',
  });
  for (const agent of ["claude", "gemini", "codex"]) await repo.json("setup", agent);
  const settings = repo.read(".claude/settings.json");
  assert.match(settings, /lint\.sh[^]*shadow-ls hook claude/);
  assert.doesNotMatch(settings + repo.read("CLAUDE.md"), /[^\r]\n/);
  assert.match(repo.read(".gemini/settings.json"), /Dark, please[^]*"hooks"[^]*"mcpServers"/);
  for (const agent of ["claude", "gemini", "codex"]) await repo.json("setup", agent, "--remove");
  assert.equal(repo.git("diff") + dirt(repo), "");
});

Deno.test("any settings keep their values through setup and its removal", async () => {
  const others = fc.dictionary(fc.stringMatching(/^[a-g]{1,4}$/), fc.json({ maxDepth: 2 }).map(JSON.parse), {
    minKeys: 1,
  });
  const layouts = fc.constantFrom(...Object.values(LAYOUTS).filter(({ plugin }) => !plugin));
  const indents = fc.constantFrom(0, 2, 4, "\t");
  const property = fc.property(others, layouts, indents, fc.boolean(), (values, layout, indent, hasHooks) => {
    const hooks = hasHooks && { ...layout.hooksHeader, hooks: { [Object.keys(layout.hooks)[1]]: [OWN_HOOK] } };
    const text = JSON.stringify({ ...hooks, ...values }, null, indent);
    const edit = (text, remove) => withServer(withHooks(text, layout, remove), layout, remove);
    const installed = edit(text, false);
    assert.equal(installed.split("shadow-ls hook").length, Object.keys(layout.hooks).length + 1);
    assert.equal(edit(installed, false), installed);
    assert.deepEqual(JSON.parse(edit(installed, true)), JSON.parse(text));
  });
  await fc.assert(property, runs(200));
});

Deno.test("an older hook or block of ours is replaced, and a user's hook in the same group stays", () => {
  const group = { matcher: "Edit", hooks: [{ type: "command", command: "shadow-ls hook claude" }, OWN_HOOK] };
  const { hooks } = JSON.parse(withHooks(JSON.stringify({ hooks: { PreToolUse: [group] } }), LAYOUTS.claude, false));
  assert.deepEqual(hooks.PreToolUse, [{ matcher: "Edit", hooks: [OWN_HOOK] }, LAYOUTS.claude.hooks.PreToolUse]);
  const old = `${withInstructions("Above.\n", "A.md", "Old.\n")}\nBelow.\n`;
  assert.equal(withInstructions(old, "A.md", "New.\n"), old.replace("Old.", "New."));
  assert.equal(withInstructions(old, "A.md", null), "Above.\n\nBelow.\n");
});

Deno.test("--no-hooks and --no-context leave those files alone, and ShadowFrog's hooks are pointed out", async () => {
  using repo = Repo.create({
    ".github/hooks/frog.json": '{ "bash": ".github/hooks/scripts/shadow-frog-pre-tool.sh" }',
  });
  const made = await repo.json("setup", "copilot", "--no-hooks", "--no-context");
  assert.deepEqual(files(made).filter((file) => !file.endsWith("SKILL.md")), [".github/mcp.json"]);
  assert.match(made.notes.join("\n"), /ShadowFrog's hooks are in \.github\/hooks\/frog\.json/);
});

Deno.test("one file that cannot be edited is named, and nothing is changed", async () => {
  for (
    const [agent, file, content, cause] of [
      ["claude", ".mcp.json", '{\n  "a": 1\n  "b": 2\n}', /\.mcp\.json:3 is not valid JSON/],
      ["claude", ".claude/settings.json", '{ "hooks": [] }', /"hooks" is not an object/],
      ["claude", "CLAUDE.md", "<!-- shadow-ls:begin -->\nMine.\n", /once each or not at all/],
      ["gemini", "GEMINI.md", new Uint8Array([0xff, 0xfe, 65, 0]), /GEMINI\.md is not UTF-8/],
      ["copilot", ".github", "A file.", /\.github.* move it away/],
      ["codex", ".codex/config.toml", "model = ", /not valid TOML/],
      ["codex", ".codex/config.toml", 'mcp_servers = { db = { command = "db" } }\n', /inline table/],
    ]
  ) {
    using repo = Repo.create({ [file]: content });
    const { code, stderr } = await repo.run(["setup", agent]);
    assert.match(stderr, cause);
    assert.deepEqual([code, dirt(repo)], [2, ""]);
  }
});

Deno.test("a linked instructions file is followed, but not out of the repository", async () => {
  using repo = Repo.create({ "AGENTS.md": "Ours.\n", "../elsewhere.md": "Theirs.\n" });
  Deno.symlinkSync("AGENTS.md", repo.path("CLAUDE.md"));
  Deno.symlinkSync("../elsewhere.md", repo.path("GEMINI.md"));
  for (const agent of ["claude", "codex"]) await repo.json("setup", agent);
  assert(Deno.lstatSync(repo.path("CLAUDE.md")).isSymlink);
  assert.equal(repo.read("AGENTS.md").split("shadow-ls:begin").length, 2);
  assert.match((await repo.run(["setup", "gemini"])).stderr, /GEMINI\.md does not lead to a file in this repository/);
  assert.equal(repo.read("../elsewhere.md"), "Theirs.\n");
});

Deno.test("every command, tool and skill that the skills name is real", async () => {
  using repo = Repo.create();
  const written = files(await repo.json("setup", "claude")).filter((file) => file.endsWith(".md"));
  const text = written.map((file) => repo.read(file)).join("\n").replaceAll("\\\n", "");
  const blocks = [...text.matchAll(/```sh\n([^]*?)```/g)].flatMap(([, lines]) => lines.trim().split("\n"));
  const commands = [...blocks, ...text.match(/(?<=`)shadow-ls [^`]+(?=`)/g)];
  assert(commands.length > 40);
  for (const typed of commands) {
    const [, name, ...rest] = typed.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    assert(isCommand(name), typed);
    const command = await loadCommand(name);
    // A command that is only named has no arguments.
    const { input } = parseArguments(name, command, rest.length > 0 ? rest : ["--help"]);
    const word = input[Object.keys(command.input)[0]];
    assert(!word || !command.words || command.words.includes(word), typed);
  }
  for (const [, tool] of text.matchAll(/MCP(?: tools?)? `(\w+)`/g)) {
    assert(tool in await loadTools(), tool);
  }
  for (const [, skill] of text.matchAll(/`(shadow-ls-\w+)`/g)) {
    assert.match(repo.read(`.claude/skills/${skill}/SKILL.md`), new RegExp(`^---\nname: ${skill}\ndescription: `));
  }
  assert.equal(resultSchema.parse(JSON.parse(/```json\n([^]*?)```/.exec(text)[1])).discoveries.length, 1);
});

Deno.test("what two agents share, by name or through a link, stays until the last is removed", async () => {
  for (
    const order of [["claude", "codex"], ["codex", "claude"], ["cursor", "opencode", "codex"], ["claude", "cursor"]]
  ) {
    using repo = Repo.create({ "AGENTS.md": "Ours.\n", ".claude/keep": "", ".agents/skills/keep": "" });
    Deno.symlinkSync("AGENTS.md", repo.path("CLAUDE.md"));
    Deno.symlinkSync("../.agents/skills", repo.path(".claude/skills"));
    const before = dirt(repo);
    for (const agent of order) await repo.json("setup", agent);
    for (const agent of order) {
      assert.deepEqual(files(await repo.json("setup", agent, "--dry-run")), [], `${agent} is still whole`);
      await repo.json("setup", agent, "--remove");
    }
    assert.equal(dirt(repo), before);
  }
});

Deno.test("an agent goes on reading the team's instructions in another agent's file", async () => {
  using repo = Repo.create({ "AGENTS.md": "Ours.\n" });
  // As the release leaves it.
  repo.write({ "CLAUDE.md": withInstructions("", "CLAUDE.md", "Old.\n") });
  await repo.json("setup", "claude");
  assert.match(repo.read("CLAUDE.md"), /^@AGENTS\.md$/m);
  repo.write({ "CLAUDE.md": `${repo.read("CLAUDE.md")}\nMine.\n` });
  assert.deepEqual(files(await repo.json("setup", "claude")), []);

  using other = Repo.create({ "CLAUDE.md": "Ours.\n" });
  assert(!files(await other.json("setup", "opencode")).includes("AGENTS.md"));
  assert.match(other.read("CLAUDE.md"), /^Ours[^]*Notes on this code/);
  await other.json("setup", "opencode", "--remove");
  assert.equal(dirt(other), "");
  await other.json("setup", "claude");
  assert.doesNotMatch(other.read("CLAUDE.md"), /@AGENTS/);
});

Deno.test("setup again brings the release's three hooks up to date", () => {
  for (const layout of [LAYOUTS.claude, LAYOUTS.copilot, LAYOUTS.codex, LAYOUTS.gemini]) {
    const older = Object.entries(layout.hooks).slice(0, 3).map(([event, entry]) => [event, { ...entry, matcher: "x" }]);
    const old = withHooks("", { ...layout, hooks: Object.fromEntries(older) }, false);
    assert.deepEqual(JSON.parse(withHooks(old, layout, false)), JSON.parse(withHooks("", layout, false)));
  }
});
