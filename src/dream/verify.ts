/** Replays receipts on today's code, and brings each note up to what was seen. */
import { parseAnchor } from "../format/anchor.ts";
import type { Replayed } from "../format/ledger.ts";
import { refute, resolve } from "../notes/write/correct.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import { allStored, assessMany, findNote } from "../notes/find.ts";
import { takeFingerprints } from "../code/fingerprints.ts";
import type { Project } from "../notes/project.ts";
import { keepReplay } from "../notes/provenance.ts";
import { isAlarming, isClosedByPerson, isFixed, isProtected } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { copiesOf, rewriteNote } from "../notes/write/edits.ts";
import { Ledgers } from "../store/ledger.ts";
import { transact, type Transaction } from "../store/transaction.ts";
import { redactText, redactValue } from "./archive/redact.ts";
import { type Replay, todaysCode } from "./evidence/judge.ts";
import { openSandbox } from "./machine/sandbox.ts";
import { sweepWorktrees } from "./machine/worktree.ts";
import { anchorNow, type Dreams, type Evidence, evidenceFor, openDreams, receiptOf } from "./receipts.ts";
import { Replayer } from "./replayer.ts";

export interface VerifyOptions {
  /** By default, every note that has a receipt. */
  ids?: string[];
  /** A source file to look for the ids in first. */
  near?: string;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface Verified {
  /** As it stands now. */
  note: Note;
  /** What became of the probe. The last two ran nothing. */
  outcome: Replay["outcome"] | "untrusted" | "skipped";
  reason: string;
  /** It was fixed, and its probe holds again. */
  regression?: true;
}

export async function verify(project: Project, options: VerifyOptions = {}): Promise<Verified[]> {
  const { signal, onProgress } = options;
  const { root } = project.shadow;
  const { sandbox: mode, setupCommand, testCommand } = project.settings.dream;
  const dreams = openDreams(project);
  const notes = await chosenNotes(project, options, dreams);
  const cases = await Promise.all(notes.map((note) => caseOf(project, note, dreams)));
  if (cases.every((each) => "outcome" in each)) return cases;

  await sweepWorktrees(root);
  const [sandbox, today] = await Promise.all([openSandbox(mode, project.warn), todaysCode(root)]);
  await using replayer = new Replayer({ root, sandbox, setupCommand, testCommand, today, signal });
  const results: Verified[] = [];
  for (const each of cases) {
    signal?.throwIfAborted();
    onProgress?.(results.length, cases.length);
    if ("outcome" in each) results.push(each);
    else {
      const replay = await replayer.replay(each.receipt, { anchor: anchorNow(each), patches: each.patches });
      signal?.throwIfAborted();
      results.push(await apply(project, each, replay, today));
    }
  }
  return results;
}

async function chosenNotes(project: Project, { ids, near }: VerifyOptions, dreams: Dreams): Promise<Note[]> {
  if (ids) return await Promise.all([...new Set(ids)].map((id) => findNote(project, id, near)));
  const all = allStored(project);
  const refs = await Promise.all(all.map((note) => receiptOf(project, note, dreams)));
  return await assessMany(project, all.filter((_, at) => refs[at]));
}

/** A fixed note is replayed too, to see that it stays fixed; but nobody is asked for trust on its account. */
async function caseOf(project: Project, note: Note, dreams: Dreams): Promise<Evidence | Verified> {
  if (isClosedByPerson(note) && !isFixed(note)) return { note, outcome: "skipped", reason: "A person has refuted it." };
  const evidence = await evidenceFor(project, note, dreams);
  return "outcome" in evidence && isClosedByPerson(note) ? { ...evidence, outcome: "skipped" } : evidence;
}

async function apply(project: Project, evidence: Evidence, replay: Replay, today: string): Promise<Verified> {
  const { note, refutes } = evidence;
  const outcome = replay.outcome === "holds" && note.orphaned ? "uncertain" : replay.outcome;
  const regression = outcome === "holds" && !refutes && isFixed(note);
  const reason = regression
    ? "It was marked as fixed, and its probe holds again."
    : outcome === replay.outcome
    ? await redactText(project, replay.reason)
    : "Its code is gone.";
  const seen = { outcome, reason, commit: await project.past.head() ?? today };
  // What one machine cannot run says nothing to the others.
  const isNews = outcome !== "broken-environment" &&
    (outcome !== (note.history.replayed?.outcome ?? "holds") ||
      (regression ? !note.history.regressed : outcome === "holds" && note.changed.length > 0 && !refutes));
  if (isNews) await transact(project.shadow, (tx) => tx.log(note.path, note.id, { type: "replayed", ...seen }));
  const judged = await conclude(project, evidence, seen, today);
  const now = isNews ? (await assess(project, [judged]))[0] : judged;
  keepReplay(project, now, { ...seen, at: replay.receipt.at, receipt: await redactValue(project, replay.receipt) });
  return { note: now, outcome, reason, ...regression && { regression } };
}

async function conclude(
  project: Project,
  evidence: Evidence,
  { outcome, reason }: Replayed,
  today: string,
): Promise<Note> {
  const { note, ref, receipt, refutes } = evidence;
  const isRefuted = note.status === "refuted";
  if (outcome === "broken-environment" || isClosedByPerson(note)) return note;
  if (outcome === "holds" && !refutes) return await renew(project, evidence, today);
  if (outcome === (refutes ? "holds" : "refuted")) {
    // A gap in the tests or a bug that was shown, and that other code now lacks, was true, and is fixed.
    const wasTrue = !refutes && (receipt.mutations || isAlarming(note));
    return isRefuted ? note : await (wasTrue ? resolve : refute)(project, note, { by: "replay", reason, receipt: ref });
  }
  // A refutation is withdrawn when its probe reaches the code and fails, and not because the probe has lost its way.
  return isRefuted && outcome === "uncertain" ? note : await doubt(project, note);
}

/** Makes a note fresh for the very code that was probed, whatever has been typed since. */
async function renew(project: Project, { note, ref }: Evidence, today: string): Promise<Note> {
  if (note.status === "verified" && note.freshness === "fresh" && note.history.receipt) return note;
  const watched = (note.baseline?.fingerprints ?? []).map(({ anchor, now }) => parseAnchor(now ?? anchor));
  const places = [...placesOf(note), ...watched.filter(({ symbol }) => symbol === null)];
  const head = await project.past.head() ?? undefined;
  // No ref names today's commit, and no other clone has it.
  const fingerprints = (await takeFingerprints(project, places, today)).map((fingerprint) => ({
    ...fingerprint,
    commit: head,
  }));
  return await change(project, note, (tx) => {
    rewriteNote(tx, note, { status: "verified" });
    tx.log(note.path, note.id, { type: "confirmed", by: "replay", fingerprints, receipt: ref });
  });
}

function doubt(project: Project, note: Note): Promise<Note> {
  return change(project, note, (tx, now) => {
    if (!isProtected(now)) rewriteNote(tx, note, { status: "uncertain" });
  });
}

/** Leaves alone a note that a person closed or removed while its probe ran. */
async function change(project: Project, note: Note, edit: (tx: Transaction, now: Note) => void): Promise<Note> {
  const stored = await transact(project.shadow, (tx) => {
    const [found] = copiesOf(tx, note);
    const now = { ...note, ...found, history: new Ledgers(tx).historyOf(note.path, note.id) };
    if (found && !isClosedByPerson(now)) edit(tx, now);
    return copiesOf(tx, note)[0] ?? note;
  });
  return (await assess(project, [stored]))[0];
}
