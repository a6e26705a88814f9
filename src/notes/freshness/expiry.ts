import { parseAnchor } from "../../format/anchor.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { Memo } from "../../memo.ts";
import type { History } from "../../format/history.ts";
import { hashOfValue, partsIn } from "../../code/names.ts";
import type { Changed } from "./inputs.ts";
import type { Baseline } from "./origins.ts";
import { fingerprintIn } from "../../code/fingerprints.ts";
import type { Project } from "../project.ts";
import { ALGORITHM } from "../../code/sources.ts";
import { parseNotes, type StoredNote } from "../stored.ts";
import { decode } from "../../text.ts";

type StaleNote = StoredNote & {
  history: History;
  baseline: Baseline | null;
  changed: Changed[];
  orphaned: boolean;
};

const HOUR_MS = 60 * 60 * 1000;
/** The ids in a committed shadow file, by its path and blob. */
const committedIds = new Memo<Promise<Set<string>>>(100);

/**
 * Those stale notes of one shadow file that were stale at `cutoff` already. The ledger says so where `update` saw it;
 * otherwise the code in the commit of that time does, so that notes expire in a project that never runs `update`.
 */
export async function wasStaleAt<T extends StaleNote>(project: Project, notes: T[], cutoff: number): Promise<T[]> {
  if (project.settings.expireAfterDays === 0) return notes;
  const isBefore = (time?: string | null) => Boolean(time) && Date.parse(time!) <= cutoff;
  const logged = notes.filter((note) => isBefore(note.history.staleSince));
  const old = notes.filter((note) => !isBefore(note.history.staleSince) && isBefore(note.baseline?.at));
  const head = old.length > 0 && await project.past.head();
  // Whole hours, so that one answer serves many keystrokes.
  const commit = head && await project.past.commitAt(head, cutoff - cutoff % HOUR_MS);
  if (!head || !commit) return logged;

  const ids = await idsAt(project, commit.id, notes[0].path);
  const isTracked = await project.past.idAt(head, `${SHADOW_FOLDER}/${notes[0].path}`) !== null;
  // A note that reached this branch later says nothing about that commit.
  const wasThere = (note: StaleNote) => isTracked ? ids.has(note.id) : commit.time > Date.parse(note.baseline!.at);
  const verdicts = await Promise.all(old.map((note) => wasThere(note) && differedIn(project, note, commit.id)));
  return [...logged, ...old.filter((_, index) => verdicts[index])];
}

async function idsAt({ past }: Project, commit: string, path: string): Promise<Set<string>> {
  const blob = await past.idAt(commit, `${SHADOW_FOLDER}/${path}`);
  return await committedIds.get(path, `${blob}`, async () => {
    const bytes = blob ? await past.read(blob) : null;
    return new Set(parseNotes(path, bytes && decode(bytes)).notes.map(({ id }) => id));
  });
}

async function differedIn(project: Project, note: StaleNote, commit: string): Promise<boolean> {
  const { past, sources } = project;
  const hashAt = async (anchor: string, blob: string | null) => {
    const { file, symbol } = parseAnchor(anchor);
    const outline = blob && await sources.outlineAt(file, blob);
    return outline ? fingerprintIn(outline, symbol) : null;
  };
  for (const fingerprint of note.changed) {
    const anchor = fingerprint.now ?? fingerprint.anchor;
    if (fingerprint.isValue || fingerprint.tests) {
      if (await inputDifferedIn(project, fingerprint, commit)) return true;
      continue;
    }
    const before = fingerprint.algo === ALGORITHM
      ? fingerprint.hash
      : await hashAt(fingerprint.anchor, fingerprint.blob);
    if (await hashAt(anchor, await past.idAt(commit, parseAnchor(anchor).file)) !== before) return true;
  }
  return note.orphaned && note.changed.length === 0;
}

/** Whether a value differed in a commit already, or one of the differences between the tests was there. */
async function inputDifferedIn(
  project: Project,
  { anchor, now, hash, tests }: Changed,
  commit: string,
): Promise<boolean> {
  const { file, symbol } = parseAnchor(now ?? anchor);
  const blob = await project.past.idAt(commit, file);
  const source = blob && await project.sources.at(file, blob);
  if (!source) return false;
  if (!tests) return await hashOfValue(project, source, symbol!) !== hash;
  const had = new Set((await partsIn(project, source)).map(({ fingerprint }) => fingerprint));
  return tests.added.some(({ fingerprint }) => had.has(fingerprint)) ||
    tests.removed.some(({ fingerprint }) => !had.has(fingerprint));
}
