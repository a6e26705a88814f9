/** The last look for code that has left its notes. It is kept, so that a hook can tell by file dates alone that it holds. */
import { stampOf, statOf } from "../../files.ts";
import type { Anchor } from "../../format/anchor.ts";
import type { Referrers } from "../../store/referrers.ts";
import type { Shadow } from "../../store/shadow.ts";
import type { Moves } from "../update/moves.ts";

/** By each place that has gone since the last update, with no sure home, the likely ones. */
export type Doubts = [from: string, homes: Anchor[]][];

export interface Look {
  /** When it began, as `Date.now()` counts. */
  at: number;
  /** The stamp of each file that notes are about, or would move to. */
  stamps: Record<string, string>;
  /** The files that lack code which a note names. */
  deserted: string[];
  /** Some of that code was not found, so it may yet turn up in any file. */
  isOpen: boolean;
  files: [from: string, to: string][];
  symbols: [from: string, to: Anchor][];
  doubts: Doubts;
}

export const NO_LOOK: Look = { at: 0, stamps: {}, deserted: [], isOpen: false, files: [], symbols: [], doubts: [] };

const SLOT = ["update", "look", "2"] as const;
/** Deno rounds the time of a file's last change down to the second, from a clock that lags `Date.now()` a little. */
const TICK_MS = 1020;

export function keptLook(shadow: Shadow): Look {
  return shadow.cache.get<Look>(...SLOT) ?? NO_LOOK;
}

export function keepLook(shadow: Shadow, look: Look): void {
  shadow.cache.set(...SLOT, look);
}

export function movesIn({ files, symbols }: Look): Moves {
  return { files: new Map(files), symbols: new Map(symbols) };
}

/** The stamps that a look would have if it were made now, and found the same moves. */
export function stampsNow(shadow: Shadow, referrers: Referrers, { files, symbols }: Look): Record<string, string> {
  const noted = referrers.noted();
  const homes = [...files.map(([, to]) => to), ...symbols.map(([, to]) => to.file)];
  return Object.fromEntries(
    [...new Set([...noted.keys(), ...homes])].map((
      file,
    ) => [file, `${stampOf(infoOf(shadow, file))} ${noted.get(file)}`]),
  );
}

/** The files in which the code or the notes have changed since a look. */
export function changedSince(look: Look, stamps: Record<string, string>): string[] {
  const changed = Object.keys(stamps).filter((file) => stamps[file] !== look.stamps[file]);
  return [...changed, ...look.deserted.filter((file) => !Object.hasOwn(stamps, file))];
}

/** Whether code that a look did not find may have come to one of some files since. */
export function mayHaveArrived(shadow: Shadow, { at, isOpen }: Look, files: string[]): boolean {
  return isOpen && files.some((file) => (infoOf(shadow, file)?.ctime?.getTime() ?? 0) > at - TICK_MS);
}

/** The pending moves, if the last look still tells all that concerns some files. It reads no code and starts no git. */
export function knownMoves(shadow: Shadow, referrers: Referrers, files: string[]): Moves | null {
  const look = keptLook(shadow);
  const isCurrent = changedSince(look, stampsNow(shadow, referrers, look)).length === 0;
  return isCurrent && !mayHaveArrived(shadow, look, files) ? movesIn(look) : null;
}

function infoOf({ root }: Shadow, file: string): Deno.FileInfo | null {
  try {
    return statOf(`${root}/${file}`);
  } catch {
    // A folder that may not be read must not hide the notes on all the others.
    return null;
  }
}
