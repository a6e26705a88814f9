/** Replays receipts on today's code, from the archive alone, and brings each note up to what was seen. */
import { messageOf, unlessRefused, UserError } from "../errors.ts";
import { parseAnchor, printAnchor } from "../format/anchor.ts";
import { claimKey } from "../format/claim.ts";
import type { ReceiptRef } from "../format/ledger.ts";
import { refute, resolve } from "../notes/write/correct.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import { allStored, assessMany, findNote } from "../notes/find.ts";
import { takeFingerprints } from "../code/fingerprints.ts";
import type { Project } from "../notes/project.ts";
import { isClosedByPerson, isProtected } from "../notes/rank.ts";
import { placesOf, type StoredNote } from "../notes/stored.ts";
import { copiesOf, rewriteNote } from "../notes/write/edits.ts";
import { Memo } from "../memo.ts";
import { isDigestTrusted } from "../plugin/trust.ts";
import { Ledgers } from "../store/ledger.ts";
import { transact, type Transaction } from "../store/transaction.ts";
import { inheritedFrom } from "./archive/inherited.ts";
import { summaryOf } from "./archive/list.ts";
import type { Manifest } from "./archive/manifest.ts";
import { refTo } from "./archive/notes.ts";
import { digestOf, wasMadeHere } from "./archive/origin.ts";
import { readManifest, readPatch } from "./archive/read.ts";
import { redactText } from "./archive/redact.ts";
import { type Replay, todaysCode } from "./evidence/judge.ts";
import { openSandbox } from "./machine/sandbox.ts";
import { sweepWorktrees } from "./machine/worktree.ts";
import { Replayer } from "./replayer.ts";
import type { Receipt } from "./types.ts";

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
}

interface Evidence {
  note: Note;
  ref: ReceiptRef;
  receipt: Receipt;
  patches: Uint8Array[];
  /** The probe showed the claim to be false. */
  refutes: boolean;
}

const UNTRUSTED = "Its receipt was not made on this machine; `shadow-ls trust` shows what it would run, and asks.";

export async function verify(project: Project, options: VerifyOptions = {}): Promise<Verified[]> {
  const { signal, onProgress } = options;
  const { root } = project.shadow;
  const { sandbox: mode, setupCommand, testCommand } = project.settings.dream;
  const opened = new Memo<Promise<ArchivedDream | null>>(Infinity);
  const dreams: Dreams = (id) => opened.get(id, "", () => openDream(project, id));
  const notes = await chosenNotes(project, options, dreams);
  const cases = await Promise.all(notes.map((note) => evidenceFor(project, note, dreams)));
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

/** Where ShadowFrog reconciled one of our dreams, no ledger points to the receipts, but the manifest has them. */
async function receiptOf(project: Project, note: StoredNote, dreams: Dreams): Promise<ReceiptRef | null> {
  const logged = project.files.histories(note.path)(note.id).receipt;
  if (logged || !note.dream) return logged;
  const claims = (await dreams(note.dream).catch(unlessRefused(null)))?.manifest.discoveries ?? [];
  const index = claims.findIndex(({ text, receipt }) => receipt && claimKey(text) === claimKey(note.text));
  return index < 0 ? null : refTo(note.dream, index, claims[index].receipt!);
}

/** Opens each dream once. */
type Dreams = (id: string) => Promise<ArchivedDream | null>;

interface ArchivedDream {
  manifest: Manifest;
  isTrusted: boolean;
  /** From the user's commit to the experiment; none where one of them is missing. */
  patches(): Promise<Uint8Array[]>;
}

async function openDream(project: Project, id: string): Promise<ArchivedDream | null> {
  const [manifest, patch] = await Promise.all([readManifest(project, { id }), readPatch(project, { id })]);
  if (!manifest) return null;
  const digest = digestOf(manifest, patch);
  const { parent } = summaryOf(manifest);
  return {
    manifest,
    isTrusted: wasMadeHere(digest) || isDigestTrusted(project.shadow, digest),
    async patches() {
      const earlier = parent ? await inheritedFrom(project, parent) : undefined;
      return patch && earlier?.digest === manifest.shadow_ls?.inherited ? [...earlier?.patches ?? [], patch] : [];
    },
  };
}

async function evidenceFor(project: Project, note: Note, dreams: Dreams): Promise<Evidence | Verified> {
  const ref = await receiptOf(project, note, dreams);
  const skipped = (reason: string): Verified => ({ note, outcome: "skipped", reason });
  if (!ref) return skipped("It has no receipt.");
  if (isClosedByPerson(note)) return skipped("A person has refuted or resolved it.");
  try {
    const dream = await dreams(ref.dream);
    const { receipt, status } = dream?.manifest.discoveries[ref.index] ?? {};
    if (!dream || !receipt) return skipped(`The archive has no receipt for it under dream ${ref.dream}.`);
    // Nothing records which way such a probe was meant, so a pass today could show the claim true or false.
    if (receipt.problem || status === "uncertain") {
      return skipped("Its probe did not show it when it was first judged.");
    }
    if (!dream.isTrusted) return { note, outcome: "untrusted", reason: UNTRUSTED };
    return {
      note,
      ref,
      receipt,
      patches: receipt.on === "dream" ? await dream.patches() : [],
      refutes: status === "refuted",
    };
  } catch (error) {
    if (error instanceof UserError) return skipped(messageOf(error));
    throw error;
  }
}

/** Where the probe's code is now, since `update` follows renames and moves. */
function anchorNow({ note, receipt }: Evidence): string {
  if (note.anchor) return printAnchor({ file: note.anchor.file, symbol: note.symbol });
  const then = printAnchor(parseAnchor(receipt.anchor));
  const refs = note.refs.map(printAnchor);
  return refs.includes(then) ? then : refs[0];
}

async function apply(project: Project, evidence: Evidence, replay: Replay, today: string): Promise<Verified> {
  const { note, ref, receipt, refutes } = evidence;
  const reason = await redactText(project, replay.reason);
  const outcome = replay.outcome === "holds" && note.orphaned ? "uncertain" : replay.outcome;
  const done = (note: Note): Verified => ({
    note,
    outcome,
    reason: outcome === replay.outcome ? reason : "Its code is gone.",
  });
  const isRefuted = note.status === "refuted";
  const correction = { by: "replay", reason, receipt: ref } as const;
  if (outcome === "broken-environment") return done(note);
  if (outcome === "holds" && !refutes) return done(await renew(project, evidence, today));
  if (outcome === (refutes ? "holds" : "refuted")) {
    // A gap in the tests that the tests now close was true, and is fixed.
    return done(isRefuted ? note : await (receipt.mutations ? resolve : refute)(project, note, correction));
  }
  // A refutation is withdrawn when its probe reaches the code and fails, and not because the probe has lost its way.
  return done(isRefuted && outcome === "uncertain" ? note : await doubt(project, note));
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
