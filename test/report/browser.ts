import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { findProgram, testWith, until } from "../support/programs.ts";

/**
 * By program. Both are the system's own builds, so Firefox is driven over WebDriver BiDi. Neither may resolve a name,
 * which stops what a browser fetches for itself, such as updates and lists. Chromium's system is light, and Firefox's dark.
 * From 1.65 on, Playwright opens no page without `emulation.setMediaFeaturesOverride`, which Firefox 153 lacks.
 */
const BROWSERS = {
  "chromium": (executablePath) =>
    chromium.launch({ executablePath, args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"] }),
  "firefox-esr": (executablePath) =>
    firefox.launch({
      executablePath,
      channel: "moz-firefox",
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "dom.push.connection.enabled": false,
        "dom.ipc.processPrelaunch.enabled": false,
        "ui.systemUsesDarkTheme": 1,
      },
      env: { ...Deno.env.toObject(), MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    }),
};

const DESKTOP = { width: 1280, height: 900 };

/**
 * `Deno.test` for the page. `use` gets `reportOf(repo)`, which writes a repository's report. Its `visit(name, check)`
 * is a step for each browser, and fails on any error, dialog, breach of the page's policy, or request for something else.
 * A browser takes seconds to start, so one test holds many visits, and they share a tab.
 */
export function testPages(name, use) {
  testWith([...Object.keys(BROWSERS), "node"], name, async (t) => {
    await using stack = new AsyncDisposableStack();
    const tabs = new Map();
    for (const [program, launch] of Object.entries(BROWSERS)) {
      const browser = stack.adopt(await launch(findProgram(program)), (browser) => browser.close());
      tabs.set(program, await browser.newPage());
    }
    await use(async (repo) => {
      const file = `${repo.base}/report.html`;
      const written = await repo.run(["report", "-o", file]);
      assert.equal(written.code, 0, written.stderr);
      const visit = async (name, check, options) => {
        for (const [program, page] of tabs) {
          await t.step(
            `${name} (${program})`,
            () => open(page, pathToFileURL(file).href, () => check(page, program), options),
          );
        }
      };
      return { file, written, visit };
    });
  });
}

async function open(page, address, check, { hash = "", expected = undefined, viewport = DESKTOP } = {}) {
  const faults = [];
  const listeners = Object.entries({
    pageerror: (error) => faults.push(error.message),
    console: (message) => faults.push(message.text()),
    dialog: (dialog) => faults.push(dialog.message()) && dialog.dismiss(),
    request: (request) => request.url().startsWith(address) || faults.push(request.url()),
  });
  await page.goto("about:blank");
  await page.setViewportSize(viewport);
  for (const [event, listener] of listeners) page.on(event, listener);
  try {
    await page.goto(address + hash);
    await check();
  } finally {
    for (const [event, listener] of listeners) page.off(event, listener);
    assert.deepEqual(faults.filter((fault) => !expected?.test(fault)), []);
  }
}

/** Waits until the address ends so, and the panel is open or closed to match. */
export function addressIs(page, hash) {
  const isPanel = /^#(note|dream)\//.test(hash);
  let now;
  return until(() => `the address ${hash}, which is ${now}`, async () => {
    now = await page.evaluate(() => [location.hash, document.getElementById("panel").open]);
    return now[0] === hash && now[1] === isPanel;
  }, 20_000);
}

export const back = (page) => page.evaluate(() => history.back());

export const texts = (page, selector) => page.locator(selector).allTextContents();

/** A note's text as the page shows it, where backticks have become type. */
export const shown = (text) => text.replaceAll("`", "");

/** Waits for the side panel to show a note or a dream. */
export async function panelOf(page, title) {
  await page.locator("#panel[open] h2", { hasText: title }).waitFor();
  return page.locator("#panel");
}
