/** Code that differs from a note's baseline only by a rename has not changed. */
import { fingerprintIn, sourceOfFingerprint } from "../../code/fingerprints.ts";
import { hashOfValue } from "../../code/names.ts";
import { loadRenames } from "../../code/renames/lazily.ts";
import { ALGORITHM } from "../../code/sources.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { isObjectId } from "../../git/run.ts";
import type { Project } from "../project.ts";
import type { Changed } from "./inputs.ts";

/** `fingerprint` is of a symbol, a file or a value that differs today. */
export async function isOnlyRenamed(project: Project, fingerprint: Changed): Promise<boolean> {
  const { sources, shadow: { cache } } = project;
  const { anchor, now, blob, isValue, commit } = fingerprint;
  const was = parseAnchor(anchor);
  const is = parseAnchor(now ?? anchor);
  const after = blob !== null && sources.get(is.file);
  if (!after || (await after.outline()).plain) return false;
  // What is known of a saved file spares a hook the old text.
  const slot = !project.sources.isBuffer(after) &&
    ["edited", `${anchor} ${now} ${blob}`, `${ALGORITHM} ${await after.blob()}`] as const;
  if (slot && cache.get(...slot)) return false;

  const before = await textOf(project, fingerprint);
  if (!before) return false;
  const { compare, nameAfter } = await loadRenames();
  const change = { before, after, since: isObjectId(commit) ? commit : undefined };
  const isThere = is.symbol === null ||
    (isValue ? await hashOfValue(project, after, is.symbol) : fingerprintIn(await after.outline(), is.symbol)) !== null;
  const name = isThere ? is.symbol : await nameAfter(change, was.symbol!);
  const verdict = isThere || name ? await compare(project, change, { was: was.symbol, is: name, isValue }) : "edited";
  if (slot && verdict === "edited") cache.set(...slot, true);
  return verdict === "renamed";
}

/** A text with the code of a fingerprint. While the saved file has it, a keystroke need not wait for git. */
async function textOf(project: Project, fingerprint: Changed) {
  const { anchor, blob, hash, algo, isValue } = fingerprint;
  const { file, symbol } = parseAnchor(anchor);
  const saved = project.sources.saved(file);
  const isSaved = saved &&
    (isValue
      ? await hashOfValue(project, saved, symbol!) === hash
      : algo === ALGORITHM && fingerprintIn(await saved.outline(), symbol) === hash);
  if (isSaved) return saved;
  return await (isValue ? project.sources.at(file, blob!) : sourceOfFingerprint(project, fingerprint));
}
