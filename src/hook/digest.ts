import { shadowPathOf } from "../format/paths.ts";
import { hash } from "../hash.ts";
import { isWarning } from "../notes/guard.ts";
import type { Project } from "../notes/project.ts";
import type { StoredNote } from "../notes/stored.ts";
import { type Followed, storedAfter } from "../upkeep/pending/notes.ts";
import { type Moves, NO_MOVES, printMoves, sendersTo } from "../upkeep/update/moves.ts";

/** What an edit needs to know of the notes about a file. */
export interface Digest {
  warnings: Followed<StoredNote>[];
  /** The ids of all its notes that are not refuted. */
  all: string[];
}

const VERSION = 1;

/** Cached, since a much-used file is named in dozens of other shadow files. */
export function digestOf(project: Project, file: string, moves: Moves = NO_MOVES): Digest {
  const { shadow, referrers } = project;
  const paths = [file, ...sendersTo(moves, file)].flatMap((each) => [shadowPathOf(each), ...referrers.into(each)]);
  const stamp = [VERSION, hash(printMoves(moves)), ...paths.map((path) => shadow.stamp(path))].join(" ");
  const kept = shadow.cache.get<Digest>("hook", file, stamp);
  if (kept) return kept;
  const notes = storedAfter(project, moves, file).filter(({ status }) => status !== "refuted");
  return shadow.cache.set("hook", file, stamp, { warnings: notes.filter(isWarning), all: notes.map(({ id }) => id) });
}
