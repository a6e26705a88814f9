/** Brings the shadow up to the code. */
import { begun, UserError } from "../../errors.ts";
import { holdsNotes, isSafePath, ledgerPathOf, SHADOW_FOLDER, shadowPathOf, sourceOf } from "../../format/paths.ts";
import { isOnPackage, packageOf } from "../../format/packages.ts";
import { shallowCommits } from "../../git/folders.ts";
import { lastModified } from "../../git/tree.ts";
import type { Shadow } from "../../store/shadow.ts";
import { spellingsIn } from "../../store/checkout.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import { watchersOf } from "../../notes/freshness/watchers.ts";
import { storedAbout, storedOnPackages } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { Sources } from "../../code/sources.ts";
import { placesOf, type StoredNote } from "../../notes/stored.ts";
import { editable } from "../../notes/write/edits.ts";
import { mergeSave } from "../merge/saved.ts";
import type { OnProgress, UpkeepChange } from "./changes.ts";
import { keepsDerived, refreshDerived } from "./derived.ts";
import { amongSources, isSparse, noShadowFor, sourceFiles } from "./files.ts";
import { Follower } from "./follow.ts";
import { renameFiles } from "./move.ts";
import { relocate } from "./relocate.ts";
import { reshape } from "./shape.ts";
import { isUntouched, recordStaleness } from "./staleness.ts";
import { markCursor, survey, type UpdateScope } from "./scope.ts";
import { findWhereabouts } from "./whereabouts.ts";

export interface UpdateOptions {
  dryRun?: boolean;
  /** Looks at every file, whatever `last_commit` says, and searches the history again for orphans. */
  all?: boolean;
  onProgress?: OnProgress;
}

export interface UpdateResult {
  changes: UpkeepChange[];
  /** How many source files were looked at. */
  examined: number;
}

/** The project as it is saved: what an editor holds unsaved may never be, so it must not reach the shadow. */
export function asSaved(project: Project): Project {
  const sources = new Sources(project.shadow, project.past, project.plugins);
  // What is written must rest on answers, so a failure of git ends the work.
  const warnOfGit = (error: unknown) => {
    throw error;
  };
  return { ...project, sources, warnOfGit };
}

export async function update(given: Project, options: UpdateOptions = {}): Promise<UpdateResult> {
  const project = asSaved(given);
  const { shadow } = project;
  const { dryRun = false } = options;
  shadow.checkout.refuseLeftOut(SHADOW_FOLDER);
  if (!shadow.exists()) {
    throw new UserError(`${shadow.root} has no ${SHADOW_FOLDER}/ to update; record a note, or run \`shadow-ls init\`.`);
  }
  // Where the disk ignores case, a file's old name still leads to it, so nothing below would see that it has a new one.
  const recased = shadow.ignoresCase() ? await renameFiles(project, [], { dryRun }) : [];
  let saveCursor = () => Promise.resolve();
  const result = await transact(shadow, async (tx) => {
    const isKeeper = begun(keepsDerived(shadow));
    const found = await survey(project, isKeeper);
    const write = await isKeeper;
    const save = await markCursor(project, found);
    const { changes, examined, isComplete, postponed } = await bringUp(tx, project, found, write, options);
    // A commit that changes only the shadow is no reason to change the shadow again.
    const commit = isComplete && postponed.length === 0 && (found.isBehind || changes.length > 0) && found.head ||
      undefined;
    const derived = await refreshDerived(tx, { type: "manual", commit, write, stamps: found.stamps });
    const written = [...tx.changes().keys()].filter(holdsNotes);
    saveCursor = async () => {
      const ownWork = written.filter((path) => !tx.merged.has(path));
      if (isComplete && !dryRun) await save(restamped(shadow, found.stamps, ownWork), postponed);
    };
    const refreshed = derived.map((path): UpkeepChange => ({ type: "refreshed", file: `${SHADOW_FOLDER}/${path}` }));
    return { changes: [...recased, ...changes, ...refreshed], examined };
  }, { dryRun, merge: mergeSave });
  await saveCursor();
  return result;
}

/** Only what this update wrote is looked at again, so that the next one sees an edit that was made meanwhile. */
function restamped(shadow: Shadow, stamps: Map<string, string>, written: string[]): Map<string, string> {
  for (const path of written) {
    if (shadow.info(path)) stamps.set(path, shadow.stamp(path));
    else stamps.delete(path);
  }
  return stamps;
}

