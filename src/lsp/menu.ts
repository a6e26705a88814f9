/** Our actions share a menu with those of the language's own server, so a few are shown and one entry holds the rest. */
import type { CodeAction } from "../plugin/api.ts";
import type { Document } from "./document.ts";

export interface Offer extends CodeAction {
  /** With none it is always shown. Others fill the room that is left, the lowest first. */
  rank?: number;
}

/** The rank of what is shown only where the whole menu is short. */
export const RARE = Infinity;
const ROOM = 6;

/** In an editor that cannot ask, the documents whose next menu is the rest. */
export const unfolded = new WeakSet<Document>();

/** The offers that go behind one entry. */
export function restOf(offers: Offer[]): Offer[] {
  if (offers.length <= ROOM) return [];
  const ranked = offers.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const shown = ranked.filter(({ rank }, at) => rank === undefined || (at < ROOM && rank !== RARE));
  return offers.filter((offer) => !shown.includes(offer));
}

export function rarely(offer: Offer): Offer {
  return { ...offer, rank: RARE };
}
