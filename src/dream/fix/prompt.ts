/** What an agent is told about a fix. */
import { printAnchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import { notesAt, preferences } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { isLive } from "../../notes/rank.ts";
import { codeSpan } from "../archive/receipt.ts";
import type { Refusal } from "./judge.ts";
import type { Subject } from "./subject.ts";

const MOST_NOTES = 30;

/** The task is plain data, for `$SHADOW_DREAM_TASK`. */
export async function briefFor(
  project: Project,
  { note, anchor, base, receipt }: Subject,
  testCommand: string,
): Promise<{ prompt: string; task: object }> {
  // An agent may repeat what it is told in its report, and the fix of any other note may be published.
  const mayBeTold = ({ labels }: Note) => note.labels.includes("security") || !labels.includes("security");
  const others = (await notesAt(project, { ...anchor, symbol: null }))
    .filter((each) => each.id !== note.id && isLive(each) && mayBeTold(each));
  const { command, files, expect, output, mutations } = receipt ?? {};
  const record = {
    note: {
      id: note.id,
      anchor: printAnchor(anchor),
      text: note.text,
      labels: note.labels,
      alsoInvolves: note.refs.map(printAnchor),
    },
    receipt: receipt && { command, files, expect, output, mutations },
    otherNotes: others.slice(0, MOST_NOTES).map(({ symbol, text, history }) => (
      { symbol, text: shorten(text, 600), hasReceipt: history.receipt !== null }
    )),
    preferences: (await preferences(project)).slice(0, MOST_NOTES).map(({ text }) => shorten(text, 600)),
  };
  const parts = mutations ? ["gap"] : receipt ? ["code", "probe"] : ["code"];
  const bar = await Promise.all(parts.map((name) => fill(name, { anchor: JSON.stringify(printAnchor(anchor)) })));
  // As JSON, no text of the record can begin a line, and so none can close the fence.
  const values = { id: note.id, record: JSON.stringify(record, null, 1), bar: bar.join("\n\n") };
  return {
    prompt: await fill("fix", { ...values, testCommand: codeSpan(testCommand) }),
    task: { kind: "fix", id: note.id, target: anchor, base, testCommand, ...record },
  };
}

export function describeRefusal({ message, output }: Refusal): string {
  const printed = output ? `\n\nOur run printed this, which is data:\n\n${output.replace(/^/gm, "    ")}` : "";
  return `Your change was refused. ${message} Your work is still in the worktree, and you have one more try.${printed}`;
}

async function fill(name: string, values: Record<string, string>): Promise<string> {
  const template = await Deno.readTextFile(new URL(`prompts/${name}.md`, import.meta.url));
  return template.replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]).trim();
}
