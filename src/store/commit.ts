/**
 * Puts a set of changes on disk, all or none. New contents are staged inside the shadow, where a rename is atomic; then
 * a plan is saved; then they are renamed into place. Call these under the lock.
 */
import { messageOf, UserError } from "../errors.ts";
import { parentOf, readIfThere, stampOf, statOf, writeAtomically } from "../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { decode } from "../text.ts";
import { spellingsIn } from "./checkout.ts";
import { fitsOnDisk, type Shadow } from "./shadow.ts";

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

/** The bytes to write over those that a file has now; undefined where the change must not land on them. */
export type Over = (path: string, now: Uint8Array | null) => Uint8Array | null | undefined;

/** False where someone else's write came between. Nothing is changed then. */
export function commit(shadow: Shadow, changes: Map<string, Uint8Array | null>, over: Over): boolean {
  // Files that grow go first: a note that moves is then in two places for a moment, rather than in none.
  const growth = new Map(
    [...changes].map(([path, bytes]) => [path, (bytes?.length ?? -1) - (shadow.info(path)?.size ?? 0)]),
  );
  const paths = [...changes.keys()].sort((a, b) => growth.get(b)! - growth.get(a)!);
  const staging = `${shadow.folder}/${STAGING}`;
  refuseDetours(shadow, [`${STAGING}/.gitignore`, ...paths]);
  let plan: Step[] | null;
  try {
    Deno.mkdirSync(staging, { recursive: true });
    Deno.writeTextFileSync(`${staging}/.gitignore`, "*\n");
    plan = stageAll(shadow, paths, over);
    if (plan) writeAtomically(planPath(shadow), JSON.stringify(plan));
    else Deno.removeSync(staging, { recursive: true });
  } catch (error) {
    if (statOf(staging)) Deno.removeSync(staging, { recursive: true });
    throw unwritable(error);
  }
  if (!plan) return false;
  const { hasLanded, error } = carryOut(shadow, plan);
  if (error) throw unwritable(error);
  return hasLanded;
}

function stageAll(shadow: Shadow, paths: string[], over: Over): Step[] | null {
  const staged = paths.map((path, index) => stage(shadow, path, over, stagedPath(shadow, index)));
  if (staged.includes(null)) return null;
  for (const folder of new Set(paths.map((path) => parentOf(`${shadow.folder}/${path}`)!))) {
    Deno.mkdirSync(folder, { recursive: true });
  }
  // Staging many files takes long enough for another save.
  const plan = paths.map((path, index) =>
    shadow.stamp(path) === staged[index]!.before ? staged[index] : stage(shadow, path, over, stagedPath(shadow, index))
  );
  return plan.every((step) => step !== null) ? plan : null;
}

function stage(shadow: Shadow, path: string, over: Over, staged: string): Step | null {
  const info = shadow.info(path);
  const before = stampOf(info);
  const old = info && shadow.readBytes(path);
  const bytes = over(path, old);
  if (bytes === undefined) return null;
  const options = { mode: info?.mode ? info.mode & 0o777 : undefined };
  if (old) Deno.writeFileSync(`${staged}.old`, old, options);
  if (bytes) Deno.writeFileSync(staged, bytes, options);
  const gains = old && bytes ? [...linesOf(bytes).difference(linesOf(old))] : [];
  return { path, before, after: bytes && markOf(statOf(staged)), gains };
}

/** Ends what a killed process began. A plan that can go neither on nor back is set aside, with the files it had staged. */
export function finish(shadow: Shadow): void {
  refuseDetours(shadow, [`${STAGING}/.gitignore`]);
  try {
    carryOut(shadow, JSON.parse(readIfThere(planPath(shadow)) ?? "[]"));
  } catch {
    const aside = `${STAGING}-${Date.now()}`;
    const hasFiles = statOf(`${shadow.folder}/${STAGING}`) !== null;
    try {
      if (hasFiles) Deno.renameSync(`${shadow.folder}/${STAGING}`, `${shadow.folder}/${aside}`);
      if (statOf(planPath(shadow))) Deno.removeSync(planPath(shadow), { recursive: true });
    } catch (error) {
      throw unwritable(error, "the next command will finish the change");
    }
    if (!hasFiles) return;
    throw new UserError(
      `An interrupted change could not be finished, and its files are in ${SHADOW_FOLDER}/${aside}; ` +
        `look at \`git diff ${SHADOW_FOLDER}\`, and try again.`,
    );
  }
}

