/** A fix as text: its diff, and the code of today without it. */
import { applyPatch, formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import { mergedByLines } from "../../git/merge_file.ts";
import { decode } from "../../text.ts";
import type { Codebase } from "../codebase.ts";
import type { PastFix } from "./stored.ts";

type Versions = Pick<PastFix, "before" | "after">;

async function textsOf({ past }: Codebase, { before, after }: Versions): Promise<string[]> {
  const blobs = await Promise.all([past.read(before), past.read(after)]);
  return blobs.map((bytes) => decode(bytes).replaceAll("\r\n", "\n"));
}

/** The unified diff of a fix to one file, without headers. */
export async function diffOf(codebase: Codebase, fix: Versions): Promise<string> {
  const [before, after] = await textsOf(codebase, fix);
  return formatPatch(structuredPatch("", "", before, after, "", "", { context: 3 }), OMIT_HEADERS);
}

/** A later text of the file without the fix; null where later changes are in the way, or the fix is not in it. */
export async function undoFix(codebase: Codebase, fix: Versions, saved: string): Promise<string | null> {
  const [before, after] = await textsOf(codebase, fix);
  const text = saved.replaceAll("\r\n", "\n");
  let undone: string | false = await mergedByLines(codebase.shadow.root, { base: after, ours: text, theirs: before });
  // Git also refuses changes that only lie next to each other.
  if (/^<{7} ours$/m.test(undone)) {
    undone = applyPatch(text, structuredPatch("", "", after, before, "", "", { context: 2 }), { fuzzFactor: 2 });
  }
  if (undone === false || undone === text) return null;
  return saved.includes("\r\n") ? undone.replaceAll("\n", "\r\n") : undone;
}
