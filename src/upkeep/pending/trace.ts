/** The part of `update` that decides where notes go, without the part that writes. */
import { statOf } from "../../files.ts";
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { storedAbout } from "../../notes/find.ts";
import { assess } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { Follower } from "../update/follow.ts";
import type { Moves } from "../update/moves.ts";
import { timelineOf, withBuffers } from "../update/scope.ts";
import { findWhereabouts } from "../update/whereabouts.ts";
import type { Doubts } from "./look.ts";

/** A home is shown unasked only from this likeness on, and only so many of them. */
const LIKELY = { likeness: 0.3, homes: 3 };

export interface Traced {
  moves: Moves;
  /** The places that are gone, by their anchors after the moves. */
  lost: Set<string>;
  /** Some of them were there at the last update. */
  isOpen: boolean;
  doubts: Doubts;
  /** The files in which the next update has a note to move or to mark. */
  unsettled: string[];
}

/** Follows the code that has left some files. The buffers of `unsaved` count as if they were saved. */
export async function trace(project: Project, files: string[], unsaved: string[]): Promise<Traced> {
  const stored = new Map(files.flatMap((file) => storedAbout(project, file)).map((note) => [note.id, note]));
  const notes = await assess(project, [...stored.values()]);
  // What is found here is kept, so it must not rest on a failure of git.
  for (const { gitFailure } of notes) if (gitFailure) throw gitFailure;
  const follower = new Follower(project, await withBuffers(project, await timelineOf(project), unsaved));
  const found = await findWhereabouts(project, follower, notes, new Set(files));
  const lost = new Set(found.lost.keys());
  const newlyLost = [...lost.difference(found.marked)];
  const unsettled = [...found.symbols.keys(), ...newlyLost].map((anchor) => parseAnchor(anchor).file);
  const likelyHomes = (place: string) => {
    const homes = found.lost.get(place)!.filter(({ anchor, likeness }) => anchor.symbol && likeness >= LIKELY.likeness);
    return [...new Set(homes.map(({ anchor }) => printAnchor(anchor)))].slice(0, LIKELY.homes).map(parseAnchor);
  };
  return {
    moves: { files: found.files, symbols: found.symbols },
    lost,
    isOpen: newlyLost.length > 0,
    doubts: newlyLost.map((place) => [place, likelyHomes(place)]),
    unsettled: files.filter((file) => found.files.has(file) || unsettled.includes(file)),
  };
}

/** Those of some files that are gone, or differ from what the last update saw; all, if there has been none. */
export async function changedSinceUpdate(project: Project, files: string[]): Promise<string[]> {
  const { base, sinceUpdate } = await timelineOf(project);
  return files.filter((file) => !base || sinceUpdate.has(file) || !statOf(`${project.shadow.root}/${file}`));
}
