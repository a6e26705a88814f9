/** Brings `_dreams/_index.md` into line with the archive, as one of `meditate`'s repairs. */
import { UserError } from "../../errors.ts";
import {
  doubledRows,
  DREAM_INDEX_PATH,
  type DreamRow,
  parseDreamIndex,
  putRows,
  tidyRow,
} from "../../format/dream_index.ts";
import type { Tidy } from "../../upkeep/meditate/mod.ts";
import type { Project } from "../../notes/project.ts";
import { editable } from "../../notes/write/edits.ts";
import { archivedIds, dreamBranches } from "../archive/list.ts";
import { artifactPath, parseManifest } from "../archive/manifest.ts";
import { decode } from "../../text.ts";
import { rowOf } from "./arrivals.ts";

export async function repairDreamIndex(tidy: Tidy): Promise<void> {
  const { project, tx } = tidy;
  const ids = archivedIds(project.shadow);
  const text = ids.length > 0 ? orWarn(project, () => editable(tx, DREAM_INDEX_PATH) ?? "") : null;
  if (text === null) return;
  const onBranches = new Set((await dreamBranches(project.shadow)).map(({ id }) => id));
  const rows = parseDreamIndex(text);
  const doubled = doubledRows(text);
  const repaired: DreamRow[] = [];
  for (const id of ids) {
    const old = rows.get(id);
    // A row means "already reconciled", so it is for `reconcile` to give one to a dream that still has its branch.
    const row = (old || !onBranches.has(id)) && orWarn(project, () => rightRow(project, id, old));
    const repair = row && (!old ? "Added the row" : doubled.has(id) ? "Joined the rows" : correction(old, row));
    if (!repair) continue;
    repaired.push(row);
    tidy.did("index", DREAM_INDEX_PATH, `${repair} of dream ${id}.`);
  }
  if (repaired.length > 0) tx.write(DREAM_INDEX_PATH, putRows(text, repaired));
}

function correction(old: DreamRow, row: DreamRow): string | null {
  const wrong = (Object.keys(row) as (keyof DreamRow)[]).filter((field) => row[field] !== old[field]);
  return wrong.length > 0 ? `Corrected the ${wrong.join(", ")}` : null;
}

/** The old row's branch and tip are kept, since only reconcile saw them. */
function rightRow({ shadow }: Project, id: string, old?: DreamRow): DreamRow | null {
  const manifest = shadow.readBytes(artifactPath(id, "manifest.json"));
  const report = decode(shadow.readBytes(artifactPath(id, "report.md")));
  const row = manifest && rowOf(parseManifest(id, manifest), report);
  return row && tidyRow({ ...row, branch: old?.branch || row.branch, tip: old?.tip || "unknown" });
}

function orWarn<T>({ warn }: Project, read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(error.message);
    return null;
  }
}
