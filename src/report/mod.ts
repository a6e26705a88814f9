/** The shadow as one HTML page that needs nothing else. Importing this loads Markdown and layout packages. */
import { basename } from "node:path";
import { listDreams } from "../dream/archive/mod.ts";
import { printAnchor } from "../format/anchor.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { DREAM_CATEGORIES } from "../format/vocabulary.ts";
import { currentBranch } from "../git/refs.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { listNotes } from "../notes/list.ts";
import type { Project } from "../notes/project.ts";
import { byTrust } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { trace } from "../upkeep/pending/trace.ts";
import { sourceFiles } from "../upkeep/update/files.ts";
import { destination, type Moves, NO_MOVES } from "../upkeep/update/moves.ts";
import { codeOf } from "./code.ts";
import { coverageOf } from "./coverage.ts";
import type { DreamPapers, PageData } from "./data.ts";
import { papersOf, skippedTargets } from "./dreams.ts";
import { exploitsAmong } from "./exploits.ts";
import { pageFixes } from "./fixes.ts";
import { pageHtml } from "./html.ts";
import { laterIds } from "./ids.ts";
import { pageDreams } from "./lineage.ts";
import { pageNotes } from "./notes.ts";

export { isReport } from "./html.ts";

export interface Report {
  html: string;
  notes: number;
  dreams: number;
  /** How many of the dreams have a `security` note, whose probe is a working exploit. */
  securityDreams: number;
  /** All that may be an exploit, in words. */
  exploits: string | null;
}

type OnProgress = (done: number, total: number) => void;

export async function renderReport(project: Project, onProgress?: OnProgress): Promise<Report> {
  const { shadow } = project;
  const listed = await listDreams(project);
  const papers = new Map<string, DreamPapers>();
  for (const dream of listed) papers.set(dream.id, await papersOf(project, dream));
  const problems: string[] = [];
  const warn = (message: string) => {
    if (message.startsWith(SHADOW_FOLDER)) problems.push(message);
    project.warn(message);
  };
  const assessed = (await listNotes({ ...project, warn }, {}, onProgress)).notes.sort(byTrust);
  const moves = await movesOf(project, assessed).catch(project.warnOfGit) ?? NO_MOVES;
  const fixes = await pageFixes(project, assessed).catch(project.warnOfGit) ?? [];
  const { notes, steps } = await pageNotes(project, assessed, moves, fixes);
  const exploits = exploitsAmong(notes, pageDreams(listed), papers, fixes);
  const { dreams } = exploits;
  const sources = await sourceFiles(project);
  const data: PageData = {
    name: basename(shadow.root),
    branch: shadow.git ? await currentBranch(shadow.root) : null,
    at: Date.now(),
    notes,
    steps,
    laterIds: laterIds(shadow),
    fixes,
    exploits: exploits.words,
    dreams,
    skipped: await skippedTargets(project, listed),
    areas: coverageOf(project, sources, notes, dreams),
    categories: DREAM_CATEGORIES,
    problems,
  };
  return {
    html: pageHtml(data, await codeOf(project, assessed, sources, moves), papers),
    notes: notes.length,
    dreams: dreams.length,
    securityDreams: exploits.securityDreams,
    exploits: exploits.words,
  };
}

/** Where `update` would take the notes whose code is gone. */
async function movesOf(project: Project, notes: Note[]): Promise<Moves> {
  const stranded = notes.filter(({ orphaned, anchor, freshness }) => orphaned || (!anchor && freshness === "changed"));
  const files = new Set(stranded.flatMap(placesOf).map(({ file }) => file));
  if (files.size === 0) return NO_MOVES;
  const traced = await trace(project, [...files], [...files]);
  // A symbol can be lost from a file that was renamed.
  const homes = stranded.flatMap(placesOf).map((place) =>
    [printAnchor(place), destination(traced.moves, place)] as const
  );
  return { files: new Map(), symbols: new Map(homes.filter(([, home]) => !traced.lost.has(printAnchor(home)))) };
}
