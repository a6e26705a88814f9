import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { exampleRepo } from "../support/package.ts";
import { until } from "../support/programs.ts";

/** The example project, with an editor set up as the manual says: `await using repo = await exampleFor("helix")`. */
export async function exampleFor(editor) {
  const repo = exampleRepo();
  Object.assign(repo.env, {
    XDG_DATA_HOME: join(repo.base, "data"),
    XDG_CACHE_HOME: join(repo.base, "cache"),
    // Deno keeps its packages under XDG_CACHE_HOME too.
    DENO_DIR: await denoFolder(),
    NVIM_APPNAME: "nvim",
  });
  if (editor) await repo.json("setup", editor);
  // A server may still be on its way out.
  repo[Symbol.asyncDispose] = () =>
    until(
      `${repo.base} to be removed`,
      () => rm(repo.base, { recursive: true, force: true }).then(() => true, () => false),
    );
  return repo;
}

/** The language's own server, which the editor tests run beside ours. */
export const OWN_SERVER = "typescript-language-server";

const JSCONFIG = { compilerOptions: { module: "nodenext", lib: ["es2022"], types: [] } };
const NEOVIM_HABITS = `vim.lsp.config('own', {
  cmd = { '${OWN_SERVER}', '--stdio' },
  filetypes = { 'javascript' },
  root_markers = { 'jsconfig.json' },
  init_options = { disableAutomaticTypingAcquisition = true, tsserver = { useSyntaxServer = 'never' } },
})
vim.lsp.enable('own')
vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave' }, { nested = true, command = 'silent! wall' })
`;
const HELIX_SERVER = `
[language-server.${OWN_SERVER}.config]
disableAutomaticTypingAcquisition = true
tsserver.useSyntaxServer = "never"
`;
/** The first two are as docs/guides/editor.md suggests. */
const HELIX_HABITS = `[editor]
end-of-line-diagnostics = "hint"
lsp.display-progress-messages = true
auto-save.after-delay = { enable = true, timeout = 200 }
`;

/** As `exampleFor`, in an editor as people use it: with the language's own server, and auto-save. */
export async function workplaceFor(editor) {
  const repo = await exampleFor(editor);
  repo.write({ "jsconfig.json": JSON.stringify(JSCONFIG) });
  repo.commit();
  const languages = "../config/helix/languages.toml";
  repo.write(
    editor === "neovim"
      ? { "../config/nvim/plugin/habits.lua": NEOVIM_HABITS }
      : { "../config/helix/config.toml": HELIX_HABITS, [languages]: repo.read(languages) + HELIX_SERVER },
  );
  return repo;
}

async function denoFolder() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

/** Waits until the shadow has a note with this text, and gives it. */
export function stored(repo, pattern) {
  return until(`a note ${pattern}`, async () => (await notesOf(repo)).find(({ text }) => pattern.test(text)));
}

export async function notesOf(repo) {
  return (await repo.json("list")).discoveries;
}

/** Holds that the notes of `redeem` have gone to another place, its caller with them, and that none has changed. */
export async function settledOn(repo, home) {
  assert.match(repo.read("src/rides.js"), /= discount\(/);
  const notes = await notesOf(repo);
  const moved = notes.filter(({ anchor, alsoInvolves }) => [anchor, ...alsoInvolves].includes(home));
  assert.deepEqual(moved.map(({ text }) => text.slice(0, 9)).sort(), ["Money sta", "The check"]);
  assert.deepEqual(new Set(notes.map(({ freshness }) => freshness)), new Set(["fresh"]));
}

/** Makes the project's tests wait, so that a dream goes on for as long as a test needs. Gives what lets them go. */
export function holdDreams(repo) {
  const gate = repo.path("gate");
  const testCommand = `while [ ! -e '${gate}' ]; do sleep 0.1; done; node --test`;
  repo.write({ "../config/shadow-ls/config.json": JSON.stringify({ dream: { testCommand, sandbox: "off" } }) });
  return () => repo.write({ gate: "" });
}
