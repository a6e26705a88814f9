/** The shadow as one HTML page that needs nothing else. Importing this loads Markdown and layout packages. */
import { basename, dirname, resolve } from "node:path";
import { listDreams } from "../dream/archive/mod.ts";
import { messageOf, UserError } from "../errors.ts";
import { statOf } from "../files.ts";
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

export interface WrittenReport {
  /** Absolute. */
  file: string;
  notes: number;
  dreams: number;
  /** How many of the dreams have a `security` note, whose probe is a working exploit. */
  securityDreams: number;
}

type OnProgress = (done: number, total: number) => void;

/** Without a `file`, the page goes to the shadow's state folder, where it does not dirty the working tree. */
export async function writeReport(
  project: Project,
  file: string = `${project.shadow.stateFolder}/report.html`,
  onProgress?: OnProgress,
): Promise<WrittenReport> {
  const path = resolve(file);
  if (statOf(path)?.isDirectory) throw new UserError(`${path} is a folder; name a file, such as report.html.`);
  const { data, papers } = await gather(project, onProgress);
  const html = pageHtml(data, papers);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, html);
  } catch (error) {
    throw new UserError(`${path} cannot be written (${messageOf(error)}); name another file.`, { cause: error });
  }
  const securityDreams = data.dreams.filter(({ security }) => security).length;
  return { file: path, notes: data.notes.length, dreams: data.dreams.length, securityDreams };
}

async function gather(project: Project, onProgress?: OnProgress) {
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
  const notes = pageNotes(project, (await listNotes({ ...project, warn }, {}, onProgress)).notes);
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
  return { data, papers };
}
