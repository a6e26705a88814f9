import assert from "node:assert/strict";
import { lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { parseLanguages, withoutServer, withServer } from "../../src/cli/setup/helix_languages.ts";
import { succeed } from "../support/package.ts";
import { testWith } from "../support/programs.ts";
import { LAUNCHER, Repo } from "../support/repo.ts";

const LANGUAGES = "../config/helix/languages.toml";
const LOADER = "../config/nvim/plugin/shadow-ls.lua";
const MINE = `# My servers.
[language-server.pyright] # fast enough
command = "pyright-langserver"

[[language]]
name = "python"
language-servers = [
  "pyright", # first, for hover
  { name = "ruff", only-features = ["format"] },
]

[[language]]
name = 'rust'
auto-format = false # it fights the linter

[language.indent]
tab-width = 2
unit = "  "

[[language]]
name = "zig"
rulers = [100]
`;

function home(files = {}) {
  const repo = Repo.create(files, { git: false });
  repo.env.NVIM_APPNAME = "";
  return repo;
}

const actions = async (repo, ...args) => (await repo.json("setup", ...args)).changes.map(({ action }) => action);
const serversOf = (text, name) =>
  parseLanguages(text).language.find((entry) => entry.name === name && entry["language-servers"])?.["language-servers"];

for (const [editor, file] of [["neovim", LOADER], ["helix", LANGUAGES]]) {
  Deno.test(`setup ${editor} writes nothing on a dry run, changes nothing twice, and can be removed`, async () => {
    using repo = home();
    assert.deepEqual(await actions(repo, editor, "--remove"), []);
    assert.deepEqual(await actions(repo, editor, "--dry-run"), ["created"]);
    assert.equal(repo.exists("../config"), false);
    assert.deepEqual(await actions(repo, editor), ["created"]);
    assert.ok(repo.read(file).includes(LAUNCHER));
    assert.deepEqual(await actions(repo, editor), []);
    assert.deepEqual(await actions(repo, editor, "--remove", "--dry-run"), ["removed"]);
    assert.equal(repo.exists(file), true);
    assert.deepEqual(await actions(repo, editor, "--remove"), ["removed"]);
    assert.equal(repo.exists(file), false);
  });
}

Deno.test("setup neovim leaves the user's files alone, and honours NVIM_APPNAME", async () => {
  using repo = home({ [LOADER]: "-- Mine.\n" });
  for (const flags of [[], ["--remove"]]) {
    const { code, stderr } = await repo.run(["setup", "neovim", ...flags]);
    assert.equal(code, 2);
    assert.match(stderr, /shadow-ls\.lua is your own file/);
  }
  assert.equal(repo.read(LOADER), "-- Mine.\n");
  await repo.run(["setup", "neovim"], { env: { NVIM_APPNAME: "other" } });
  assert.equal(repo.exists("../config/other/plugin/shadow-ls.lua"), true);
});

testWith(["hx"], "setup helix keeps the servers that Helix had, and every line of the user's", async () => {
  using repo = home({ [LANGUAGES]: MINE });
  const health = () =>
    Promise.all(["python", "rust", "zig", "go", "markdown", "jsonc", "docker-compose"].map(async (language) => {
      const text = await succeed("hx", ["--health", language], { cwd: repo.root, env: repo.env });
      return [...stripVTControlCharacters(text).split("Configured debug")[0].matchAll(/[✓✘] ([\w-]+):/g)].map((
        [, name],
      ) => name);
    }));
  const before = await health();
  assert.deepEqual(before.slice(0, 3), [["pyright", "ruff"], ["rust-analyzer"], ["zls"]]);
  await repo.json("setup", "helix");
  assert.deepEqual(await health(), before.map((servers) => [...servers, "shadow"]));
  const lines = repo.read(LANGUAGES).split("\n");
  assert.deepEqual(MINE.split("\n").filter((line) => !lines.includes(line)), []);
  await repo.json("setup", "helix", "--remove");
  assert.equal(repo.read(LANGUAGES), MINE);
});

Deno.test("setup helix keeps a symlink, its mode, CRLF and a BOM", async () => {
  const text = `\uFEFF${MINE.replaceAll("\n", "\r\n")}`;
  using repo = home({ "dotfiles/languages.toml": text });
  Deno.chmodSync(repo.path("dotfiles/languages.toml"), 0o600);
  mkdirSync(repo.path("../config/helix"), { recursive: true });
  symlinkSync(repo.path("dotfiles/languages.toml"), repo.path(LANGUAGES));
  assert.deepEqual(await actions(repo, "helix"), ["updated"]);
  assert.ok(lstatSync(repo.path(LANGUAGES)).isSymbolicLink());
  assert.equal(statSync(repo.path(LANGUAGES)).mode & 0o777, 0o600);
  assert.doesNotMatch(repo.read(LANGUAGES), /[^\r]\n/);
  await repo.json("setup", "helix", "--remove");
  assert.deepEqual(Deno.readFileSync(repo.path(LANGUAGES)), new TextEncoder().encode(text));
});

Deno.test("setup helix without Helix goes by the sample, and says so", async () => {
  using repo = home();
  const { stdout } = await repo.run(["setup", "helix"], { env: { PATH: repo.root } });
  assert.match(stdout, /Helix is not on PATH/);
  assert.deepEqual(serversOf(repo.read(LANGUAGES), "go"), ["gopls", "golangci-lint-lsp", "shadow"]);
});

Deno.test("setup helix refuses a broken file by name, and leaves it as it is", async () => {
  for (const text of ['[[language]]\nname = "python\n', '[language]\nname = "python"\n', "[[language]]\nx = 1\n"]) {
    using repo = home({ [LANGUAGES]: text });
    const { code, stderr } = await repo.run(["setup", "helix"]);
    assert.equal(code, 2);
    assert.match(stderr, /languages\.toml is not valid.*(line 2|\[\[language\]\])/);
    assert.equal(repo.read(LANGUAGES), text);
  }
});

const DEFAULTS = new Map([["python", ["ty", "ruff"]], ["go", ["gopls"]], ["c", ["clangd"]], ["sql", []]]);

Deno.test("removing shadow from Helix keeps what the user has changed since", () => {
  const text = withServer("", DEFAULTS, "/old/shadow-ls")
    .replace('["ty", "ruff", "shadow"]', '["pyright", "shadow"]')
    .replace('["gopls", "shadow"]\n', '["gopls", "shadow"]\nauto-format = false\n')
    .replace('["clangd", "shadow"]\n', '["clangd", "shadow"]\n[language.indent]\ntab-width = 8\n');
  assert.equal(withServer(text, DEFAULTS, "/new/$&"), text.replace("/old/shadow-ls", () => "/new/$&"));
  assert.deepEqual(JSON.parse(JSON.stringify(parseLanguages(withoutServer(text, DEFAULTS)))), {
    language: [
      { "name": "python", "language-servers": ["pyright"] },
      { "name": "go", "language-servers": ["gopls"], "auto-format": false },
      { "name": "c", "language-servers": ["clangd"], "indent": { "tab-width": 8 } },
    ],
  });
});

Deno.test("Helix's settings for shadow may come before the set-up, and keep a command after its removal", () => {
  const text = '[language-server.shadow.config.shadow]\nseverity = { bug = "error" }\n';
  const added = withServer(text, DEFAULTS, "shadow-ls");
  const { shadow } = parseLanguages(added)["language-server"];
  assert.deepEqual([shadow.command, shadow.config.shadow.severity.bug], ["shadow-ls", "error"]);
  const removed = parseLanguages(withoutServer(added, DEFAULTS));
  assert.deepEqual([removed["language-server"].shadow.command, removed.language], ["shadow-ls", undefined]);
});

Deno.test("any languages.toml gains shadow once in each list, and comes back the same", async () => {
  const list = fc.constantFrom(
    "",
    "language-servers = []\n",
    'language-servers = ["mine"] # why\n',
    "language-servers = [ 'a', { name = 'b', except-features = ['format'] } ]\n",
    'language-servers = [\n  "a", # why\n  "b",\n]\n',
    'language-servers = [\n  "a",\n  # "b",\n]\n',
    'language-servers = [\n    "a" # why\n]\n',
  );
  const more = fc.constantFrom("", "# A comment.\n", "rulers = [80] # wide\n", "\n[language.indent]\ntab-width = 2\n");
  const entry = fc.record({ name: fc.constantFrom("python", "go", "sql"), list, more, gap: fc.constantFrom("", "\n") });
  const head = fc.constantFrom("", "# Mine.\n", '[language-server.a]\ncommand = "a"\n\n');
  await fc.assert(
    fc.property(head, fc.uniqueArray(entry, { selector: ({ name }) => name }), (head, entries) => {
      const text = head +
        entries.map(({ name, list, more, gap }) => `[[language]]\nname = "${name}"\n${list}${more}${gap}`).join("");
      const added = withServer(text, DEFAULTS, "shadow-ls");
      for (const [name, servers] of DEFAULTS) {
        const had = entries.length > 0 && serversOf(text, name) || servers;
        assert.deepEqual(serversOf(added, name), [...had, "shadow"]);
      }
      assert.equal(withServer(added, DEFAULTS, "shadow-ls"), added);
      assert.equal(withoutServer(added, DEFAULTS), text);
    }),
    { seed: 1, numRuns: 300 },
  );
});
