import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { succeed } from "../support/package.ts";
import { findProgram, until } from "../support/programs.ts";
import { CHECKOUT, LAUNCHER } from "../support/repo.ts";

const SETTINGS = {
  "shadow.path": LAUNCHER,
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "files.autoSave": "afterDelay",
  "files.autoSaveDelay": 300,
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.startupEditor": "none",
};

/** code-server on loopback with the packaged extension, seen through Chromium. The folder starts out untrusted. */
export class VsCode extends AsyncDisposableStack {
  static async open(repo, settings = {}) {
    const code = new VsCode();
    try {
      await code.#start(repo, settings);
      return code;
    } catch (error) {
      await code.disposeAsync();
      throw error;
    }
  }

  async #start(repo, settings) {
    const options = { env: { ...Deno.env.toObject(), ...repo.env, EXTENSIONS_GALLERY: "{}" } };
    const folders = ["--user-data-dir", join(repo.base, "code"), "--extensions-dir", join(repo.base, "extensions")];
    repo.write({ "../code/User/settings.json": JSON.stringify({ ...SETTINGS, ...settings }) });
    const vsix = join(CHECKOUT, "editors/vscode/shadow-ls.vsix");
    await succeed("code-server", [...folders, "--install-extension", vsix], options);

    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    const server = spawn("code-server", [...folders, ...flags], { ...options, detached: true });
    this.pid = server.pid;
    const ended = once(server, "close");
    this.defer(async () => {
      Deno.kill(-server.pid, "SIGKILL");
      await ended;
    });
    let log = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (data) => log += data);
    const [address] = await until(() => `code-server:\n${log}`, () => /http:\/\/127\.0\.0\.1:\d+\//.exec(log));

    const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    const browser = await chromium.launch({ executablePath: findProgram("chromium"), args });
    this.defer(() => browser.close());
    this.page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    this.page.setDefaultTimeout(90_000);
    await this.page.goto(`${address}?folder=${encodeURIComponent(repo.root)}`);
    await this.sees(".statusbar-item", "Dream");
  }

  async sees(selector, hasText) {
    const found = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    await found.waitFor().catch(async (cause) => {
      throw new Error(`No ${selector} has ${hasText} in:\n${await this.page.locator("body").innerText()}`, { cause });
    });
    return found;
  }

  loses(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor({ state: "hidden" });
  }

  says(hasText) {
    return this.sees(".notification-list-item-message", hasText);
  }

  /** Ends the language server as a crash would, and waits for the next. */
  async killServer() {
    const find = async () => {
      const lines = (await succeed("ps", ["-ww", "-o", "pid=,args=", "--sid", `${this.pid}`])).split("\n");
      return parseInt(lines.find((line) => /main\.ts serve/.test(line)));
    };
    const pid = await find();
    Deno.kill(pid, "SIGKILL");
    await until("another server", async () => ![NaN, pid].includes(await find()));
  }

  async press(hasText) {
    await (await this.sees(".notification-list-item .monaco-button", hasText)).click();
  }

  /** All of them, with those that have left the screen. */
  async messages() {
    await this.command("Notifications: Show Notifications");
    await this.sees(".notifications-center");
    return await this.page.locator(".notifications-center .notification-list-item-message").allInnerTexts();
  }

  async pick(hasText) {
    await (await this.sees(".quick-input-list .monaco-list-row", hasText)).click();
  }

  async #quickOpen(text, row) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
    await this.pick(row);
  }

  command(title) {
    return this.#quickOpen(`>${title}`, title);
  }

  async goTo(file, line, column) {
    await this.#quickOpen(`${file}:${line}:${column}`, file.split("/").at(-1));
    await this.sees(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** Picks the first code action. VS Code drops its request when the diagnostics change meanwhile, so it is repeated. */
  async act(hasText) {
    const action = this.page.locator(".action-widget .monaco-list-row.focused", { hasText });
    await until(`the action ${hasText}`, async () => {
      await this.page.keyboard.press("Control+.");
      return await action.waitFor({ timeout: 5000 }).then(() => true, () => false);
    });
    await this.page.keyboard.press("Enter");
  }

  async answer(title, text) {
    await this.sees(".quick-input-title", title);
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }
}
