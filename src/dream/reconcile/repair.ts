/** Brings `_dreams/_index.md` into line with the archive. */
import { UserError } from "../../errors.ts";
import {
  doubledRows,
  DREAM_INDEX_PATH,
  type DreamRow,
  parseDreamIndex,
  putRows,
  tidyRow,
} from "../../format/dream_index.ts";
import type { Project } from "../../knowledge/project.ts";
import { editable } from "../../knowledge/write.ts";
import type { Shadow } from "../../store/shadow.ts";
import { transact } from "../../store/transaction.ts";
import { archivedIds, dreamBranches } from "../archive/list.ts";
import { artifactPath, parseManifest } from "../archive/manifest.ts";
import { rowOf } from "./arrivals.ts";

export interface RowRepair {
  dream: string;
  /** The cells that were wrong; or `row`, for one that was missing or doubled. */
  fields: string[];
}

export async function repairDreamIndex(project: Project, { dryRun = false } = {}): Promise<RowRepair[]> {
  const { shadow } = project, ids = archivedIds(shadow);
  if (ids.length === 0) return [];
  const onBranches = new Set((await dreamBranches(shadow)).map(({ id }) => id));
  return await transact(shadow, (tx) => {
    const text = editable(tx, DREAM_INDEX_PATH), rows = parseDreamIndex(text), doubled = doubledRows(text);
    const repairs = ids.flatMap((id) => {
      const old = rows.get(id);
      // A row means "already reconciled", so it is for `reconcile` to give one to a dream that still has its branch.
      const row = !old && onBranches.has(id) ? null : rightRow(project, id, old);
      if (!row) return [];
      const wrong = Object.keys(row).filter((key) => Reflect.get(row, key) !== Reflect.get(old ?? row, key));
      const fields = old && !doubled.has(id) ? wrong : ["row"];
      return fields.length > 0 ? [{ row, fields }] : [];
    });
    if (repairs.length > 0) tx.write(DREAM_INDEX_PATH, putRows(text, repairs.map(({ row }) => row)));
    return repairs.map(({ row, fields }) => ({ dream: row.id, fields }));
  }, { dryRun });
}

/** The branch and its tip are what reconcile saw, and no artifact knows better. */
function rightRow({ shadow, warn }: Project, id: string, old?: DreamRow): DreamRow | null {
  try {
    const bytes = shadow.readBytes(artifactPath(id, "manifest.json"));
    const row = bytes && rowOf(parseManifest(id, bytes), reportOf(shadow, id));
    return row && tidyRow({ ...row, branch: old?.branch || row.branch, tip: old?.tip || "unknown" });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(error.message);
    return null;
  }
}

function reportOf(shadow: Shadow, id: string): string {
  return new TextDecoder().decode(shadow.readBytes(artifactPath(id, "report.md")) ?? undefined);
}
