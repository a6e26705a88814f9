/** Finds the moves that the next `update` would make, and writes nothing to the shadow. */
import { type Anchor, printAnchor, resolveSymbol } from "../../format/anchor.ts";
import { unlessRefused } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { storedAbout } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { placesOf } from "../../notes/stored.ts";
import { destination, hasMoved, type Moves } from "../update/moves.ts";
import { changedSince, keepLook, keptLook, type Look, mayHaveArrived, movesIn, NO_LOOK, stampsNow } from "./look.ts";

/** Past this many changed files, as in a new clone, git says sooner than the parser which of them matter. */
const FEW = 20;

const tracing = () => lazy<typeof import("./trace.ts")>("./trace.ts", import.meta);

/** Where `update` would put a note whose own code is gone; null where it would leave it. */
export async function pendingHomeOf(project: Project, note: Note): Promise<Anchor | null> {
  if (!note.orphaned || !note.anchor) return null;
  // Its file may be open in an editor.
  const { moves, lost } = await (await tracing()).trace(project, [note.anchor.file], [note.anchor.file]);
  const home = destination(moves, note.anchor);
  return hasMoved(moves, note.anchor) && !lost.has(printAnchor(home)) ? home : null;
}

/** The pending moves of saved code, with all that would bring notes to `files`. For a project with no buffers. */
export async function pendingMoves(project: Project, files: string[]): Promise<Moves> {
  const last = keptLook(project.shadow);
  const look = await lookAgain(project, last, { files, unsaved: [] });
  if (look !== last) keepLook(project.shadow, look);
  return movesIn(look);
}

export interface Interest {
  /** The files to which notes may have come. */
  files: string[];
  /** Those whose buffers differ from the disk, or did at the last look. */
  unsaved: string[];
  /** Nothing but those buffers has changed since the last look. */
  isTyping?: boolean;
}

/** Brings a look up to date. It starts no git unless some note's code is missing. */
export async function lookAgain(project: Project, last: Look, { files, unsaved, isTyping }: Interest): Promise<Look> {
  const { shadow, referrers } = project;
  const at = Date.now();
  const stamps = isTyping ? last.stamps : stampsNow(shadow, referrers, last);
  const changed = changedSince(last, stamps);
  if (changed.length + unsaved.length === 0 && !mayHaveArrived(shadow, last, files)) return last;

  const suspects = changed.length > FEW ? await (await tracing()).changedSinceUpdate(project, changed) : changed;
  const deserted: string[] = [];
  for (const file of new Set([...last.deserted, ...suspects, ...unsaved])) {
    if (await isDeserted(project, file).catch(unlessRefused(false))) deserted.push(file);
  }
  if (deserted.length === 0) return { ...NO_LOOK, at, stamps };
  const { moves, unsettled, isOpen, doubts } = await (await tracing()).trace(project, deserted, unsaved);
  const look = {
    at,
    stamps,
    deserted: unsettled,
    isOpen,
    doubts,
    files: [...moves.files],
    symbols: [...moves.symbols],
  };
  // The earlier stamps win, so that what changed meanwhile is looked at next time.
  return isTyping ? look : { ...look, stamps: { ...stampsNow(shadow, referrers, look), ...stamps } };
}

async function isDeserted(project: Project, file: string): Promise<boolean> {
  const places = storedAbout(project, file).flatMap(placesOf).filter((place) => place.file === file);
  if (places.length === 0 || project.shadow.checkout.isLeftOut(file)) return false;
  const source = project.sources.get(file);
  const names = places.flatMap(({ symbol }) => symbol ?? []);
  if (!source || names.length === 0) return !source;
  const { symbols, plain } = await source.outline();
  // A heading that gives only the end of a name may have come to mean a neighbour.
  return !plain && names.some((name) => resolveSymbol(symbols, name)[0]?.name !== name);
}
