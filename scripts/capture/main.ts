/** Writes docs/neovim.svg: real Neovim, on a copy of the example, after a real dream. It needs nvim and tmux. */
import { exampleFor } from "../../test/editors/example.ts";
import { Terminal } from "../../test/editors/terminal.ts";
import { toSvg } from "./svg.ts";

const SIZE = { columns: 128, rows: 24 };
const INIT = `vim.o.termguicolors, vim.o.background = true, 'dark'
vim.o.number, vim.o.wrap, vim.o.signcolumn, vim.o.winborder = true, false, 'yes', 'rounded'
vim.o.statusline, vim.o.showcmd, vim.o.swapfile, vim.o.linebreak = ' %f %m', false, false, true
`;

await using repo = await exampleFor("neovim");
repo.write({ "../config/nvim/init.lua": INIT });
await repo.json("dream", "--scope", "src/station.js::isFit");
await using terminal = await Terminal.open(repo, ["nvim", "-o", "src/rides.js", "src/station.js"], SIZE);
await terminal.sees(/src\/station\.js/);
await terminal.command("resize 13");
await terminal.type("15Gzt");
await terminal.sees(/At a full station/);
await terminal.type("24G0f-r+");
await terminal.sees(/balance \+= cents; +■/);
await terminal.type("\x17j30Gzt31G0fF");
await terminal.sees(/LEAST_CHARGE; +■/);
await terminal.type(":echo\rK");
await terminal.sees(/╰─+╯/);

const file = new URL("../../docs/neovim.svg", import.meta.url);
const title = "Neovim shows a known bug, a warning on an edit to its code, and the hover of a note that a dream found";
Deno.writeTextFileSync(file, toSvg(await terminal.tmux("capture-pane", "-p", "-e", "-N"), SIZE.columns, title));
console.log(`Wrote ${file.pathname}`);
