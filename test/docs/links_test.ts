import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CHECKOUT } from "../support/repo.ts";

const PAGES = ["README.md", ...readdirSync(`${CHECKOUT}/docs`, { recursive: true }).map((page) => `docs/${page}`)]
  .filter((page) => page.endsWith(".md")).map((page) => resolve(CHECKOUT, page));

const proseOf = (page) => Deno.readTextFileSync(page).replace(/^```.*?^```/gms, "");
const headingsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );

Deno.test("each link of the manual leads somewhere, and the README leads to each page", () => {
  const broken = [];
  const unlisted = new Set(PAGES.slice(1));
  for (const page of PAGES) {
    for (const [link, path, heading] of proseOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? resolve(dirname(page), path) : page;
      if (!existsSync(target) || (heading && !headingsOf(target).includes(heading))) broken.push(`${page}: ${link}`);
      if (page === PAGES[0]) unlisted.delete(target);
    }
  }
  assert.deepEqual([broken, [...unlisted]], [[], []]);
});
