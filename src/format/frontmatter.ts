/** The head of a dream's `report.md`. Agents write heads that are no valid YAML, so it is read line by line. */
import { linesOf } from "./lines.ts";

export type Frontmatter = Record<string, string | string[]>;

const HEAD = /^\uFEFF?\s*---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;

const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, "$2");

export function parseFrontmatter(report: string): { fields: Frontmatter; body: string } {
  const [whole = "", head = ""] = HEAD.exec(report) ?? [];
  const fields = new Map<string, string | string[]>();
  let list: string[] = [];
  for (const line of linesOf(head)) {
    const [, key, value] = /^(\w+)\s*:\s*(.*?)\s*$/.exec(line) ?? [];
    const item = /^\s*-\s+(.+)/.exec(line)?.[1];
    if (item) list.push(unquoted(item));
    if (!key) continue;
    list = /^\[.*\]$/.test(value) ? value.slice(1, -1).split(",").map(unquoted).filter(Boolean) : [];
    if (!fields.has(key)) fields.set(key, value === "" || value.startsWith("[") ? list : unquoted(value));
  }
  return { fields: Object.fromEntries(fields), body: report.slice(whole.length).trim() };
}

export function printFrontmatter(fields: Frontmatter): string {
  const scalar = (value: string) => /^[a-z][a-z_ ]*$/.test(value) ? value : JSON.stringify(value);
  const lines = Object.entries(fields).flatMap(([key, value]) => {
    if (typeof value === "string") return `${key}: ${scalar(value)}`;
    return value.length === 0 ? `${key}: []` : [`${key}:`, ...value.map((item) => `  - ${JSON.stringify(item)}`)];
  });
  return `---\n${lines.join("\n")}\n---\n`;
}
