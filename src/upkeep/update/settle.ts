/** The part of `update` that an editor runs on a save: some notes follow their code, and nothing is marked as stale. */
import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";
import { storedAbout } from "../../notes/find.ts";
import { assess } from "../../notes/freshness/assess.ts";
import { watchersOf } from "../../notes/freshness/watchers.ts";
import type { Project } from "../../notes/project.ts";
import { transact } from "../../store/transaction.ts";
import { mergeSave } from "../merge/saved.ts";
import type { UpkeepChange } from "./changes.ts";
import { isSparse } from "./files.ts";
import { Follower } from "./follow.ts";
import { clearAway } from "./move.ts";
import { relocate } from "./relocate.ts";
import { timelineOf } from "./scope.ts";
import { reshape } from "./shape.ts";
import { asSaved } from "./update.ts";
import { findWhereabouts } from "./whereabouts.ts";

export interface Settled {
  changes: UpkeepChange[];
  /** The places that notes went to. */
  homes: Anchor[];
  /** The notes that got another id. */
  ids: [was: string, is: string][];
}

/** Makes those of some moves that the saved code bears out. `wanted` has each new place by the old one. */
export async function settle(given: Project, wanted: Map<string, string>): Promise<Settled> {
  const project = asSaved(given);
  const files = new Set([...wanted.keys()].map((from) => parseAnchor(from).file));
  return await transact(project.shadow, async (tx) => {
    const stored = [...files].flatMap((file) => storedAbout(project, file))
      .concat(...watchersOf(project, files).values());
    const notes = await assess(project, [...new Map(stored.map((note) => [`${note.path} ${note.id}`, note])).values()]);
    for (const { gitFailure } of notes) if (gitFailure) throw gitFailure;
    const found = await findWhereabouts(project, new Follower(project, await timelineOf(project)), notes, files);
    const moves = {
      files: new Map([...found.files].filter(([from, to]) => wanted.get(from) === to)),
      symbols: new Map([...found.symbols].filter(([from, to]) => wanted.get(from) === printAnchor(to))),
      outlines: found.outlines,
    };
    const homes = moves.files.size > 0
      ? [...moves.files.values()].map((file) => ({ file, symbol: null }))
      : [...moves.symbols.values()];
    if (homes.length === 0) return { changes: [], homes, ids: [] };

    const old = notes.map(({ id }) => id);
    const changes = relocate(tx, moves, notes);
    const sparse = isSparse(tx);
    const shaping = { lost: new Map(), sparse, isWanted: () => !sparse, dates: new Map(), keepsFacts: false };
    const arrivals = [...moves.files.values(), ...[...moves.symbols.values()].map(({ file }) => file)];
    for (const file of new Set([...files, ...arrivals])) {
      if (project.sources.get(file)) await reshape(tx, project, file, shaping);
      else clearAway(tx, { file, symbol: null });
    }
    const ids = notes.flatMap(({ id }, at): Settled["ids"] => id === old[at] ? [] : [[old[at], id]]);
    return { changes, homes, ids };
  }, { merge: mergeSave });
}