/**
 * Someone may have edited or restored a file since the plan was made, and their version stays. If the plan rested on what
 * they changed, or a step fails, the steps that landed are taken back: going on could remove a note from its only copy.
 */
function carryOut(shadow: Shadow, plan: Step[]): { hasLanded: boolean; error?: unknown } {
  const staging = `${shadow.folder}/${STAGING}`;
  const steps = (statOf(staging) ? plan : []).map((step, index) => {
    const staged = stagedPath(shadow, index);
    const target = `${shadow.folder}/${step.path}`;
    return { ...step, staged, target, hasLanded: !statOf(step.after ? staged : target) };
  });
  const isUntouched = ({ path, after }: Step) => markOf(shadow.info(path)) === after;
  const isAsRead = ({ path, before }: Step) => shadow.stamp(path) === before;
  const keepsGains = ({ path, gains }: Step) =>
    shadow.info(path) !== null && linesOf(shadow.readBytes(path)).isSupersetOf(new Set(gains));
  const goOn = (): boolean => {
    refuseDetours(shadow, steps.map(({ path }) => path));
    if (!steps.every((step) => step.hasLanded ? isUntouched(step) || keepsGains(step) : isAsRead(step))) return false;
    for (const step of steps.filter(({ hasLanded }) => !hasLanded)) {
      if (!isAsRead(step)) return false;
      put(shadow, step.after && step.staged, step.target);
      step.hasLanded = true;
    }
    return true;
  };
  let outcome;
  try {
    outcome = { hasLanded: goOn() };
  } catch (error) {
    outcome = { hasLanded: false, error };
  }
  try {
    for (const step of outcome.hasLanded ? [] : steps.filter((step) => step.hasLanded && isUntouched(step))) {
      refuseDetours(shadow, [step.path]);
      put(shadow, step.before === stampOf(null) ? null : `${step.staged}.old`, step.target);
    }
    shadow.cache.set("generation", "", "", crypto.randomUUID());
    if (statOf(planPath(shadow))) Deno.removeSync(planPath(shadow));
    if (statOf(staging)) Deno.removeSync(staging, { recursive: true });
  } catch (error) {
    throw unwritable(error, "the next command will finish the change");
  }
  return outcome;
}

/** Gives files, and the folders above them, the case that `paths` have. It is for a disk that ignores case. */
export function respell(shadow: Shadow, paths: string[]): void {
  const spell = spellingsIn(shadow.folder);
  const renames = new Map<string, string>();
  for (const path of paths.filter((path) => shadow.info(path))) {
    const names = path.split("/");
    for (const [depth, name] of spell(path).split("/").entries()) {
      const above = [shadow.folder, ...names.slice(0, depth)].join("/");
      if (name !== names[depth]) renames.set(`${above}/${name}`, `${above}/${names[depth]}`);
    }
  }
  for (const [from, to] of renames) Deno.renameSync(from, to);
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

/** Nothing is written outside the shadow, whatever a path or a symlink says. */
function refuseDetours(shadow: Shadow, paths: string[]): void {
  const seen = new Set([shadow.root]);
  for (const path of paths) {
    if (!isSafePath(path)) {
      throw new UserError(`${JSON.stringify(path)} is no path in ${SHADOW_FOLDER}/; use a plain one.`);
    }
    const target = `${shadow.folder}/${path}`;
    if (!fitsOnDisk(target)) {
      throw new UserError(
        `${SHADOW_FOLDER}/${path} is too long a name for the disk; give its source file a shorter one.`,
      );
    }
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
  try {
    if (folder !== top && Deno.readDirSync(folder).next().done) removeWithEmptyFolders(folder, top);
  } catch {
    // The file is gone, so the step has landed, and an empty folder does no harm.
  }
}
