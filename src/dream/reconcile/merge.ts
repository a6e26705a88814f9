/** Puts dreams into the shadow: notes, artifacts and index rows, all in one transaction. */
import { UserError } from "../../errors.ts";
import { claimKey } from "../../format/claim.ts";
import { DREAM_INDEX_PATH, type DreamRow, parseDreamIndex, putRows } from "../../format/dream_index.ts";
import type { Stored } from "../../notes/write/record.ts";
import { storeMany } from "../../notes/write/store_many.ts";
import { notesIn, type StoredNote } from "../../notes/stored.ts";
import { refreshDerived } from "../../upkeep/update/derived.ts";
import { editable } from "../../notes/write/edits.ts";
import type { Transaction } from "../../store/transaction.ts";
import { artifactPath, parseManifest } from "../archive/manifest.ts";
import { draftsOf } from "../archive/notes.ts";
import type { Arrival } from "./arrivals.ts";

export interface Landed {
  arrival: Arrival;
  notes: { outcome: Stored["outcome"]; note: StoredNote }[];
}

/** One dream could not be stored, and has spoilt the transaction. Run it again without that dream. */
export class Stuck extends Error {
  constructor(readonly arrival: Arrival, override readonly cause: UserError) {
    super(cause.message);
  }
}

export async function mergeArrivals(tx: Transaction, arrivals: Arrival[]): Promise<Landed[]> {
  // Read under the lock, since another run may have merged some of them meanwhile.
  const index = editable(tx, DREAM_INDEX_PATH);
  const rows = parseDreamIndex(index);
  const merged = arrivals.flatMap((arrival) => {
    try {
      const stored = rows.has(arrival.row.id) ? mergeAgain(tx, arrival) : mergeFirst(tx, arrival);
      return stored ? [{ arrival, stored }] : [];
    } catch (error) {
      throw error instanceof UserError ? new Stuck(arrival, error) : error;
    }
  });
  if (merged.length === 0) return [];
  const added: DreamRow[] = merged.map(({ arrival }) => arrival.row).filter(({ id }) => !rows.has(id));
  if (added.length > 0) tx.write(DREAM_INDEX_PATH, putRows(index, added));
  await refreshDerived(tx, { type: "dream", dreamCycles: Math.min(1, added.length) });
  const files = new Map([...new Set(merged.flatMap(({ stored }) => stored.map(({ path }) => path)))].map((path) => [
    path,
    Map.groupBy(notesIn(tx, path).notes, ({ id }) => id),
  ]));
  return merged.map(({ arrival, stored }) => ({
    arrival,
    notes: stored.map(({ outcome, path, id }) => ({ outcome, note: files.get(path)!.get(id)![0] })),
  }));
}

function mergeFirst(tx: Transaction, { artifacts, notes }: Arrival): Stored[] {
  for (const [path, bytes] of artifacts) tx.write(path, bytes);
  return storeMany(tx, notes);
}

/**
 * A dream that has its row, and whose branch has moved on or whose artifacts are missing. Notes that it brought before
 * are left alone, since a person may have forgotten or moved them. Null where there is nothing to do.
 */
function mergeAgain(tx: Transaction, arrival: Arrival): Stored[] | null {
  const { manifest, artifacts, row: { id } } = arrival;
  const archived = tx.shadow.readBytes(artifactPath(id, "manifest.json"));
  const old = new Set(draftsOf(archived ? parseManifest(id, archived) : manifest).map(({ text }) => claimKey(text)));
  const isNew = (text: string) => !old.has(claimKey(text));
  if (draftsOf(manifest).some(({ text }) => isNew(text))) {
    return mergeFirst(tx, { ...arrival, notes: arrival.notes.filter(({ draft }) => draft.dream && isNew(draft.text)) });
  }
  const missing = [...artifacts].filter(([path]) => !tx.shadow.info(path));
  for (const [path, bytes] of missing) tx.write(path, bytes);
  return missing.length > 0 ? [] : null;
}
