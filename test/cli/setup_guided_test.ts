import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { findProgram, testWith, until } from "../support/programs.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

/** A PATH with git and some made-up programs, which leave a mark if they are run, and a home of its own. */
function machine(repo, programs) {
  const bin = `${repo.base}/bin`;
  Deno.mkdirSync(bin);
  for (const name of ["git", "sh", "env", "mkdir", "touch"]) Deno.symlinkSync(findProgram(name), `${bin}/${name}`);
  for (const name of programs) Deno.writeTextFileSync(`${bin}/${name}`, `#!/bin/sh\n: > ${bin}/ran\n`, { mode: 0o755 });
  const config = `${repo.base}/own-config`;
  const denoFolder = Deno.env.get("DENO_DIR") ?? `${Deno.env.get("HOME")}/.cache/deno`;
  return {
    env: { PATH: bin, HOME: `${repo.base}/own-home`, XDG_CONFIG_HOME: config, DENO_DIR: denoFolder },
    settings: `${config}/shadow-ls/config.json`,
    hasRunOne: () => existsSync(`${bin}/ran`),
  };
}

Deno.test("setup alone changes nothing without a terminal, and --yes sets up all but a dreamer", async () => {
  using repo = Repo.create({ "a.py": "", ".gemini/settings.json": "{ broken" });
  const { env, settings, hasRunOne } = machine(repo, ["nvim", "claude", "cursor-agent", "gemini"]);
  const shown = await repo.run(["setup"], { env, stdin: "y\n1\n" });
  assert.match(
    shown.stdout,
    /Found neovim[^]*Found claude[^]*create \.mcp\.json[^]*Found cursor[^]*Nothing was changed/,
  );
  assert.deepEqual([repo.git("status", "--porcelain"), existsSync(env.XDG_CONFIG_HOME)], ["", false]);

  const { code, stdout } = await repo.run(["setup", "--yes", "--json"], { env });
  const { targets, notes } = JSON.parse(stdout);
  const made = targets.filter(({ changes }) => changes.length > 0).map(({ target }) => target);
  assert.deepEqual([code, made], [2, ["neovim", "claude", "cursor"]], "one broken file does not stop the others");
  assert.match(notes.join("\n"), /Installed: claude, gemini\./);
  assert(repo.exists(".cursor/hooks.json") && !existsSync(settings) && !hasRunOne());
});

testWith(["tmux"], "at a terminal, setup asks what to set up and who dreams", async () => {
  using repo = Repo.create({ "a.py": "" });
  const { env, settings, hasRunOne } = machine(repo, ["claude", "gemini"]);
  const tmux = (...args) =>
    new TextDecoder().decode(
      new Deno.Command("tmux", { args: ["-S", `${repo.base}/tmux`, ...args] }).outputSync().stdout,
    );
  const variables = Object.entries({ ...repo.env, ...env }).map(([name, value]) => `${name}=${value}`);
  const command = ["sh", "-c", '"$0" setup; read _', `${CHECKOUT}/bin/shadow-ls`];
  tmux("-f", "/dev/null", "new", "-d", "-x", "200", "-y", "60", "-c", repo.root, "env", "-i", ...variables, ...command);
  try {
    const screen = () => tmux("capture-pane", "-p");
    for (
      const [question, keys] of [["Set up claude, gemini?", "vi"], ["none of the", "gemini"], ["should dream", "1"]]
    ) {
      await until(screen, () => screen().includes(question));
      tmux("send-keys", keys, "Enter");
    }
    await until(screen, () => screen().includes("will use claude"));
  } finally {
    tmux("kill-server");
  }
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(settings)), { dream: { agent: "claude" } });
  assert(repo.exists("GEMINI.md") && !repo.exists("CLAUDE.md") && !hasRunOne());
});

Deno.test("a dream with no agent chosen names those that are installed, and starts none", async () => {
  using repo = Repo.create({ "a.py": "def f():\n    return 1\n" });
  await repo.json("init");
  const { env, hasRunOne } = machine(repo, ["claude", "codex"]);
  const { stderr } = await repo.run(["dream", "--time", "1s"], { env });
  assert.match(stderr, /mutate dreams.*Installed: claude, codex \(once you install .*--agent claude/);
  assert.doesNotMatch((await repo.run(["dream", "--agent", "mutate", "--time", "1s"], { env })).stderr, /Installed/);
  assert.match((await repo.run(["learn", "a.py"], { env })).stderr, /Installed: claude, codex \(once you install/);
  assert(!hasRunOne());
});