async function bringUp(
  tx: Transaction,
  project: Project,
  found: UpdateScope,
  keepsFacts: boolean,
  options: UpdateOptions,
) {
  const { onProgress } = options;
  const sparse = isSparse(tx);
  const isWhole = options.all || found.files === null;
  const dates = begun(datesOf(project, found, isWhole || found.hasNewRules));
  project.referrers.refresh(found.stamps);
  const chosen = await chooseFiles(project, found, sparse, isWhole);
  const { wanted } = chosen;
  const { files, postponed } = atHand(project, chosen.files);
  const isEditable = editableTest(tx, project);
  const blocked = new Set<string>();
  for (const file of files) if (!isEditable(shadowPathOf(file))) blocked.add(file);
  const notes = (await concerned(project, files, onProgress)).filter((note) => {
    const places = placesOf(note).map(({ file }) => file);
    const isFree = [note.path, ...note.kind === "cross" ? places.map(shadowPathOf) : []].every(isEditable);
    if (!isFree) blocked.add(note.path);
    return isFree;
  });

  onProgress?.("Following notes");
  const whereabouts = await findWhereabouts(
    project,
    new Follower(project, found),
    notes,
    files.difference(blocked),
    options,
  );
  const changes = relocate(tx, whereabouts, notes);
  changes.push(...await recordStaleness(tx, project, notes, whereabouts));

  const isWanted = (file: string) => wanted.has(file);
  const shaping = { lost: whereabouts.lost, sparse, isWanted, dates: await dates, keepsFacts };
  const shaped = [...files.union(new Set(whereabouts.outlines.keys())).difference(blocked)].sort();
  for (const [index, file] of shaped.entries()) {
    onProgress?.("Updating shadows", index, shaped.length);
    changes.push(...await reshape(tx, project, file, shaping));
  }
  return { changes, examined: files.size, isComplete: blocked.size === 0, postponed };
}

/** Parts the files that can be worked on, as the disk spells them, from those that wait until git checks them out. */
function atHand(
  { shadow, referrers, warn }: Project,
  chosen: Set<string>,
): { files: Set<string>; postponed: string[] } {
  const { checkout } = shadow;
  const spelled = shadow.ignoresCase() ? [...chosen].map(spellingsIn(shadow.root)) : chosen;
  const files = new Set<string>();
  const postponed: string[] = [];
  for (const file of spelled) {
    if (packageOf(file) !== null) continue;
    const path = shadowPathOf(file);
    if (!shadow.canName(path)) warn(noShadowFor(file));
    else if (
      checkout.isLeftOut(`${SHADOW_FOLDER}/${path}`) || checkout.isLeftOut(`${SHADOW_FOLDER}/${ledgerPathOf(path)}`)
    ) {
      postponed.push(file);
    } else if (!checkout.isLeftOut(file)) files.add(file);
    else if (shadow.info(path) || referrers.into(file).length > 0) postponed.push(file);
  }
  return { files, postponed };
}

/** The files to look at, and those of them that should have a shadow even with no note in it. */
async function chooseFiles(project: Project, found: UpdateScope, sparse: boolean, isWhole: boolean) {
  const shadowed = new Set([...found.stamps.keys()].flatMap((path) => sourceOf(path) ?? []));
  const files = new Set([...isWhole ? shadowed : [], ...found.files ?? []].filter(isSafePath));
  if (isWhole) {
    for (const path of found.stamps.keys()) {
      for (const { refs } of project.files.read(path).notes) for (const { file } of refs) files.add(file);
    }
  }
  if (sparse) return { files, wanted: new Set<string>() };
  if (isWhole || found.hasNewRules) {
    const wanted = new Set(await sourceFiles(project));
    return { files: files.union(wanted.symmetricDifference(shadowed)), wanted };
  }
  const unshadowed = [...files.difference(shadowed)];
  return {
    files,
    wanted: shadowed.union(
      new Set(unshadowed.length > 0 ? await amongSources(project.shadow, unshadowed, project.warn) : []),
    ),
  };
}

/** The notes about some files that may need work, each once, held against the code. */
async function concerned(project: Project, files: Set<string>, onProgress?: OnProgress): Promise<Note[]> {
  const stored = new Map<string, StoredNote>();
  const notes: StoredNote[] = [];
  for (const file of files) for (const note of storedAbout(project, file)) stored.set(`${note.path} ${note.id}`, note);
  for (const note of [...watchersOf(project, files).values()].flat()) stored.set(`${note.path} ${note.id}`, note);
  const shadowed = [...files].filter((file) => project.shadow.info(shadowPathOf(file)));
  await project.sources.warm(shadowed, (done, total) => onProgress?.("Reading code", done, total));
  for (const note of stored.values()) if (!await isUntouched(project, note, files)) notes.push(note);
  // No diff of the code tells that an installed package is another version, so its notes are always looked at.
  return await assess(project, [...notes.filter((note) => !isOnPackage(note)), ...storedOnPackages(project)]);
}

/** A shadow file that cannot be read, is not checked out, or holds a merge conflict, is left for the next update, with a warning. */
export function editableTest(tx: Transaction, { warn }: Project): (path: string) => boolean {
  const answers = new Map<string, boolean>();
  return (path) => {
    try {
      if (answers.has(path)) return answers.get(path)!;
      editable(tx, path);
      tx.shadow.checkout.refuseLeftOut(`${SHADOW_FOLDER}/${ledgerPathOf(path)}`);
      answers.set(path, true);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(error.message);
      answers.set(path, false);
    }
    return answers.get(path)!;
  };
}

function datesOf({ shadow }: Project, { head, recorded }: UpdateScope, isWhole: boolean): Promise<Map<string, string>> {
  const since = isWhole ? null : recorded;
  if (!head || head === since || isSparse(shadow)) return Promise.resolve(new Map());
  return lastModified(shadow.root, { head, since, cut: shallowCommits(shadow.git!) });
}
