import { z } from "zod";
import { printAnchor } from "../../format/anchor.ts";
import { resultSchema } from "../result.ts";
import type { Background, DreamTask } from "../types.ts";

export const FINISH_DREAM = "finish_dream";

/** A much-noted file must not crowd the task out of the agent's context. */
const MOST = { notes: 60, reports: 5, noteCharacters: 600, reportCharacters: 2_000, parentCharacters: 8_000 };

/** All that an agent is told about a dream. `how` is the way its result comes back. */
export async function promptFor(task: DreamTask, how: "tools" | "file" | "cli"): Promise<string> {
  const answering = how === "cli"
    ? await fill("answer-cli", { id: task.id, schema: printSchema(resultSchema) })
    : await howToAnswer(how, { schema: resultSchema, finishTool: FINISH_DREAM, tryProbe: true });
  return `${await describeDream(task)}\n\n${answering}\n`;
}

export async function describeDream(task: DreamTask): Promise<string> {
  const { id, category, parent, base, known } = task;
  const anyKnown = known.notes.length + known.preferences.length + known.reports.length > 0;
  return fill("dream", {
    id,
    category,
    target: JSON.stringify(printAnchor(task.target)),
    reason: JSON.stringify(task.reason),
    approach: await fill(category.replaceAll(" ", "-")),
    lineage: parent ? await fill("child", { parent, base }) : "",
    known: anyKnown ? await fill("known", { records: quote(known, parent) }) : "",
  });
}

export function howToAnswer(
  how: "tools" | "file",
  { schema, finishTool, tryProbe }: { schema: z.ZodType; finishTool: string; tryProbe?: unknown },
): Promise<string> {
  if (how === "file") return fill("answer-file", { schema: printSchema(schema) });
  const probing = tryProbe
    ? "First give each probe to the MCP tool `try_probe`, which runs it exactly as it will be judged."
    : "";
  return fill("answer-tools", { finish: finishTool, probing });
}

/** What an agent must write, as JSON Schema. */
export function inputSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

function printSchema(schema: z.ZodType): string {
  return JSON.stringify(inputSchemaOf(schema));
}

/** As JSON, no record's text can begin a line, and so none can close the fence or pose as a heading. */
function quote({ notes, preferences, reports }: Background, parent: string | null): string {
  const some = (refuted: boolean) =>
    notes.filter((note) => (note.status === "refuted") === refuted).slice(0, MOST.notes)
      .map((note) => ({ ...note, text: clip(note.text, MOST.noteCharacters) }));
  const records = {
    notes: some(false),
    refuted: some(true).map(({ anchor, text }) => ({ anchor, text })),
    preferences: preferences.slice(0, MOST.notes).map((text) => clip(text, MOST.noteCharacters)),
    reports: reports.slice(0, MOST.reports).map((past) => ({
      ...past,
      report: clip(past.report, past.id === parent ? MOST.parentCharacters : MOST.reportCharacters),
    })),
  };
  const lists = Object.entries(records).map(([name, list]) =>
    `"${name}": [${list.map((item) => `\n  ${JSON.stringify(item)}`).join(",")}]`
  );
  return `{${lists.join(",\n")}}`;
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** One pass, so that a value which holds `{{…}}` stays as it is. */
async function fill(name: string, values: Record<string, string> = {}): Promise<string> {
  const template = await Deno.readTextFile(new URL(`prompts/${name}.md`, import.meta.url));
  return template.replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]).replace(/\n{3,}/g, "\n\n").trim();
}
