import { UserError } from "../../errors.ts";
import { INSTALLATION, LAUNCHER } from "../../installation.ts";
import { changeConfig, configPath, readConfig } from "./editor_file.ts";
import type { SetUp } from "./target.ts";

const MARK = "-- Written by `shadow-ls setup neovim`";

/** Adds one file that loads our plugin. Neovim runs it by itself, so init.lua and any plugin manager are left alone. */
export const setUp: SetUp = (_context, _target, { dryRun, remove }) => {
  const file = configPath(`${Deno.env.get("NVIM_APPNAME") || "nvim"}/plugin/shadow-ls.lua`);
  const old = readConfig(file);
  if (old !== "" && !old.startsWith(MARK)) {
    throw new UserError(`${file} is your own file; move it away, and run this again.`);
  }
  const changes = changeConfig(file, remove ? "" : loader(), dryRun);
  const notes = remove || dryRun ? [] : ["Start Neovim 0.11 or later; `:checkhealth shadow` says whether all is well."];
  return Promise.resolve({ changes, notes });
};

function loader(): string {
  return `${MARK}, which may write it again; \`--remove\` deletes it.
local plugin = ${luaString(`${INSTALLATION}/editors/neovim`)}
if vim.fn.isdirectory(plugin) == 1 then
  vim.g.shadow_program = vim.g.shadow_program or ${luaString(LAUNCHER)}
  vim.o.runtimepath = vim.o.runtimepath .. ',' .. vim.fn.escape(plugin, ',')
  dofile(plugin .. '/plugin/shadow.lua')
else
  vim.notify('shadow-ls has moved; run \`shadow-ls setup neovim\` again.', vim.log.levels.WARN)
end
`;
}

function luaString(text: string): string {
  return `'${text.replace(/['\\\n]/g, "\\$&")}'`;
}
