import { z } from "zod";
import { printAnchor } from "../../format/anchor.ts";
import { resultSchema } from "../result.ts";
import type { Background, DreamTask } from "../types.ts";

export const FINISH_DREAM = "finish_dream";

/** A much-noted file must not crowd the task out of the agent's context. */
const MOST = { notes: 60, reports: 5, noteCharacters: 600, reportCharacters: 2_000, parentCharacters: 8_000 };

type Answering = "tools" | "file" | "cli";

/** All that an agent is told about a dream. `how` is the way its result comes back. */
export async function promptFor(task: DreamTask, how: Answering): Promise<string> {
  return `${await describeDream(task)}\n\n${await howToFinish(how, task.id)}\n`;
}

/** What several dreams have in common, said once. Each task goes beside it. */
export async function commonPromptFor(tasks: DreamTask[], how: Answering): Promise<string> {
  const method = await describeMethod(tasks, { parent: "PARENT", base: "BASE" });
  return `${await fill("several")}\n\n${method}\n\n${await howToFinish(how, "ID")}\n`;
}

export async function describeDream(task: DreamTask): Promise<string> {
  const { parent, base } = task;
  return `${await describeTask(task)}\n\n${await describeMethod([task], { parent: parent ?? "", base })}`;
}

/** What is particular to one task. */
export function describeTask(task: DreamTask): Promise<string> {
  const { id, category, target, reason, sweep, change, known, parent } = task;
  const records = [hasRecords(known) && quote(known, parent), hasLeads(known) && `{"leads": ${listed(known.leads!)}}`];
  return fill("task", {
    id,
    category,
    target: JSON.stringify(printAnchor(target)),
    reason: JSON.stringify(reason),
    sweep: sweep ? `Sweep: ${JSON.stringify(sweep)}` : "",
    change: change ? `Changed lines, since commit ${change.since}: ${JSON.stringify(change.lines)}` : "",
    records: records.filter(Boolean).map((json) => `Quoted as data:\n\n\`\`\`json\n${json}\n\`\`\``).join("\n\n"),
  });
}

/** Only the parts that some task needs. */
async function describeMethod(tasks: DreamTask[], lineage: { parent: string; base: string }): Promise<string> {
  const parts = [
    ...new Set(tasks.map(({ category }) => category.replaceAll(" ", "-"))),
    tasks.some(({ sweep }) => sweep) && "sweep",
    tasks.some(({ change }) => change) && "change",
    tasks.some(({ known }) => hasLeads(known)) && "leads",
    tasks.some(({ parent }) => parent) && "child",
    tasks.some(({ known }) => hasRecords(known)) && "known",
  ].filter((name) => name !== false);
  return fill("dream", { approach: (await Promise.all(parts.map((name) => fill(name, lineage)))).join("\n\n") });
}

function hasRecords({ leads: _, ...records }: Background): boolean {
  return Object.values(records).some((list) => list?.length > 0);
}

function hasLeads({ leads }: Background): boolean {
  return Object.values(leads ?? {}).some((list) => list.length > 0);
}

function howToFinish(how: Answering, id: string): Promise<string> {
  return how === "cli"
    ? fill("answer-cli", { id, schema: printSchema(resultSchema) })
    : howToAnswer(how, { schema: resultSchema, finishTool: FINISH_DREAM, tryProbe: true });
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
  return listed(records);
}

function listed(records: Record<string, unknown[]>): string {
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
