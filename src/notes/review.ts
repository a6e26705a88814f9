/** The notes that wait for a person's verdict. */
import { unlessRefused } from "../errors.ts";
import { resolveSymbol } from "../format/anchor.ts";
import type { CodeSymbol } from "../symbols/types.ts";
import { isDisputed } from "./describe.ts";
import type { Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";
import { isAccepted, isProtected, isRegressed } from "./rank.ts";
import { placesOf } from "./stored.ts";

/** Why a note waits, in a word; null where it does not. It is `new` until a person has had their say on it. */
export function waitOf(note: Note): string | null {
  const { history, freshness } = note;
  if (isRegressed(note)) return "regression";
  if (
    note.status === "refuted" || note.kind === "preference" || isAccepted(note)
  ) return null;
  if (isDisputed(note, history)) return "disputed";
  if (freshness !== "fresh" && freshness !== "unknown") return freshness;
  return isProtected(note) || history.checked?.by === "person" ? null : "new";
}

/** The first of a note's places whose file is there, with its symbol if that is. */
export async function siteOf(
  { sources }: Project,
  note: Note,
): Promise<{ file: string; symbol?: CodeSymbol } | null> {
  for (const { file, symbol } of placesOf(note)) {
    const outline = await Promise.try(() => sources.get(file)?.outline()).catch(
      unlessRefused(null),
    );
    if (outline) {
      return {
        file,
        symbol: symbol === null ? undefined : resolveSymbol(outline.symbols, symbol)[0],
      };
    }
  }
  return null;
}
