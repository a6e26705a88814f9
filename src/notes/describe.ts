import { parseAnchor, printAnchor } from "../format/anchor.ts";
import type { Discovery } from "../plugin/api.ts";
import type { Note } from "./freshness/assess.ts";

const DISPUTED = "(conflict unresolved";

/** Whether something contradicts a live note, in a way that only a person may settle. */
export function isDisputed({ text, status }: Pick<Note, "text" | "status">, history: Note["history"]): boolean {
  return status !== "refuted" && (history.dispute !== null || text.includes(DISPUTED));
}

export function toDiscovery(note: Note): Discovery {
  const { id, kind, text, status, source, labels, dream, freshness, history } = note;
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
    receipt: history.receipt,
    freshness,
    via: history.via,
    fixed: status === "refuted" && history.closed?.type === "resolved",
    conflict: history.dispute ?? (text.includes(DISPUTED) ? "It is marked as in conflict with another note." : null),
  };
}

/** Where a note is, in words. */
export function placeOf(note: Note): string {
  if (note.anchor) return printAnchor({ file: note.anchor.file, symbol: note.symbol });
  return note.kind === "cross" ? note.refs.map(printAnchor).join(", ") : "preference";
}

/** How far to trust a note, such as `verified, exploration, with a receipt; the code has changed since`. */
export function describeTrust(note: Note): string {
  const { status, source, via, receipt, fixed, conflict } = toDiscovery(note);
  const standing = [
    fixed ? "fixed" : status,
    via ? `${source} via agent` : source,
    ...receipt && status !== "uncertain" ? ["with a receipt"] : [],
  ];
  return [standing.join(", "), describeFreshness(note), conflict && "disputed"].filter(Boolean).join("; ");
}

/** What has happened to a note's code; empty where nothing has, or nothing is known. */
export function describeFreshness(note: Note): string {
  const expired = note.freshness === "expired" ? "expired: " : "";
  if (note.orphaned) {
    return `${expired}orphaned, ${note.anchor ? `${note.symbol ?? note.anchor.file} is` : "all its code is"} gone`;
  }
  const names = note.changed.map((fingerprint) => {
    const { file, symbol } = parseAnchor(fingerprint.now ?? fingerprint.anchor);
    const isOwn = file === note.anchor?.file && symbol === note.anchor.symbol;
    return isOwn ? "the code" : symbol ?? file;
  });
  if (names.length === 0) return "";
  const listed = names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(" and ");
  return `${expired}${listed} ${names.length > 1 ? "have" : "has"} changed since`;
}
