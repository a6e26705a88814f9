import { ledgerPathOf, shadowPathOf } from "../format/paths.ts";
import { hash } from "../hash.ts";
import { isWarning } from "../notes/guard.ts";
import type { Project } from "../notes/project.ts";
import { isFixed } from "../notes/rank.ts";
import type { StoredNote } from "../notes/stored.ts";
import { type Followed, storedAfter } from "../upkeep/pending/notes.ts";
import { type Moves, NO_MOVES, printMoves, sendersTo } from "../upkeep/update/moves.ts";

/** What an edit needs to know of the notes about a file. */
export interface Digest {
  warnings: Followed<StoredNote>[];
  /** Those that were marked as fixed. */
  fixed: Followed<StoredNote>[];
  /** The ids of all its notes that are not refuted. */
  all: string[];
}

const VERSION = 2;

/** Cached, since a much-used file is named in dozens of other shadow files. */
export function digestOf(project: Project, file: string, moves: Moves = NO_MOVES): Digest {
  const { shadow, referrers } = project;
  const paths = [file, ...sendersTo(moves, file)].flatMap((each) => [shadowPathOf(each), ...referrers.into(each)]);
  paths.push(ledgerPathOf(shadowPathOf(file)));
  const stamp = [VERSION, hash(printMoves(moves)), ...paths.map((path) => shadow.stamp(path))].join(" ");
  const kept = shadow.cache.get<Digest>("hook", file, stamp);
  if (kept) return kept;
  const stored = storedAfter(project, moves, file);
  const notes = stored.filter(({ status }) => status !== "refuted");
  const fixed = stored.filter(({ id, path, status }) =>
    status === "refuted" && isFixed({ status, history: project.files.histories(path)(id) })
  );
  return shadow.cache.set("hook", file, stamp, {
    warnings: notes.filter(isWarning),
    fixed,
    all: notes.map(({ id }) => id),
  });
}
