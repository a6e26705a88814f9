import { FRESHNESSES, LABELS, SOURCES, STATUSES } from "../format/vocabulary.ts";
import { isDisputed } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { type Lag, lagOf } from "./lag.ts";
import { allStored, assessMany } from "../notes/find.ts";
import type { Project } from "../notes/project.ts";
import { isAccepted, isFixed, isLive } from "../notes/rank.ts";
import { isSparse, sourceFiles } from "./update/files.ts";

type Counts = Record<string, number>;

export interface Census {
  root: string;
  shadow: "none" | "sparse" | "full";
  total: number;
  kinds: Counts;
  statuses: Counts;
  sources: Counts;
  /** These two leave out refuted notes. */
  labels: Counts;
  freshness: Counts;
  receipts: number;
  disputed: number;
  /** Fixed notes are among the refuted in `statuses`, as in the Markdown. */
  fixed: number;
  accepted: number;
  /** The source files, and how many of them have a live note. */
  coverage: { files: number; covered: number };
  behind: Lag | null;
}

export async function takeCensus(
  project: Project,
  onProgress?: (done: number, total: number) => void,
): Promise<Census> {
  const { shadow } = project;
  const files = await sourceFiles(project);
  const [notes, behind] = await Promise.all([
    assessMany(project, allStored(project), onProgress),
    lagOf(shadow).catch(project.warnOfGit),
  ]);
  const standing = notes.filter(({ status }) => status !== "refuted");
  const noted = new Set(
    notes.filter(isLive).flatMap(({ anchor, refs }) => (anchor ? [anchor] : refs).map(({ file }) => file)),
  );
  return {
    root: shadow.root,
    shadow: !shadow.exists() ? "none" : isSparse(shadow) ? "sparse" : "full",
    total: notes.length,
    kinds: count(notes, ["file", "cross", "preference"], ({ kind }) => [kind]),
    statuses: count(notes, STATUSES, ({ status }) => [status]),
    sources: count(notes, SOURCES, ({ source }) => [source]),
    labels: count(standing, LABELS, ({ labels }) => labels),
    freshness: count(standing, FRESHNESSES, ({ freshness }) => [freshness]),
    receipts: notes.filter(({ history, status }) => history.receipt && status !== "uncertain").length,
    disputed: notes.filter((note) => isDisputed(note, note.history)).length,
    fixed: notes.filter(isFixed).length,
    accepted: notes.filter(isAccepted).length,
    coverage: { files: files.length, covered: files.filter((file) => noted.has(file)).length },
    behind,
  };
}

function count(notes: Note[], words: readonly string[], wordsOf: (note: Note) => string[]): Counts {
  return Object.fromEntries(words.map((word) => [word, notes.filter((note) => wordsOf(note).includes(word)).length]));
}
