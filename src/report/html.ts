/** Puts the page together. Whatever comes from the project goes in as JSON, and the policy lets only our own code run. */
import { createHash } from "node:crypto";
import type { DreamPapers, PageCode, PageData } from "./data.ts";

/** Each comes after those that it imports. They share one scope in the page, so no two may declare the same name. */
const SCRIPTS = [
  "dom",
  "data",
  "address",
  "rows",
  "overview",
  "search",
  "treemap",
  "sunburst",
  "papers",
  "panel",
  "keys",
  "main",
];
const STYLES = ["base", "lists", "charts", "panel"];
const TITLE = "<title>Shadow report</title>";

/** Whether a file that starts so is a page that we wrote, in any release. */
export function isReport(head: string): boolean {
  return head.startsWith("<!doctype html>") && head.includes("trusted-types 'none'") && head.includes(TITLE);
}

export function pageHtml(data: PageData, code: PageCode, papers: Map<string, DreamPapers>): string {
  const script = SCRIPTS.map((name) => source(`${name}.js`).replace(/^import [^;]+;\n/gm, "")).join("\n");
  const style = STYLES.map((name) => source(`${name}.css`)).join("\n");
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  return [
    "<!doctype html>",
    '<html lang="en">',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    TITLE,
    `<style>${style}</style>`,
    source("body.html"),
    embed("data", data),
    embed("code", code),
    ...data.dreams.map(({ id }, index) => embed(`papers-${index}`, papers.get(id))),
    `<script type="module">${script}</script>`,
    "</html>\n",
  ].join("\n");
}

/** A browser hashes a script with its line ends as LF, whatever a checkout made of them. */
function source(name: string): string {
  return Deno.readTextFileSync(new URL(`page/${name}`, import.meta.url)).replaceAll("\r\n", "\n");
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** Without `<`, nothing can end the element. Direction overrides go too, since they make code read as other code. */
function embed(id: string, value: unknown): string {
  const json = JSON.stringify(value).replaceAll("<", "\\u003c").replace(/[\u202A-\u202E\u2066-\u2069]/g, "\uFFFD");
  return `<script type="application/json" id="${id}">${json}</script>`;
}
