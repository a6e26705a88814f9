import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { until } from "../support/programs.ts";

/** A headless Neovim, with whatever the project's configuration folder holds: `await using nvim = new Neovim(repo, "a.py")`. */
export class Neovim {
  constructor(repo, ...args) {
    const driver = join(import.meta.dirname, "neovim.lua");
    this.child = spawn("nvim", ["--headless", "-n", "-i", "NONE", "-S", driver, ...args], {
      cwd: repo.root,
      env: { ...Deno.env.toObject(), ...repo.env },
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.ended = once(this.child, "close");
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  async lua(code) {
    this.child.stdin.write(`${JSON.stringify(code)}\n`);
    const { value, error } = JSON.parse((await this.lines.next()).value);
    if (error) throw new Error(`${code}: ${error}`);
    return value;
  }

  command(line) {
    return this.lua(`vim.cmd([==[${line}]==])`);
  }

  /** Keys in Neovim's notation, mappings included. */
  keys(keys) {
    return this.lua(`vim.api.nvim_feedkeys(vim.keycode([==[${keys}]==]), 'mtx', false)`);
  }

  /** Puts the cursor on the first match of a pattern. */
  find(pattern) {
    return this.lua(`vim.fn.cursor(1, 1); assert(vim.fn.search([==[${pattern}]==], 'c') > 0)`);
  }

  async until(expression, holds) {
    let value;
    const what = () => `${holds} of ${expression}, which is ${JSON.stringify(value)}`;
    await until(what, async () => holds(value = await this.lua(`return ${expression}`)));
    return value;
  }

  /** Waits until the current buffer has just these finding codes of ours, and gives their diagnostics. */
  shows(...codes) {
    const sorted = (list) => list.toSorted().join();
    const ours = "vim.tbl_filter(function(d) return d.source == 'shadow' end, vim.diagnostic.get(0))";
    return this.until(ours, (all) => sorted(all.map(({ code }) => code)) === sorted(codes));
  }

  says(pattern) {
    return this.until("messages", (messages) => messages.some((message) => pattern.test(message)));
  }

  isIn(pattern) {
    return this.until("vim.api.nvim_buf_get_name(0)", (name) => pattern.test(name));
  }

  text() {
    return this.lua("return vim.fn.join(vim.fn.getline(1, '$'), '\\n')");
  }

  async hover() {
    await this.keys("K");
    const window = await this.until("vim.b.lsp_floating_preview", Boolean);
    const lines = await this.lua(`return vim.fn.getbufline(vim.fn.winbufnr(${window}), 1, '$')`);
    await this.lua(`vim.api.nvim_win_close(${window}, true)`);
    return lines.join("\n");
  }

  async pick(pattern) {
    const titles = await this.until("menus[1] and menus[1].titles", Boolean);
    const index = titles.findIndex((title) => pattern.test(title));
    if (index < 0) throw new Error(`No ${pattern} among:\n${titles.join("\n")}`);
    await this.lua(`table.remove(menus, 1).pick(${index + 1})`);
  }

  async act(pattern) {
    await this.keys("gra");
    const titles = await this.until("menus[1] and menus[1].titles", Boolean);
    if (!titles.some((title) => pattern.test(title))) await this.pick(/^More from the shadow/);
    await this.pick(pattern);
  }

  /** Runs a command that ends Neovim. */
  async quit(line = "qall!") {
    if (this.child.exitCode === null) this.child.stdin.write(`${JSON.stringify(`vim.cmd([[${line}]])`)}\n`);
    await this.ended;
  }

  [Symbol.asyncDispose]() {
    return this.quit();
  }
}
