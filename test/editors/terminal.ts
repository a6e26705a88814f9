import { join } from "node:path";
import { succeed } from "../support/package.ts";
import { until } from "../support/programs.ts";

/** A program in a tmux server of its own: `await using terminal = await Terminal.open(repo, ["hx", "a.py"])`. */
export class Terminal {
  static async open(repo, command, { columns = 140, rows = 40 } = {}) {
    const terminal = new Terminal(repo);
    await terminal.tmux(
      ...["set", "-s", "escape-time", "0", ";", "set", "-g", "status", "off", ";", "set", "-g", "remain-on-exit", "on"],
      ...[";", "new", "-d", "-x", `${columns}`, "-y", `${rows}`, "env", "-u", "NO_COLOR", ...command],
    );
    return terminal;
  }

  constructor(repo) {
    this.repo = repo;
    this.socket = join(repo.base, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  }

  tmux(...args) {
    const options = { cwd: this.repo.root, env: { ...this.repo.env, COLORTERM: "truecolor" } };
    return succeed("tmux", ["-u", "-f", "/dev/null", "-S", this.socket, ...args], options);
  }

  /** Keys by tmux's names: `Enter`, `C-w`. */
  press(...keys) {
    return this.tmux("send-keys", ...keys);
  }

  /** As bytes, since tmux takes a `;` at the end of an argument for its own. */
  type(text) {
    return this.press("-H", ...[...new TextEncoder().encode(text)].map((byte) => byte.toString(16)));
  }

  command(line) {
    return this.type(`:${line}\r`);
  }

  screen() {
    return this.tmux("capture-pane", "-p");
  }

  sees(pattern) {
    return this.#until(`${pattern}`, (screen) => pattern.test(screen));
  }

  loses(pattern) {
    return this.#until(`the end of ${pattern}`, (screen) => !pattern.test(screen));
  }

  ended() {
    return until("the program to end", async () => (await this.tmux("display", "-p", "#{pane_dead}")).trim() === "1");
  }

  async #until(what, holds) {
    let screen;
    await until(() => `${what} on this screen:\n${screen}`, async () => holds(screen = await this.screen()));
    return screen;
  }

  async [Symbol.asyncDispose]() {
    await this.tmux("kill-server");
  }
}
