/** The ledger: what the Markdown cannot carry safely, as one JSON event a line. */
export const LEDGER_VERSION = 1;

/** The state of one piece of code when a note was last known to hold. */
export interface Fingerprint {
  /** The code's anchor, as it was then. */
  anchor: string;
  /** Where `update` has followed it to since. Never stored. */
  now?: string;
  /** Its fingerprint; null where it was not there. Left out, it is worked out from the blob. */
  hash?: string | null;
  /** The fingerprints of the values that the symbol reads, by name. Left out, they are worked out from the blob. */
  reads?: Record<string, string>;
  /** The version of the algorithm and grammars behind `hash`. */
  algo?: string;
  /** The git id of the file's content; null where there was no such file. */
  blob: string | null;
  /** A commit to look in for the same code, where the blob itself was never committed. */
  commit?: string;
  /** For a package, which has no blob: its version, where that was known. */
  version?: string;
}

/** Where a receipt is, and the little of it that is shown beside a note. */
export interface ReceiptRef {
  /** Null for a probe that a person attached, whose receipt is `own`. */
  dream: string | null;
  /** Its place in the `discoveries` of the dream's manifest. */
  index: number;
  command: string;
  commit: string;
  tripwire: string;
  /** For a gap in the tests: the code that was changed, which match of it in the symbol, and which of its lines. */
  gap?: { code: string; occurrence?: number; line?: number };
  /** The whole receipt, as its `probed` event has it. */
  own?: OwnReceipt;
}

/** As much of a receipt as is checked when a ledger is read. */
export type OwnReceipt = Pick<ReceiptRef, "command" | "commit" | "tripwire">;

/** What became of a probe when `verify` ran it again, on `commit` and any uncommitted changes. */
export interface Replayed {
  outcome: "holds" | "refuted" | "uncertain" | "broken-environment";
  reason: string;
  commit: string;
}

/** The words that a note was learned from. */
export interface Quotation {
  text: string;
  document: string;
}

/** Who made a change. `replay` is evidence that we ran ourselves. */
export type Actor = "person" | "agent" | "replay";

export type Change =
  | { type: "recorded"; via?: "agent"; fingerprints?: Fingerprint[]; receipt?: ReceiptRef }
  /** It is `implied` by an `accepted` event, which an earlier release passes over. */
  | { type: "confirmed"; by: Actor; fingerprints?: Fingerprint[]; receipt?: ReceiptRef; implied?: true }
  /** For `resolved`, `fingerprints` are of the fixed code, which is `mended` if it differs from the baseline. */
  | {
    type: "refuted" | "resolved";
    by: Actor;
    reason?: string;
    receipt?: ReceiptRef;
    fingerprints?: Fingerprint[];
    mended?: true;
  }
  /** True, and lived with for as long as the baseline stands. */
  | { type: "accepted"; by: Actor; reason?: string }
  /** A probe was attached, and held. */
  | { type: "probed"; probe: OwnReceipt }
  | { type: "replayed" } & Replayed
  /** A baseline that git gave, kept because a move or an update would lose it. `since` is its own date. */
  | { type: "pinned"; fingerprints: Fingerprint[]; since: string }
  /**
   * The note took over from another id, in the shadow file `path`; or code that it names was renamed; or both.
   * Where a person chose its new home, `fingerprints` are its new baseline.
   */
  | {
    type: "moved";
    from?: { id: string; path: string };
    renames?: Record<string, string>;
    fingerprints?: Fingerprint[];
  }
  /** The note was first seen changed or orphaned, and if `demoted` lost `verified` for it; or was seen fresh again. */
  | { type: "stale"; demoted?: boolean }
  | { type: "restored" }
  /** Something contradicts a note that only a person may change. */
  | { type: "disputed"; reason: string; receipt?: ReceiptRef }
  /** A claim keeps this second id, also once the claim that has its first is gone. Only the index's ledger has these. */
  | { type: "distinct" }
  | { type: "quoted"; quotation: Quotation }
  /** `learn` has read the sentences with these digests. Only its own ledger has these. */
  | { type: "read"; sentences: string }
  | { type: "forgotten" };

export type LedgerEvent = Change & { v: number; at: string; id: string };

/** On disk, `fingerprints` is spelled `prints`. A receipt of no dream is left out: an earlier release would drop the event. */
export function printEvent(event: LedgerEvent): string {
  const { v, at, id, type, fingerprints, ...rest } = event as LedgerEvent & { fingerprints?: Fingerprint[] };
  return JSON.stringify(
    { v, at, id, type, prints: fingerprints, ...rest },
    (key, value) => key === "now" || (key === "receipt" && value?.dream === null) ? undefined : value,
  );
}

/** A ledger's lines by note id. They are parsed only when asked for, since most readers want few of them. */
export function indexLedger(text: string): Map<string, string[]> {
  const lines = text.split("\n").filter((line) => line.includes("{"));
  return Map.groupBy(lines, (line) => /"id"\s*:\s*"([^"]*)"/.exec(line)?.[1] ?? "");
}

/** Reads one line. A damaged line, or one from a later format, gives null: it is passed over, and stays in the file. */
export function readEvent(line: string): LedgerEvent | null {
  let event;
  try {
    event = JSON.parse(line.trim());
    event.fingerprints = event.prints;
  } catch {
    return null;
  }
  const isText = (value: unknown) => typeof value === "string";
  const isFingerprint = (fingerprint: Fingerprint) =>
    isText(fingerprint?.anchor) && (fingerprint.blob === null || isText(fingerprint.blob));
  // Checked by hand, since an agent's hook reads ledgers and cannot afford to load zod.
  const valid = event?.v === LEDGER_VERSION && isText(event.id) && isText(event.at) && Date.parse(event.at) >= 0 &&
    (event.fingerprints === undefined
      ? event.type !== "pinned"
      : Array.isArray(event.fingerprints) && event.fingerprints.every(isFingerprint)) &&
    (event.from === undefined || (isText(event.from?.id) && isText(event.from.path))) &&
    (event.receipt === undefined || (isText(event.receipt?.dream) && isText(event.receipt.command))) &&
    (event.type !== "probed" || [event.probe?.command, event.probe?.commit, event.probe?.tripwire].every(isText)) &&
    (event.type !== "replayed" || [event.outcome, event.reason, event.commit].every(isText)) &&
    (event.type !== "quoted" || (isText(event.quotation?.text) && isText(event.quotation.document))) &&
    (event.reason === undefined || isText(event.reason)) && Object.values(event.renames ?? {}).every(isText);
  return valid ? event : null;
}
