import { printAnchor } from "../../format/anchor.ts";
import type { Content } from "../../format/entry.ts";
import type { Actor, OwnReceipt } from "../../format/ledger.ts";
import { PREFERENCES_PATH, shadowPathOf } from "../../format/paths.ts";
import { SOURCES } from "../../format/vocabulary.ts";
import { Ledgers } from "../../store/ledger.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import { toDiscovery } from "../describe.ts";
import { type Draft, prepare, type Prepared } from "./draft.ts";
import { assess, type Note } from "../freshness/assess.ts";
import { keepTexts } from "../../code/fingerprints.ts";
import type { Project } from "../project.ts";
import { isClosedByPerson, isProtected } from "../rank.ts";
import { idFor, type StoredNote } from "../stored.ts";
import {
  addCrossNote,
  addFileNote,
  addPreferenceNote,
  type Address,
  copiesOf,
  crossHomeOf,
  homeOf,
  removeNote,
  rewriteNote,
} from "./edits.ts";

/**
 * What became of a note. It was `added`; or the same claim was there, and was `merged` with it, `refuted` by it, or `kept`
 * as it was; or that claim is a person's, and is now `disputed`.
 */
export interface Stored extends Address {
  outcome: "added" | "merged" | "refuted" | "kept" | "disputed";
}

/**
 * Adds a note, or strengthens the same claim where it is there already. It `replaces` an earlier wording, if given.
 * `probe` is the receipt of one that has just held.
 */
export async function record(
  project: Project,
  draft: Omit<Draft, "via">,
  { by, replaces, probe }: { by: Actor; replaces?: Address; probe?: OwnReceipt },
): Promise<Note & { outcome: Stored["outcome"] }> {
  const prepared = await prepare(project, { ...draft, via: by === "person" ? undefined : "agent" });
  const { outcome, note: stored } = await transact(project.shadow, (tx) => {
    if (replaces && copiesOf(tx, replaces).length > 0) {
      removeNote(tx, replaces);
      tx.log(replaces.path, replaces.id, { type: "forgotten" });
    }
    // An agent is not the judge of its own claim, but a probe that we ran is.
    const stored = store(tx, probe ? { ...prepared, status: "verified" } : prepared);
    if (probe) tx.log(stored.path, stored.id, { type: "probed", probe });
    return { outcome: stored.outcome, note: copiesOf(tx, stored)[0] };
  });
  await keepTexts(project, prepared.fingerprints);
  const [note] = await assess(project, [stored]);
  await project.plugins.notify("afterRecord", toDiscovery(note));
  return { ...note, outcome };
}

export function store(tx: Transaction, note: Prepared): Stored {
  const { kind, symbols, draft: { cross } } = note;
  const home = note.anchor && homeOf(tx, note.anchor, symbols);
  const path = home
    ? shadowPathOf(home.file)
    : kind === "cross"
    ? crossHomeOf(tx, note, cross?.slug)
    : PREFERENCES_PATH;
  const address = { path, id: idFor(tx, path, home, note.text) };
  const [existing] = copiesOf(tx, address);
  const rewrite = (changes: Partial<Content>) => rewriteNote(tx, address, changes);
  if (existing) return { ...address, outcome: repeat(tx, existing, note, new Ledgers(tx), rewrite) };

  if (home) addFileNote(tx, home, note, symbols);
  else if (kind === "cross") addCrossNote(tx, path, note, cross);
  else addPreferenceNote(tx, note);
  return logAdded(tx, address, note);
}

export function logAdded(tx: Transaction, address: Address, note: Prepared): Stored {
  const { fingerprints, draft: { via, dream } } = note;
  tx.log(address.path, address.id, { type: "recorded", via, fingerprints, receipt: dream?.receipt });
  if (note.status === "refuted") tx.log(address.path, address.id, { type: "refuted", by: actorOf(note) });
  return { ...address, outcome: "added" };
}

function actorOf({ draft: { dream, via }, source }: Prepared): Actor {
  return dream?.receipt ? "replay" : dream || via || source === "exploration" ? "agent" : "person";
}

/** The same claim, made again. A person's word decides; then replayed evidence; an agent's opinion overturns nothing. */
export function repeat(
  tx: Transaction,
  old: StoredNote,
  note: Prepared,
  ledgers: Ledgers,
  rewrite: (changes: Partial<Content>) => void,
): Stored["outcome"] {
  const { path, id } = old;
  const known = { ...old, history: ledgers.historyOf(path, id) };
  const by = actorOf(note);
  const receipt = note.draft.dream?.receipt;
  if (old.kind === "preference") {
    if (by === "person" && known.history.via) tx.log(path, id, { type: "confirmed", by });
    return "kept";
  }
  const contradicts = (note.status === "refuted") !== (old.status === "refuted");
  if (by !== "person" && (isClosedByPerson(known) || isProtected(known))) {
    if (!contradicts || by !== "replay" || old.status === "refuted") return "kept";
    tx.log(path, id, {
      type: "disputed",
      reason: `Dream ${note.dream} ran a probe that shows this to be false.`,
      receipt,
    });
    return "disputed";
  }
  if (contradicts && (by === "agent" || (by === "replay" && note.status === "uncertain"))) return "kept";

  const holds = note.status === "verified";
  const refutes = note.status === "refuted";
  const refs = new Map([...old.refs, ...note.refs].map((ref) => [printAnchor(ref), ref]));
  rewrite({
    status: holds || refutes || by === "person" ? note.status : old.status,
    source: SOURCES[Math.max(SOURCES.indexOf(old.source), SOURCES.indexOf(note.source))],
    labels: [...new Set([...old.labels, ...note.labels])],
    refs: [...refs.values()],
    dream: (receipt && (holds || refutes) ? note.dream : null) ?? old.dream ?? note.dream,
  });
  if (refutes) tx.log(path, id, { type: "refuted", by, receipt });
  else if (holds || by === "person" || note.source !== "exploration") {
    const earlier = known.history.baseline?.fingerprints ?? [];
    const others = earlier.filter(({ anchor, now }) =>
      refs.has(now ?? anchor) && !now && !note.fingerprints.some((fingerprint) => fingerprint.anchor === anchor)
    );
    tx.log(path, id, {
      type: "confirmed",
      by: note.draft.dream ? "replay" : by,
      fingerprints: [...note.fingerprints, ...others],
      receipt,
    });
  }
  return refutes && contradicts ? "refuted" : "merged";
}
