import { GitError, unlessRefused } from "../../errors.ts";
import { type Anchor, printAnchor } from "../../format/anchor.ts";
import type { History } from "../../format/history.ts";
import type { Freshness } from "../../format/vocabulary.ts";
import { wasStaleAt } from "./expiry.ts";
import type { Changed } from "./inputs.ts";
import type { Baseline } from "./origins.ts";
import type { Project } from "../project.ts";
import type { StoredNote } from "../stored.ts";
import { Versions } from "./versions.ts";

/** A note, held against the code as it is now. */
export interface Note extends StoredNote {
  history: History;
  baseline: Baseline | null;
  freshness: Freshness;
  /** Its own symbol or file is gone; for a cross-cutting note, all of its refs are. An expired note may be so too. */
  orphaned: boolean;
  /** The places that it involves whose code is gone. */
  goneRefs: Anchor[];
  /** The fingerprints whose code is different now, or gone. */
  changed: Changed[];
  /** The names of the values that its symbols read, where those were looked at. */
  reads?: string[];
  /** Its own symbol's full name, where the heading gives only the end of it. */
  symbol: string | null;
  /** Why git could not tell what the note is to be held against. Such a verdict is shown, but never kept or acted on. */
  gitFailure?: GitError;
  /** The linked shadow that it is from. It is then read-only, and its paths are not ours. */
  origin?: string;
  /** These two take git or a file each, so only `addProvenance` fills them in. */
  signature?: { author: string | null; date: string };
  lastReplay?: History["replayed"];
}

const DAY_MS = 24 * 60 * 60 * 1000;
/** Shadow files assessed at once: enough to share git processes, and few enough to bound memory. */
export const WIDTH = 250;

/** Finds each note's freshness, from the unsaved buffer where there is one. The order is kept. */
export async function assess(project: Project, stored: StoredNote[]): Promise<Note[]> {
  const groups = [...Map.groupBy(stored, (note) => note.path)];
  const assessed = new Map<StoredNote, Note>();
  for (let at = 0; at < groups.length; at += WIDTH) {
    const versions = new Versions(project);
    await Promise.all(
      groups.slice(at, at + WIDTH).map(async ([path, notes]) => {
        const results = await assessFile(project, versions, path, notes);
        for (const [index, note] of notes.entries()) assessed.set(note, results[index]);
      }),
    );
  }
  const notes = stored.map((note) => assessed.get(note)!);
  for (const failure of new Set(notes.map(({ gitFailure }) => gitFailure))) if (failure) project.warnOfGit(failure);
  return notes;
}

async function assessFile(project: Project, versions: Versions, path: string, stored: StoredNote[]): Promise<Note[]> {
  const historyOf = project.files.histories(path);
  const notes = stored.map((note): Note => {
    const history = historyOf(note.id);
    const symbol = note.anchor?.symbol ?? null;
    return {
      ...note,
      history,
      baseline: history.baseline,
      freshness: "fresh",
      orphaned: false,
      goneRefs: [],
      changed: [],
      symbol,
    };
  });
  if (notes[0].kind === "preference") return notes;

  const bare = notes.filter((note) => !note.baseline);
  const origins = bare.length > 0
    ? await project.origins.baselinesOf(path, bare, project.sources).catch(unlessRefused([])).catch(failing(bare))
    : [];
  for (const [index, note] of bare.entries()) note.baseline = origins[index] ?? null;

  await versions.load(notes);
  for (const note of notes) judge(note, versions);

  const days = project.settings.expireAfterDays;
  const mayExpire = notes.filter((note) =>
    (note.freshness === "changed" || note.orphaned) && note.source === "exploration" && note.status !== "refuted"
  );
  if (days !== null && mayExpire.length > 0) {
    const expired = await wasStaleAt(project, mayExpire, Date.now() - days * DAY_MS).catch(failing(mayExpire));
    for (const note of expired) note.freshness = "expired";
  }
  return notes;
}

/** For `catch`: marks the notes that git gave no answer on. */
function failing(notes: Note[]): (error: unknown) => never[] {
  return (error) => {
    if (!(error instanceof GitError)) throw error;
    for (const note of notes) note.gitFailure = error;
    return [];
  };
}

/** Whether `move` has something to mend: its own code is gone, or for a cross-cutting note, that of any ref. */
export function lacksHome({ anchor, orphaned, goneRefs }: Note): boolean {
  return orphaned || (!anchor && goneRefs.length > 0);
}

/** Sets a note's freshness, short of expiry, from its baseline. */
export function judge(note: Note, versions: Versions): void {
  const fingerprints = note.baseline?.fingerprints ?? [];
  const verdicts = fingerprints.map((fingerprint) => versions.compare(fingerprint));
  const differences = versions.differencesOf(note);
  const failure = differences.failure ??
    fingerprints.map((fingerprint) => versions.failureOf(fingerprint)).find(Boolean);
  if (failure) note.gitFailure = failure;
  const homes = note.anchor ? [note.anchor] : note.refs;
  const isGone = (place: Anchor) =>
    versions.isMissing(place) ||
    verdicts[fingerprints.findIndex(({ anchor }) => anchor === printAnchor(place))] === "replaced";
  note.orphaned = homes.length > 0 && homes.every(isGone);
  note.goneRefs = note.refs.filter((ref) => versions.isMissing(ref));
  note.changed = differences.changed;
  note.reads = differences.reads;
  if (note.anchor && !note.orphaned) note.symbol = versions.fullName(note.anchor);
  // Code that git never had, or that is too large to read, gives nothing to compare with.
  const isKnown = !note.gitFailure && !fingerprints.some((fingerprint) => versions.isLeftOut(fingerprint)) &&
    (note.anchor ? verdicts[0] === "same" : verdicts.includes("same"));
  note.freshness = note.orphaned ? "orphaned" : note.changed.length > 0 ? "changed" : isKnown ? "fresh" : "unknown";
}
