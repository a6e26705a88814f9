import type { Actor, Fingerprint, LedgerEvent, ReceiptRef } from "./ledger.ts";

/** What a note's ledger events add up to. */
export interface History {
  recordedAt: string | null;
  /** The code as it was when the note was last known to hold, and when that was. */
  baseline: { fingerprints: Fingerprint[]; at: string } | null;
  /** An agent wrote or confirmed it, and no person has since. */
  via: "agent" | null;
  receipt: ReceiptRef | null;
  /** Who last found it false or fixed, unless it was confirmed after that. */
  closed: { type: "refuted" | "resolved"; by: Actor; reason: string | null } | null;
  staleSince: string | null;
  /** It is `uncertain` only because its code changed. */
  demoted: boolean;
  dispute: string | null;
  forgotten: boolean;
}

export const NO_HISTORY: History = Object.freeze({
  recordedAt: null,
  baseline: null,
  via: null,
  receipt: null,
  closed: null,
  staleSince: null,
  demoted: false,
  dispute: null,
  forgotten: false,
});

/** Folds events by time, so that the order of lines after a union merge does not matter. */
export function foldEvents(events: LedgerEvent[]): History {
  const order = (a: LedgerEvent, b: LedgerEvent) =>
    Date.parse(a.at) - Date.parse(b.at) || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
  return events.toSorted(order).reduce(apply, NO_HISTORY);
}

function apply(history: History, event: LedgerEvent): History {
  const receipt = ("receipt" in event && event.receipt) || history.receipt;
  switch (event.type) {
    case "recorded": {
      const baseline = event.fingerprints ? { fingerprints: event.fingerprints, at: event.at } : null;
      return { ...NO_HISTORY, recordedAt: history.recordedAt ?? event.at, baseline, via: event.via ?? null, receipt };
    }
    case "confirmed": {
      const baseline = event.fingerprints ? { fingerprints: event.fingerprints, at: event.at } : history.baseline;
      const via = event.by === "replay" ? history.via : event.by === "agent" ? "agent" : null;
      const dispute = event.by === "person" ? null : history.dispute;
      return { ...history, baseline, via, receipt, dispute, closed: null, staleSince: null, demoted: false };
    }
    case "refuted":
    case "resolved": {
      if (history.closed?.by === "person" && event.by !== "person") return history;
      const closed = { type: event.type, by: event.by, reason: event.reason ?? null };
      return { ...history, closed, receipt, dispute: null };
    }
    case "pinned":
      return { ...history, baseline: history.baseline ?? { fingerprints: event.fingerprints, at: event.since } };
    case "moved": {
      if (event.fingerprints) {
        return { ...history, baseline: { fingerprints: event.fingerprints, at: event.at }, forgotten: false };
      }
      const renames = new Map(Object.entries(event.renames ?? {}));
      const follow = (fingerprint: Fingerprint) => ({
        ...fingerprint,
        now: renames.get(fingerprint.now ?? fingerprint.anchor) ?? fingerprint.now,
      });
      const baseline = history.baseline &&
        { ...history.baseline, fingerprints: history.baseline.fingerprints.map(follow) };
      return { ...history, baseline, forgotten: false };
    }
    case "stale":
      return { ...history, staleSince: history.staleSince ?? event.at, demoted: event.demoted ?? history.demoted };
    case "restored":
      return { ...history, staleSince: null, demoted: false };
    case "disputed":
      return { ...history, dispute: event.reason };
    case "forgotten":
      return { ...NO_HISTORY, forgotten: true };
    default:
      return history;
  }
}
