import { conflictsIn, linesOf } from "../../format/lines.ts";
import { LEDGER_FOLDER, sourceOf } from "../../format/paths.ts";
import { newShadowFile } from "../../format/shadow_edit.ts";
import type { MergeSave } from "../../store/transaction.ts";
import { mergeVersions } from "./mod.ts";

/** Merges a save into a transaction, as if the two were branches. Of a shadow that it removes, new notes stay. */
export const mergeSave: MergeSave = (path, { base, ours, theirs }) => {
  if (path.startsWith(`${LEDGER_FOLDER}/`)) {
    return `${[...new Set([...linesOf(theirs), ...linesOf(ours ?? "")])].join("\n")}\n`;
  }
  // A conflict that git has just left is for a person to settle.
  if (conflictsIn(linesOf(theirs)).length > 0) return null;
  const file = sourceOf(path);
  if (ours === null && file === null) return null;
  const merged = mergeVersions(path, { base: base ?? "", ours: ours ?? newShadowFile(file!), theirs });
  return merged?.clashes === 0 ? merged.text : null;
};
