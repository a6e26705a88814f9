import type { Actor, Fingerprint, LedgerEvent, Quotation, ReceiptRef, Replayed } from "./ledger.ts";

/** What a note's ledger events add up to. */
export interface History {
  recordedAt: string | null;
  /** The id under which the ledger first knew it, which no move changes. */
  firstId: string | null;
  /** The code as it was when the note was last known to hold, and when that was. */
  baseline: { fingerprints: Fingerprint[]; at: string } | null;
  /** An agent wrote or confirmed it, and no person has since. */
  via: "agent" | null;
  receipt: ReceiptRef | null;
  /** Who last found it false or fixed, unless it was confirmed after that. */
  closed: { type: "refuted" | "resolved"; by: Actor; reason: string | null } | null;
  /** The code as it was when the note was marked as fixed, if that differs from the baseline. */
  mended: Fingerprint[] | null;
  /** Who chose to live with it, on the code of the baseline. */
  accepted: { by: Actor; reason: string | null; at: string } | null;
  /** The last time that a person confirmed or resolved it, or a replay found it fixed, and the code that was seen. */
  checked: { type: "confirmed" | "resolved"; by: Actor; at: string; fingerprints: Fingerprint[] } | null;
  /** The event in which it was recorded, or last confirmed by other than a replay. `path` is where it was then, if elsewhere. */
  vouched: { type: "recorded" | "confirmed"; at: string; id: string; path?: string } | null;
  /** The last replay that changed anything. */
  replayed: Replayed & { at: string } | null;
  /** Its probe held after it was marked as fixed, and nobody has answered that. */
  regressed: boolean;
  staleSince: string | null;
  /** It is `uncertain` only because its code changed. */
  demoted: boolean;
  dispute: string | null;
  quotation: Quotation | null;
  forgotten: boolean;
}

/** Not frozen, since a frozen object is several times slower to copy. */
const BLANK: History = {
  recordedAt: null,
  firstId: null,
  baseline: null,
  via: null,
  receipt: null,
  closed: null,
  mended: null,
  accepted: null,
  checked: null,
  vouched: null,
  replayed: null,
  regressed: false,
  staleSince: null,
  demoted: false,
  dispute: null,
  quotation: null,
  forgotten: false,
};

export const NO_HISTORY: History = Object.freeze({ ...BLANK });

/** Folds events by time, so that the order of lines after a union merge does not matter. */
export function foldEvents(events: LedgerEvent[]): History {
  const order = (a: LedgerEvent, b: LedgerEvent) =>
    Date.parse(a.at) - Date.parse(b.at) || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
  const sorted = events.length > 1 ? events.toSorted(order) : events;
  const [first] = sorted;
  const firstId = (first?.type === "moved" && first.from?.id) || first?.id;
  return { ...sorted.reduce(apply, BLANK), firstId: firstId ?? null };
}

/** Whether two sets of fingerprints are of the same code, under whatever names. */
export function areAlike(a: Fingerprint[], b: Fingerprint[]): boolean {
  const spelled = (all: Fingerprint[]) => all.map(({ hash, reads }) => JSON.stringify([hash, reads])).sort().join();
  return spelled(a) === spelled(b);
}

function apply(history: History, event: LedgerEvent): History {
  const { at, id } = event;
  const acceptedFor = (code?: Fingerprint[]) =>
    history.accepted && (!code || areAlike(code, history.baseline?.fingerprints ?? [])) ? history.accepted : null;
  const receipt = ("receipt" in event && event.receipt) || history.receipt;
  switch (event.type) {
    case "recorded": {
      const baseline = event.fingerprints ? { fingerprints: event.fingerprints, at: event.at } : null;
      const recordedAt = history.recordedAt ?? at;
      const vouched = { type: event.type, at, id };
      return {
        ...BLANK,
        recordedAt,
        baseline,
        via: event.via ?? null,
        receipt,
        vouched,
        quotation: history.quotation,
      };
    }
    case "confirmed": {
      const baseline = event.fingerprints ? { fingerprints: event.fingerprints, at: event.at } : history.baseline;
      const via = event.by === "replay" ? history.via : event.by === "agent" ? "agent" : null;
      const dispute = event.by === "person" ? null : history.dispute;
      const isVerdict = event.by === "person" && !event.implied;
      return {
        ...history,
        baseline,
        via,
        receipt,
        dispute,
        closed: null,
        mended: null,
        staleSince: null,
        demoted: false,
        accepted: isVerdict ? null : acceptedFor(event.fingerprints),
        checked: isVerdict
          ? { type: event.type, by: event.by, at, fingerprints: event.fingerprints ?? [] }
          : history.checked,
        vouched: event.by === "replay" ? history.vouched : { type: event.type, at, id },
        regressed: history.regressed && event.by !== "person",
      };
    }
    case "refuted":
    case "resolved": {
      if (history.closed?.by === "person" && event.by !== "person") return history;
      const closed = { type: event.type, by: event.by, reason: event.reason ?? null };
      const { fingerprints = [] } = event;
      const mended = event.mended ? fingerprints : null;
      const isChecked = event.type === "resolved" && event.by !== "agent";
      const checked = isChecked ? { type: "resolved" as const, by: event.by, at, fingerprints } : null;
      return { ...history, closed, mended, checked, receipt, dispute: null, accepted: null, regressed: false };
    }
    case "accepted":
      if (history.accepted?.by === "person" && event.by !== "person") return history;
      return { ...history, accepted: { by: event.by, reason: event.reason ?? null, at } };
    case "probed": {
      const { command, commit, tripwire } = event.probe;
      const receipt = { dream: null, index: 0, command, commit, tripwire, own: event.probe };
      return { ...history, receipt, replayed: null };
    }
    case "replayed": {
      const { outcome, reason, commit } = event;
      const isBack = outcome === "holds" && history.closed?.type === "resolved";
      const regressed = isBack || (history.regressed && outcome !== "refuted");
      return { ...history, replayed: { outcome, reason, commit, at }, regressed };
    }
    case "pinned":
      return { ...history, baseline: history.baseline ?? { fingerprints: event.fingerprints, at: event.since } };
    case "moved": {
      const { from } = event;
      const vouched = from && from.id === history.vouched?.id
        ? { ...history.vouched, path: from.path }
        : history.vouched;
      if (event.fingerprints) {
        const baseline = { fingerprints: event.fingerprints, at };
        return { ...history, baseline, vouched, accepted: acceptedFor(event.fingerprints), forgotten: false };
      }
      const renames = new Map(Object.entries(event.renames ?? {}));
      const follow = (fingerprint: Fingerprint) => ({
        ...fingerprint,
        now: renames.get(fingerprint.now ?? fingerprint.anchor) ?? fingerprint.now,
      });
      const baseline = history.baseline &&
        { ...history.baseline, fingerprints: history.baseline.fingerprints.map(follow) };
      const checked = history.checked && { ...history.checked, fingerprints: history.checked.fingerprints.map(follow) };
      return { ...history, baseline, vouched, checked, mended: history.mended?.map(follow) ?? null, forgotten: false };
    }
    case "stale":
      return { ...history, staleSince: history.staleSince ?? event.at, demoted: event.demoted ?? history.demoted };
    case "restored":
      return { ...history, staleSince: null, demoted: false };
    case "disputed":
      return { ...history, dispute: event.reason };
    case "quoted":
      return { ...history, quotation: event.quotation };
    case "forgotten":
      return { ...NO_HISTORY, forgotten: true };
    default:
      return history;
  }
}
