/** Takes one commit's changes back out of a later commit's files. Paths are relative to `cwd`. */
import { Buffer } from "node:buffer";
import { mergedByLines } from "./merge_file.ts";
import { objectAt, readBlobs } from "./objects.ts";
import { gitFields, runGit } from "./run.ts";
import { diffCommits } from "./tree.ts";

/** Any bytes come back from this encoding as they were. */
const BYTES = "latin1";

/**
 * The files of `today` that `commit` edited, under today's names, as they would be without it. A file is null where it
 * is gone, or later changes are in the way. The whole is null where this clone lacks the commit's parent.
 */
export async function filesWithout(
  cwd: string,
  commit: string,
  today: string,
  wanted: (file: string) => boolean,
): Promise<Map<string, Uint8Array | null> | null> {
  const diff = await diffCommits(cwd, `${commit}^`, commit);
  if (!diff) return null;
  const renamed = await renamesBetween(cwd, commit, today);
  const files = new Map<string, Uint8Array | null>();
  for (const [then, { before, after }] of diff) {
    const file = renamed.get(then) ?? then;
    if (!before || !after || !wanted(file)) continue;
    const names = [after, objectAt(today, file), before];
    const blobs = await readBlobs(cwd, names);
    const [base, ours, theirs] = names.map((name) => blobs.get(name)).map((b) => b && Buffer.from(b).toString(BYTES));
    if (!base || !ours || typeof theirs !== "string" || base.includes("\0")) {
      files.set(file, null);
      continue;
    }
    const merged = await mergedByLines(cwd, { base, ours, theirs });
    const text = /^<{7} ours\r?$/m.test(merged) ? await swapHunks(cwd, ours, before, after) : merged;
    if (text !== ours) files.set(file, text === null ? null : Buffer.from(text, BYTES));
  }
  return files;
}

/** The later name of each file that was renamed between two commits. */
export async function renamesBetween(cwd: string, from: string, to: string): Promise<Map<string, string>> {
  const options = ["-r", "-z", "-M", "--name-status", "--diff-filter=R", "--relative", "--end-of-options"];
  const fields = await gitFields(cwd, ["diff-tree", ...options, from, to, "--"]);
  return new Map(fields.flatMap((_, at) => at % 3 === 0 ? [[fields[at + 1], fields[at + 2]] as const] : []));
}

/** A merge gives up at a change on the very next line. Lines that stand once, as they were added, can still be swapped. */
async function swapHunks(cwd: string, text: string, before: string, after: string): Promise<string | null> {
  const options = ["-U0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv"];
  const { stdout } = await runGit(cwd, ["diff", ...options, before, after]);
  let swapped = `\n${text}`;
  for (const hunk of Buffer.from(stdout).toString(BYTES).split(/\n@@ [^\n]*/).slice(1)) {
    const side = (sign: string) =>
      ["", ...hunk.split("\n").filter((line) => line.startsWith(sign)).map((line) => line.slice(1)), ""].join("\n");
    const parts = swapped.split(side("+"));
    if (side("+").trim() === "" || parts.length !== 2) return null;
    swapped = parts.join(side("-"));
  }
  return swapped.slice(1);
}
