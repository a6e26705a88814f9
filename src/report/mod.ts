/** The shadow as one HTML page that needs nothing else. Importing this loads Markdown and layout packages. */
import { basename } from "node:path";
import { listDreams } from "../dream/archive/mod.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { DREAM_CATEGORIES } from "../format/vocabulary.ts";
import { currentBranch } from "../git/refs.ts";
import { listNotes } from "../notes/list.ts";
import type { Project } from "../notes/project.ts";
import { coverageOf } from "./coverage.ts";
import type { DreamPapers, PageData } from "./data.ts";
import { papersOf, skippedTargets } from "./dreams.ts";
import { pageHtml } from "./html.ts";
import { pageDreams } from "./lineage.ts";
import { pageNotes } from "./notes.ts";

export { isReport } from "./html.ts";

export interface Report {
  html: string;
  notes: number;
  dreams: number;
  /** How many of the dreams have a `security` note, whose probe is a working exploit. */
  securityDreams: number;
}

type OnProgress = (done: number, total: number) => void;

export async function renderReport(project: Project, onProgress?: OnProgress): Promise<Report> {
  const { shadow } = project;
  const listed = await listDreams(project);
  const papers = new Map<string, DreamPapers>();
  for (const dream of listed) papers.set(dream.id, await papersOf(project, dream));
  const dreams = pageDreams(listed);
  const problems: string[] = [];
  const warn = (message: string) => {
    if (message.startsWith(SHADOW_FOLDER)) problems.push(message);
    project.warn(message);
  };
  const notes = await pageNotes(project, (await listNotes({ ...project, warn }, {}, onProgress)).notes);
  const data: PageData = {
    name: basename(shadow.root),
    branch: shadow.git ? await currentBranch(shadow.root) : null,
    at: Date.now(),
    notes,
    dreams,
    skipped: await skippedTargets(project, listed),
    areas: await coverageOf(project, notes, dreams),
    categories: DREAM_CATEGORIES,
    problems,
  };
  const securityDreams = dreams.filter(({ security }) => security).length;
  return { html: pageHtml(data, papers), notes: notes.length, dreams: dreams.length, securityDreams };
}
