/** Code actions that open the commits of past fixes. */
import type { PastFix } from "../code/fixes/stored.ts";
import { shorten } from "../format/claim.ts";
import { shortId } from "../notes/regression.ts";
import type { CodeAction as Offer, Finding } from "../plugin/api.ts";
import { fixesOf, latestFixes } from "./fixes.ts";
import { offer } from "./offers.ts";
import type { View } from "./view.ts";

/** `undone` answer the warnings among `guards`; `latest` are the symbol's other fixes. */
export async function fixOffers(
  { project, source }: View,
  guards: Finding[],
  symbol: string | null,
): Promise<{ undone: Offer[]; latest: Offer[] }> {
  const isUndone = (fix: PastFix) =>
    guards.some(({ code, message }) => code === "regression" && message.includes(shortId(fix)));
  const offerOf = (fix: PastFix) =>
    offer("commit", `Open commit ${shortId(fix)}: ${shorten(fix.subject, 50)}`, { id: fix.commit });
  const { latest } = await latestFixes(project, source, symbol);
  return {
    undone: fixesOf(project, source).filter(isUndone).map(offerOf),
    latest: latest.filter((fix) => !isUndone(fix)).map(offerOf),
  };
}
