/** A note's receipt, from a dream's archive or from the ledger, and whether it may run here. */
import { createHash } from "node:crypto";
import { messageOf, unlessRefused, UserError } from "../errors.ts";
import { parseAnchor, printAnchor } from "../format/anchor.ts";
import { claimKey } from "../format/claim.ts";
import type { OwnReceipt, ReceiptRef } from "../format/ledger.ts";
import { ledgerPathOf } from "../format/paths.ts";
import { isObjectId, resolveCommit } from "../git/run.ts";
import { Memo } from "../memo.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { arrivalsOf } from "../notes/provenance.ts";
import type { StoredNote } from "../notes/stored.ts";
import { isDigestTrusted } from "../plugin/trust.ts";
import { inheritedFrom } from "./archive/inherited.ts";
import { summaryOf } from "./archive/list.ts";
import type { Manifest } from "./archive/manifest.ts";
import { refTo } from "./archive/notes.ts";
import { digestOf, wasMadeHere } from "./archive/origin.ts";
import { readManifest, readPatch, readReceipt } from "./archive/read.ts";
import type { Receipt } from "./types.ts";

export interface Evidence {
  note: Note;
  ref: ReceiptRef;
  receipt: Receipt;
  patches: Uint8Array[];
  /** The probe showed the claim to be false. */
  refutes: boolean;
}

export interface NoEvidence {
  note: Note;
  outcome: "untrusted" | "skipped";
  reason: string;
}

interface ArchivedDream {
  manifest: Manifest;
  isTrusted: boolean;
  /** From the user's commit to the experiment; none where one of them is missing. */
  patches(): Promise<Uint8Array[]>;
}

export type Dreams = (id: string) => Promise<ArchivedDream | null>;

const UNTRUSTED = "Its receipt was not made on this machine; `shadow-ls trust` shows what it would run, and asks.";

/** Opens each dream once, for questions about many notes. */
export function openDreams(project: Project): Dreams {
  const opened = new Memo<Promise<ArchivedDream | null>>(Infinity);
  return (id) => opened.get(id, "", () => openDream(project, id));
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

/** Where ShadowFrog reconciled one of our dreams, no ledger points to the receipts, but the manifest has them. */
export async function receiptOf(project: Project, note: StoredNote, dreams: Dreams): Promise<ReceiptRef | null> {
  const logged = project.files.histories(note.path)(note.id).receipt;
  if (logged || !note.dream) return logged;
  const claims = (await dreams(note.dream).catch(unlessRefused(null)))?.manifest.discoveries ?? [];
  const index = claims.findIndex(({ text, receipt }) => receipt && claimKey(text) === claimKey(note.text));
  return index < 0 ? null : refTo(note.dream, index, claims[index].receipt!);
}

/** A hash of an attached probe. It is for one repository only, since `npm test` runs something else in the next. */
export function digestOfProbe({ shadow }: Project, probe: OwnReceipt): string {
  return createHash("sha256").update(JSON.stringify([shadow.git?.commonDir, probe])).digest("hex");
}

/** All that is needed to run a note's probe, or why it must not be run. */
export async function evidenceFor(
  project: Project,
  note: Note,
  dreams = openDreams(project),
): Promise<Evidence | NoEvidence> {
  const ref = await receiptOf(project, note, dreams);
  const skipped = (reason: string): NoEvidence => ({ note, outcome: "skipped", reason });
  const untrusted: NoEvidence = { note, outcome: "untrusted", reason: UNTRUSTED };
  if (!ref) return skipped("It has no receipt.");
  if (ref.dream === null) {
    const receipt = await readReceipt(project, ref);
    if (!receipt) return skipped("Its receipt in the ledger is damaged; attach the probe again.");
    const digest = digestOfProbe(project, ref.own!);
    if (!wasMadeHere(digest) && !isDigestTrusted(project.shadow, digest)) return untrusted;
    const commit = await commitOf(project, note, receipt);
    return { note, ref, receipt: { ...receipt, commit }, patches: [], refutes: false };
  }
  try {
    const dream = await dreams(ref.dream);
    const { receipt, status } = dream?.manifest.discoveries[ref.index] ?? {};
    if (!dream || !receipt) return skipped(`The archive has no receipt for it under dream ${ref.dream}.`);
    // Nothing records which way such a probe was meant, so a pass today could show the claim true or false.
    if (receipt.problem || status === "uncertain") {
      return skipped("Its probe did not show it when it was first judged.");
    }
    if (!dream.isTrusted) return untrusted;
    const patches = receipt.on === "dream" ? await dream.patches() : [];
    return { note, ref, receipt, patches, refutes: status === "refuted" };
  } catch (error) {
    if (error instanceof UserError) return skipped(messageOf(error));
    throw error;
  }
}

/** No other clone has the uncommitted code that a probe was attached on. The commit that brought the probe stands in. */
async function commitOf(project: Project, note: Note, { commit, at }: Receipt): Promise<string> {
  if (isObjectId(commit) && await resolveCommit(project.shadow.root, commit)) return commit;
  const paths = new Set([note.path, note.history.vouched?.path ?? note.path]);
  const arrivals = await arrivalsOf(project, [...paths].map((path) => ({ path: ledgerPathOf(path), key: at })));
  return arrivals.find(Boolean)?.commit ?? commit;
}

/** Where the probe's code is now, since `update` follows renames and moves. */
export function anchorNow({ note, receipt }: Evidence): string {
  if (note.anchor) return printAnchor({ file: note.anchor.file, symbol: note.symbol });
  const then = printAnchor(parseAnchor(receipt.anchor));
  const refs = note.refs.map(printAnchor);
  return refs.includes(then) ? then : refs[0];
}
