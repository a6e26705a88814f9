/**
 * Puts a set of changes on disk, all or none. New contents are staged inside the shadow, where a rename is atomic; then
 * a plan is saved; then they are renamed into place. Call these under the lock.
 */
import { accessSync, constants } from "node:fs";
import { messageOf, UserError } from "../errors.ts";
import { parentOf, readIfThere, stampOf, statOf, writeAtomically } from "../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { decode } from "../text.ts";
import type { Shadow } from "./shadow.ts";

interface Step {
  path: string;
  /** The stamp that the file had. */
  before: string;
  /** The mark of the staged file; null where the file is removed. */
  after: string | null;
  /** The lines that it adds to a file that was there. */
  gains: string[];
}

const STAGING = "_meta/staging";
const planPath = (shadow: Shadow): string => `${shadow.stateFolder}/plan.json`;
const stagedPath = (shadow: Shadow, index: number): string => `${shadow.folder}/${STAGING}/${index}`;
/** Like a stamp, but it outlasts a rename. */
const markOf = (info: Deno.FileInfo | null): string | null =>
  info && `${info.ino}:${info.size}:${info.mtime?.getTime()}`;
const linesOf = (bytes: Uint8Array | null): Set<string> => new Set(decode(bytes).split("\n"));

export function isUnfinished(shadow: Shadow): boolean {
  return statOf(planPath(shadow)) !== null || statOf(`${shadow.folder}/${STAGING}`, { follow: false }) !== null;
}

export function commit(shadow: Shadow, changes: Map<string, Uint8Array | null>): void {
  // Files that grow go first: a note that moves is then in two places for a moment, rather than in none.
  const growth = new Map(
    [...changes].map(([path, bytes]) => [path, (bytes?.length ?? -1) - (shadow.info(path)?.size ?? 0)]),
  );
  const paths = [...changes.keys()].sort((a, b) => growth.get(b)! - growth.get(a)!);
  const staging = `${shadow.folder}/${STAGING}`;
  refuseDetours(shadow, [`${STAGING}/.gitignore`, ...paths]);
  let plan: Step[];
  try {
    Deno.mkdirSync(staging, { recursive: true });
    Deno.writeTextFileSync(`${staging}/.gitignore`, "*\n");
    plan = paths.map((path, index) => stage(shadow, path, changes.get(path)!, stagedPath(shadow, index)));
    for (const folder of new Set(paths.map((path) => parentOf(`${shadow.folder}/${path}`)!))) {
      Deno.mkdirSync(folder, { recursive: true });
      // A folder that takes no rename must be found now, while nothing has changed.
      accessSync(folder, constants.W_OK);
    }
    writeAtomically(planPath(shadow), JSON.stringify(plan));
  } catch (error) {
    if (statOf(staging)) Deno.removeSync(staging, { recursive: true });
    throw unwritable(error);
  }
  carryOut(shadow, plan);
}

function stage(shadow: Shadow, path: string, bytes: Uint8Array | null, staged: string): Step {
  const before = shadow.stamp(path);
  const old = shadow.readBytes(path);
  const options = { mode: modeOf(shadow, path) };
  if (old) Deno.writeFileSync(`${staged}.old`, old, options);
  if (bytes) Deno.writeFileSync(staged, bytes, options);
  const gains = old && bytes ? [...linesOf(bytes).difference(linesOf(old))] : [];
  return { path, before, after: markOf(statOf(staged)), gains };
}

/** Ends what a killed process began. */
export function finish(shadow: Shadow): void {
  const plan: Step[] = JSON.parse(readIfThere(planPath(shadow)) ?? "[]");
  refuseDetours(shadow, [`${STAGING}/.gitignore`, ...plan.map(({ path }) => path)]);
  carryOut(shadow, plan);
}

/**
 * Someone may have edited or restored a file since the plan was made, and their version stays. If the plan rested on what
 * they changed, the steps that landed are taken back instead: going on could remove a note from its only copy.
 */
function carryOut(shadow: Shadow, plan: Step[]): void {
  const staging = `${shadow.folder}/${STAGING}`;
  const steps = plan.map((step, index) => {
    const staged = stagedPath(shadow, index);
    const target = `${shadow.folder}/${step.path}`;
    return { ...step, staged, target, hasLanded: !statOf(step.after ? staged : target) };
  });
  const isUntouched = ({ path, after }: Step) => markOf(shadow.info(path)) === after;
  const keepsGains = ({ path, gains }: Step) =>
    shadow.info(path) !== null && linesOf(shadow.readBytes(path)).isSupersetOf(new Set(gains));
  const goesOn = steps.every((step) =>
    step.hasLanded ? isUntouched(step) || keepsGains(step) : shadow.stamp(step.path) === step.before
  );
  try {
    for (const step of statOf(staging) ? steps : []) {
      if (goesOn && !step.hasLanded) put(shadow, step.after && step.staged, step.target);
      else if (!goesOn && step.hasLanded && isUntouched(step)) {
        put(shadow, step.before === stampOf(null) ? null : `${step.staged}.old`, step.target);
      }
    }
    shadow.cache.set("generation", "", "", crypto.randomUUID());
    if (plan.length > 0) Deno.removeSync(planPath(shadow));
    if (statOf(staging)) Deno.removeSync(staging, { recursive: true });
  } catch (error) {
    throw unwritable(error, "the next command will finish the change");
  }
}

/** Moves a staged file into place. With none, it removes the file there. */
function put(shadow: Shadow, staged: string | null, target: string): void {
  if (!staged) return removeWithEmptyFolders(target, shadow.folder);
  Deno.mkdirSync(parentOf(target)!, { recursive: true });
  Deno.renameSync(staged, target);
}

export function unwritable(error: unknown, outcome = "nothing was changed"): UserError {
  const cause = messageOf(error).replace(/ \(os error.*/s, "").toLowerCase();
  return new UserError(
    `${SHADOW_FOLDER}/ cannot be written (${cause}), so ${outcome}; mend that and try again.`,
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
      const info = statOf(part, { follow: false });
      const name = part.slice(shadow.root.length + 1);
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
