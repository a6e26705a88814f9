/** Writes down which notes no longer match their code, so that `cat` tells the truth too. */
import { parseAnchor, printAnchor, printRef } from "../../format/anchor.ts";
import { markRefs } from "../../format/shadow_upkeep.ts";
import type { Transaction } from "../../store/transaction.ts";
import { judge, type Note } from "../../notes/freshness/assess.ts";
import { pin } from "../../notes/write/handover.ts";
import { fingerprintIn } from "../../code/fingerprints.ts";
import type { Project } from "../../notes/project.ts";
import { ALGORITHM } from "../../code/sources.ts";
import { placesOf, type StoredNote } from "../../notes/stored.ts";
import { Versions } from "../../notes/freshness/versions.ts";
import { type Rewrite, rewriteNotes } from "../../notes/write/edits.ts";
import type { UpkeepChange } from "./changes.ts";
import { aboutNote } from "./relocate.ts";
import { current, type Whereabouts } from "./whereabouts.ts";

/** Whether the ledger shows that changes to `files` leave a note as it was, which spares parsing its other files. */
export async function isUntouched(project: Project, note: StoredNote, files: Set<string>): Promise<boolean> {
  const { baseline, staleSince } = project.files.histories(note.path)(note.id);
  if (!baseline || staleSince) return false;
  const anchors = new Set(baseline.fingerprints.map(({ anchor, now }) => now ?? anchor));
  if (!placesOf(note).every((place) => anchors.has(printAnchor(place)))) return false;
  for (const { anchor, now, algo, hash, blob, reads } of baseline.fingerprints) {
    const { file, symbol } = parseAnchor(now ?? anchor);
    if (!files.has(file)) continue;
    const source = await current(project, file);
    const mayRead = symbol !== null && (!reads || Object.keys(reads).length > 0);
    if (mayRead && await source?.blob() !== blob) return false;
    const outline = await source?.outline();
    if (!outline || !hash || algo !== ALGORITHM || fingerprintIn(outline, symbol) !== hash) return false;
    if (symbol !== null && !outline.symbols.some(({ name }) => name === symbol)) return false;
  }
  return true;
}

/** `notes` are as they stand after any moves. */
export async function recordStaleness(
  tx: Transaction,
  project: Project,
  notes: Note[],
  { lost, marked }: Pick<Whereabouts, "lost" | "marked">,
): Promise<UpkeepChange[]> {
  const versions = new Versions(project);
  const changes: UpkeepChange[] = [];
  const statuses: Rewrite[] = [];
  await versions.load(notes);
  for (const note of notes) {
    judge(note, versions);
    // This undoes the whole update, since the note may also have been followed without what git knows of it.
    if (note.gitFailure) throw note.gitFailure;
    if (note.kind === "cross") {
      const text = tx.read(note.path)!;
      const isMarked = (ref: string) => text.slice(text.indexOf("[REMOVED]") >>> 0).includes(`\`${ref}\``);
      const gone = note.refs.filter((ref) =>
        versions.isMissing(ref) && (lost.has(printAnchor(ref)) || isMarked(printRef(ref)))
      );
      tx.write(note.path, markRefs(text, gone.map(printRef)));
    }
    const homes = note.anchor ? lost.get(printAnchor(note.anchor)) : undefined;
    const isStale = note.changed.length > 0 || (note.orphaned && (homes !== undefined || note.kind === "cross"));
    const isNewlyLost = homes !== undefined && !marked.has(printAnchor(note.anchor!));
    const change = isStale
      ? markStale(tx, note, isNewlyLost, statuses)
      : note.freshness === "fresh"
      ? restore(tx, note, statuses)
      : null;
    const candidates = homes && [...new Set(homes.map(({ anchor }) => printAnchor(anchor)))].slice(0, 3);
    if (change) changes.push({ ...change, ...candidates && { candidates } });
  }
  rewriteNotes(tx, statuses);
  return changes;
}

function markStale(tx: Transaction, note: Note, isNewlyLost: boolean, statuses: Rewrite[]): UpkeepChange | null {
  const demoted = note.source === "exploration" && note.status === "verified";
  if (note.status === "refuted" || (note.history.staleSince && !demoted && !isNewlyLost)) return null;
  pin(tx, note);
  if (demoted) statuses.push([note, { status: "uncertain" }]);
  tx.log(note.path, note.id, { type: "stale", demoted: demoted || undefined });
  return { type: note.orphaned ? "orphaned" : "changed", ...aboutNote(note), ...demoted && { status: "uncertain" } };
}

/** The code is again what the note was made on, as after a revert, so the note gets back what it lost. */
export function restore(tx: Transaction, note: Note, statuses?: Rewrite[]): UpkeepChange | null {
  if (!note.history.staleSince) return null;
  const promoted = note.history.demoted && note.status === "uncertain";
  const rewrite: Rewrite = [note, { status: "verified" }];
  if (promoted) statuses?.push(rewrite) ?? rewriteNotes(tx, [rewrite]);
  tx.log(note.path, note.id, { type: "restored" });
  return { type: "restored", ...aboutNote(note), ...promoted && { status: "verified" } };
}
