import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findProgram } from "../support/programs.ts";

/**
 * Writes a repository's report and starts Chromium: `await using report = await reportOf(repo)`. `visit` opens it with
 * no network, and fails on any error, dialog, breach of the page's policy, or request for something else.
 */
export async function reportOf(repo) {
  const file = `${repo.base}/report.html`;
  const address = pathToFileURL(file).href;
  const written = await repo.run(["report", "-o", file]);
  assert.equal(written.code, 0, written.stderr);
  const browser = await chromium.launch({ executablePath: findProgram("chromium"), args: ["--disable-gpu"] });
  async function visit(use, { hash = "", expected = undefined, ...options } = {}) {
    const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 }, ...options });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    try {
      await page.goto(address + hash);
      await use(page);
    } finally {
      await page.close();
      assert.deepEqual(faults.filter((fault) => !expected?.test(fault)), []);
    }
  }
  return { written, visit, [Symbol.asyncDispose]: () => browser.close() };
}

export const texts = (page, selector) => page.locator(selector).allTextContents();

/** A note's text as the page shows it, where backticks have become type. */
export const shown = (text) => text.replaceAll("`", "");

/** Waits for the side panel to show a note or a dream. */
export async function panelOf(page, title) {
  await page.locator("#panel[open] h2", { hasText: title }).waitFor();
  return page.locator("#panel");
}
