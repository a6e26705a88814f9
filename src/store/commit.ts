/**
 * Puts a set of changes on disk, all or none. New contents are staged inside the shadow, where a rename is atomic; then
 * a plan is saved, which is the point of no return; then they are renamed into place. Call these under the lock.
 */
import { accessSync, constants } from "node:fs";
import { messageOf, UserError } from "../errors.ts";
import { parentOf, readIfThere, statOf, writeAtomically } from "../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import type { Shadow } from "./shadow.ts";

/** `before` is the stamp that the file had. A step that is not `staged` removes its file. */
type Plan = { path: string; before: string; staged: boolean }[];

const STAGING = "_meta/staging";
const planPath = (shadow: Shadow): string => `${shadow.stateFolder}/plan.json`;

export function isUnfinished(shadow: Shadow): boolean {
  return statOf(planPath(shadow)) !== null || statOf(`${shadow.folder}/${STAGING}`, { follow: false }) !== null;
}

export function commit(shadow: Shadow, changes: Map<string, Uint8Array | null>): void {
  // Files that grow go first: a note that moves is then in two places for a moment, and never in none.
  const growth = new Map(
    [...changes].map(([path, bytes]) => [path, (bytes?.length ?? -1) - (shadow.info(path)?.size ?? 0)]),
  );
  const plan: Plan = [...changes.keys()].sort((a, b) => growth.get(b)! - growth.get(a)!)
    .map((path) => ({ path, before: shadow.stamp(path), staged: changes.get(path) !== null }));
  const staging = `${shadow.folder}/${STAGING}`;
  refuseDetours(shadow, [`${STAGING}/.gitignore`, ...changes.keys()]);
  try {
    Deno.mkdirSync(staging, { recursive: true });
    Deno.writeTextFileSync(`${staging}/.gitignore`, "*\n");
    for (const [index, { path, staged }] of plan.entries()) {
      if (staged) Deno.writeFileSync(`${staging}/${index}`, changes.get(path)!, { mode: modeOf(shadow, path) });
    }
    for (const folder of new Set(plan.map(({ path }) => parentOf(`${shadow.folder}/${path}`)!))) {
      Deno.mkdirSync(folder, { recursive: true });
      // A folder that takes no rename must be found now, while nothing has changed.
      accessSync(folder, constants.W_OK);
    }
    writeAtomically(planPath(shadow), JSON.stringify(plan));
  } catch (error) {
    if (statOf(staging)) Deno.removeSync(staging, { recursive: true });
    throw unwritable(error);
  }
  finish(shadow);
}

/** Carries out the saved plan, if there is one, and clears the staging folder. */
export function finish(shadow: Shadow): void {
  const staging = `${shadow.folder}/${STAGING}`;
  const plan: Plan = JSON.parse(readIfThere(planPath(shadow)) ?? "[]");
  refuseDetours(shadow, [`${STAGING}/.gitignore`, ...plan.map(({ path }) => path)]);
  if (statOf(staging)) {
    for (const [index, { path, before, staged }] of plan.entries()) {
      const target = `${shadow.folder}/${path}`;
      if (!statOf(staged ? `${staging}/${index}` : target)) continue;
      // Someone changed the file after a crash. Their version wins, and what is left of the plan rested on the old one.
      if (shadow.stamp(path) !== before) break;
      if (staged) Deno.renameSync(`${staging}/${index}`, target);
      else removeWithEmptyFolders(target, shadow.folder);
    }
  }
  shadow.cache.set("generation", "", "", crypto.randomUUID());
  if (plan.length > 0) Deno.removeSync(planPath(shadow));
  if (statOf(staging)) Deno.removeSync(staging, { recursive: true });
}

export function unwritable(error: unknown): UserError {
  const cause = messageOf(error).replace(/ \(os error.*/s, "").toLowerCase();
  return new UserError(
    `${SHADOW_FOLDER}/ cannot be written (${cause}), so nothing was changed; mend that and try again.`,
  );
}

function modeOf(shadow: Shadow, path: string): number | undefined {
  const mode = shadow.info(path)?.mode;
  return mode ? mode & 0o777 : undefined;
}

/** Nothing is written outside the shadow, whatever a path or a symlink says. */
function refuseDetours(shadow: Shadow, paths: string[]): void {
  const seen = new Set([shadow.root]);
  for (const path of paths) {
    if (!isSafePath(path)) {
      throw new UserError(`${JSON.stringify(path)} is no path in ${SHADOW_FOLDER}/; use a plain one.`);
    }
    const target = `${shadow.folder}/${path}`;
    for (let part: string | null = target; part !== null && !seen.has(part); part = parentOf(part)) {
      seen.add(part);
      const info = statOf(part, { follow: false }), name = part.slice(shadow.root.length + 1);
      if (info?.isSymlink) {
        throw new UserError(`${name} is a symlink, and notes are never written through one; replace it.`);
      }
      if (info && info.isDirectory === (part === target)) throw new UserError(`${name} is in the way; move it aside.`);
    }
  }
}

function removeWithEmptyFolders(path: string, top: string): void {
  Deno.removeSync(path);
  const folder = parentOf(path)!;
  if (folder !== top && Deno.readDirSync(folder).next().done) removeWithEmptyFolders(folder, top);
}
