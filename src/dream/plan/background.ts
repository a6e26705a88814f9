import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { placeOf } from "../../notes/describe.ts";
import { notesAt, preferences } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { notesOnCalls } from "../../notes/uses.ts";
import { lineageOf, listDreams, type ListedDream } from "../archive/list.ts";
import { readReport } from "../archive/read.ts";
import type { Background } from "../types.ts";
import { leadsFor } from "./leads.ts";
import type { PlannedTask } from "./types.ts";

const MOST_REPORTS = 5;
const MOST_CALLED = 12;

/** What is known of a task's target now: its notes, its callees' and its files', preferences, reports and leads. */
export async function backgroundOf(project: Project, task: PlannedTask): Promise<Background> {
  const { target } = task;
  const files = new Set([target, ...task.sweep?.map(parseAnchor) ?? []].map(({ file }) => file));
  const [own, inFiles, wishes, dreams, leads] = await Promise.all([
    target.symbol === null ? [] : notesAt(project, target),
    Promise.all([...files].map((file) => notesAt(project, { file, symbol: null }))),
    preferences(project),
    listDreams(project),
    leadsFor(project, task),
  ]);
  const called = (await notesOnCalls(project, target, own)).slice(0, MOST_CALLED);
  const notes = [...new Map([...own, ...called, ...inFiles.flat()].map((note) => [note.id, note])).values()];
  const reports = await Promise.all(
    relatedDreams(task, dreams).slice(0, MOST_REPORTS).map(async (dream) => {
      const { id, title, verdict } = dream;
      return { id, title, verdict, report: await readReport(project, dream) ?? "" };
    }),
  );
  return {
    notes: notes.map((note) => {
      const { text, status, source, labels, freshness } = note;
      return { anchor: placeOf(note), text, status, source, labels, freshness };
    }),
    preferences: wishes.map(({ text }) => text),
    reports,
    leads,
  };
}

/** Its ancestors, the parent first; then the newest on the same symbol, and on the same file. */
function relatedDreams({ parent, target }: PlannedTask, dreams: ListedDream[]): ListedDream[] {
  const inFile = dreams.filter(({ targets }) => targets.some((each) => parseAnchor(each).file === target.file))
    .reverse();
  const onSymbol = inFile.filter(({ targets }) => targets.includes(printAnchor(target)));
  return [...new Set([...lineageOf(parent, dreams).reverse(), ...onSymbol, ...inFile])];
}
