/** Fills the manual's lists of commands, settings and MCP tools from their definitions. A test fails when they lag. */
import { z } from "zod";
import { flagsOf, usageOf } from "../src/cli/arguments.ts";
import { GROUPS, loadCommand } from "../src/cli/table.ts";
import { loadTools } from "../src/mcp/server.ts";
import { DEFAULTS } from "../src/store/settings.ts";
import { layerSchema } from "../src/store/settings_schema.ts";

/** By page in `docs/reference/`. Each list stands between that page's two marks. */
const LISTS: Record<string, () => Promise<string> | string> = {
  "commands.md": commands,
  "settings.md": settings,
  "mcp.md": tools,
};
const MARKED = /(?<=<!-- npm run docs -->\n)[^]*?(?=<!-- end -->)/;

/** What each page should hold, by its path. */
export async function referencePages(): Promise<Map<string, string>> {
  const pages = new Map<string, string>();
  for (const [name, list] of Object.entries(LISTS)) {
    const path = `${import.meta.dirname}/../docs/reference/${name}`;
    const text = await list();
    pages.set(path, Deno.readTextFileSync(path).replace(MARKED, () => `\n${text}\n\n`));
  }
  return pages;
}

async function commands(): Promise<string> {
  const sections = Object.entries(GROUPS).map(async ([heading, summaries]) => {
    const items = await Promise.all(Object.entries(summaries).map(([name, summary]) => command(name, summary)));
    return `## ${heading}\n\n${items.join("\n")}`;
  });
  return (await Promise.all(sections)).join("\n\n");
}

async function command(name: string, summary: string): Promise<string> {
  const definition = await loadCommand(name);
  const usage = usageOf(definition).map((form) => form.split(/ {2,}/));
  const named = new Set(usage.flatMap(([words]) => words.match(/--[\w-]+/g) ?? []));
  const flags = flagsOf({ input: definition.input, json: false }).map(({ flag }) => `--${flag}`);
  const others = flags.filter((flag) => flag !== "--help" && !named.has(flag));
  const rest = `${summary}.${others.length > 0 ? ` Options: ${code(others.join(" "))}` : ""}`;
  const form = (words: string) => code(`${name} ${words}`.replace("[options]", "").trim());
  if (usage.every(([, meaning]) => !meaning)) return `- ${usage.map(([words]) => form(words)).join(", ")}: ${rest}`;
  return [`- ${code(name)}: ${rest}`, ...usage.map(([words, meaning]) => `  - ${form(words)}: ${meaning}`)].join("\n");
}

function settings(): string {
  return Object.entries(layerSchema.shape).flatMap(([key, optional]) => {
    const schema = optional.unwrap();
    const given: unknown = Reflect.get(DEFAULTS, key);
    if (schema.description) return [setting(key, schema, given)];
    const isList = schema instanceof z.ZodArray;
    const { shape } = (isList ? schema.element : schema) as z.ZodObject;
    return Object.entries(shape).map(([inner, own]) =>
      setting(`${key}${isList ? "[]" : ""}.${inner}`, own, Reflect.get(Object(given), inner))
    );
  }).join("\n");
}

function setting(key: string, schema: z.ZodType, given: unknown): string {
  const description = schema.description ?? (schema as z.ZodOptional<z.ZodType>).unwrap().description;
  if (!description) throw new Error(`The setting ${key} has no description.`);
  const isShown = given !== undefined && typeof given !== "object";
  return `- ${code(key)}: ${description}${isShown ? ` (${code(JSON.stringify(given))})` : ""}.`;
}

async function tools(): Promise<string> {
  return Object.entries(await loadTools()).map(([name, { description, input }]) => {
    const fields = Object.entries(input.shape).map(([key, field]) =>
      field.safeParse(undefined).success ? `${key}?` : key
    );
    return `- ${code(`${name}(${fields.join(", ")})`)}: ${description}`;
  }).join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

if (import.meta.main) {
  for (const [path, text] of await referencePages()) Deno.writeTextFileSync(path, text);
}
