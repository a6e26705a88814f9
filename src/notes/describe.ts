import { parseAnchor, printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import type { ReceiptRef } from "../format/ledger.ts";
import type { Discovery } from "../plugin/api.ts";
import type { Note } from "./freshness/assess.ts";
import { isAccepted, isFixed, isRegressed, standingOf } from "./rank.ts";

const DISPUTED = "(conflict unresolved";

/** Whether something contradicts a live note, in a way that only a person may settle. */
export function isDisputed({ text, status }: Pick<Note, "text" | "status">, history: Note["history"]): boolean {
  return status !== "refuted" && (history.dispute !== null || text.includes(DISPUTED));
}

export function toDiscovery(note: Note): Discovery {
  const { id, kind, text, status, source, labels, dream, freshness, history, signature } = note;
  const { own: _, ...receipt } = history.receipt ?? {} as ReceiptRef;
  return {
    id,
    kind,
    anchor: note.anchor && placeOf(note),
    file: note.anchor?.file ?? null,
    symbol: note.symbol,
    text,
    status,
    source,
    labels,
    alsoInvolves: note.refs.map(printAnchor),
    dream: dream ?? history.receipt?.dream ?? null,
    receipt: history.receipt && receipt,
    freshness,
    via: history.via,
    fixed: isFixed(note),
    accepted: isAccepted(note),
    author: signature?.author ?? null,
    date: signature?.date ?? history.vouched?.at ?? null,
    lastReplay: note.lastReplay ?? history.replayed,
    conflict: history.dispute ?? (text.includes(DISPUTED) ? "It is marked as in conflict with another note." : null),
    origin: note.origin ?? null,
    ...history.quotation && { quotation: history.quotation },
  };
}

export function describeQuotation({ history: { quotation } }: Note): string | null {
  return quotation && `from ${quotation.document}: "${quotation.text}"`;
}

/** Enough of a note to tell it from the others in its place, where its words are shown already. */
export function openingOf({ text }: Pick<Note, "text">): string {
  return shorten(oneLine(text), 30);
}

/** Where a note is, in words. */
export function placeOf(note: Note): string {
  if (note.anchor) return printAnchor({ file: note.anchor.file, symbol: note.symbol });
  return note.kind === "cross" ? note.refs.map(printAnchor).join(", ") : "preference";
}

/** How far to trust a note, such as `verified, exploration, with a receipt; the code has changed since`. */
export function describeTrust(note: Note): string {
  const { status, source, history: { via, receipt, dispute } } = note;
  const standing = [
    note.origin && `linked from ${note.origin}`,
    standingOf(note),
    via ? `${source} via agent` : source,
    receipt && status !== "uncertain" && "with a receipt",
  ];
  return [
    standing.filter(Boolean).join(", "),
    isAccepted(note) && "accepted",
    note.history.accepted?.by === "agent" && note.freshness === "fresh" && "an agent would accept it",
    // That a fixed note's code has changed is no news.
    isRegressed(note) ? "regression" : !isFixed(note) && describeFreshness(note),
    (dispute ?? note.text.includes(DISPUTED)) && "disputed",
  ].filter(Boolean).join("; ");
}

/** Why it was refuted, fixed or accepted, if that was said. */
export function reasonOf(note: Note): string | null {
  const { closed, accepted } = note.history;
  return (note.status === "refuted" ? closed?.reason : isAccepted(note) ? accepted!.reason : null) ?? null;
}

/** Such as `confirmed by Ada on 2026-03-01`. It is empty unless `addProvenance` has seen the note. */
export function describeAuthor({ signature, history, dream }: Note): string {
  if (!signature) return "";
  const verb = history.vouched?.type ?? "recorded";
  const helper = verb === "recorded" && dream ? "'s dream" : history.via ? "'s agent" : "";
  return `${verb}${signature.author ? ` by ${signature.author}${helper}` : ""} on ${signature.date.slice(0, 10)}`;
}

/** What the latest `verify` saw; empty where there has been none. */
export function describeReplay(note: Note): string {
  const replay = note.lastReplay ?? note.history.replayed;
  if (!replay) return "";
  return `last replayed on ${replay.at.slice(0, 10)}, at ${replay.commit.slice(0, 7)}: ${replay.reason}`;
}

/** What has happened to a note's code; empty where nothing has, or nothing is known. */
export function describeFreshness(note: Note): string {
  const expired = note.freshness === "expired" ? "expired: " : "";
  if (note.orphaned) {
    return `${expired}orphaned, ${note.anchor ? `${note.symbol ?? note.anchor.file} is` : "all its code is"} gone`;
  }
  const release = note.changed.find(({ versionNow }) => versionNow);
  if (release) return `${expired}the package has changed since, from ${release.version} to ${release.versionNow}`;
  const names = note.changed.map((fingerprint) => {
    const { file, symbol } = parseAnchor(fingerprint.now ?? fingerprint.anchor);
    const isOwn = file === note.anchor?.file && symbol === note.anchor.symbol;
    return isOwn ? "the code" : symbol ?? file;
  });
  if (names.length === 0) return "";
  const listed = names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(" and ");
  return `${expired}${listed} ${names.length > 1 ? "have" : "has"} changed since`;
}
