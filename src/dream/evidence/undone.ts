/** The code as it would be without a past fix. A task's leads ask this too, so they offer no fix that the judge refuses. */
import { isTest } from "../../code/fixes/files.ts";
import { filesWithout } from "../../git/undo.ts";
import { hasGrammar } from "../../symbols/mod.ts";

/** The files of `commit` that differ with `fix` undone, tests apart, or why there are none. */
export async function withFixUndone(
  root: string,
  fix: string,
  commit: string,
): Promise<{ replaced: Map<string, Uint8Array> } | { problem: string }> {
  const short = fix.slice(0, 7);
  const files = await filesWithout(root, fix, commit, (file) => !isTest(file) && !/^\.shadow\//.test(file));
  if (!files) return { problem: `This clone has no commit before ${short}, so it cannot be undone.` };
  // A changelog is always in the way, and never the cause.
  const [stuck] = [...files].find(([file, bytes]) => !bytes && hasGrammar(file)) ?? [];
  const replaced = new Map([...files].flatMap(([file, bytes]) => bytes ? [[file, bytes] as const] : []));
  if (stuck) return { problem: `${short} cannot be undone, since its lines in ${stuck} have changed again.` };
  if (replaced.size === 0) return { problem: `Undoing ${short} changes no code, tests apart; name the fix itself.` };
  return { replaced };
}
