/** Code actions that take a verdict back. */
import { oneLine, shorten } from "../format/claim.ts";
import { lazy } from "../lazy.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { placesOf } from "../notes/stored.ts";
import type * as Undoing from "../notes/write/undo.ts";
import { type Offer, RARE, rarely } from "./menu.ts";
import { offer } from "./offers.ts";

const MOST = 3;

const titled = (words: string, text: string): string => `${words}: ${shorten(oneLine(text), 50)}`;

/** For the verdicts that were given in this checkout, the latest first. */
export async function undoOffers(project: Project, fits: (note: Undoing.Given["note"]) => boolean): Promise<Offer[]> {
  if (!project.shadow.exists()) return [];
  const { takeable } = await lazy<typeof Undoing>("../notes/write/undo.ts", import.meta);
  return takeable(project, fits).flat().slice(0, MOST).map(({ verdict, note: { id, text } }, at) => ({
    ...offer("undo", titled(`Undo "${verdict}"`, text), { id }),
    rank: at > 0 ? RARE : verdict === "forget" ? undefined : 2,
  }));
}

/** With no `symbol`, for the whole file. A `closed` note can be reopened whoever closed it. */
export async function secondThoughts(
  project: Project,
  file: string,
  symbol: string | null | undefined,
  closed: Note[],
): Promise<Offer[]> {
  const isHere = (name: string | null) => !symbol || name === symbol || symbol.endsWith(`.${name}`);
  return [
    ...await undoOffers(project, (note) => placesOf(note).some((place) => place.file === file && isHere(place.symbol))),
    ...closed.filter(({ orphaned }) => !orphaned).map(({ id, text }) =>
      rarely(offer("confirm", titled("Reopen", text), { id }))
    ),
  ];
}
