/** What has changed since the last update, in the code and in the shadow. */
import { unlessRefused } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { holdsNotes, IGNORE_PATH, LEDGER_FOLDER, SHADOW_FOLDER, shadowPathOf, sourceOf } from "../../format/paths.ts";
import { type Diff, diffCommits, diffWorkingTree, ON_DISK } from "../../git/tree.ts";
import { isObjectId } from "../../git/run.ts";
import { hasGrammar } from "../../symbols/registry.ts";
import { Snapshots } from "../../store/snapshots.ts";
import { lastCommit } from "../../store/state.ts";
import type { Project } from "../../notes/project.ts";
import { placesOf } from "../../notes/stored.ts";
import { type Cursor, readCursor, writeCursor } from "./cursor.ts";
import { readOr } from "./derived.ts";
import { allFiles } from "./files.ts";
import type { Timeline } from "./follow.ts";
import { current } from "./whereabouts.ts";

export interface UpdateScope extends Timeline {
  /** The source files to look at; null for all of them. */
  files: Set<string> | null;
  /** Every shadow file that holds notes, with its stamp. */
  stamps: Map<string, string>;
  hasNewRules: boolean;
  /** `last_commit`, if this clone has it; and whether any code differs between it and HEAD. */
  recorded: string | null;
  isBehind: boolean;
}

const isCode = (file: string): boolean => !file.startsWith(`${SHADOW_FOLDER}/`);

interface Progress extends Timeline {
  cursor: Cursor | null;
  /** `last_commit`, if this clone has it, and how HEAD differs from it. */
  recorded: string | null;
  sinceRecorded: Diff | null;
}

/** How the code has changed. It does not look at the shadow's files. */
export async function timelineOf(project: Project): Promise<Progress> {
  const { shadow, past } = project;
  const head = await past.head();
  const written = lastCommit(shadow);
  const kept = readCursor(shadow);
  const since = (commit?: string | null) => head && isObjectId(commit) ? diffCommits(shadow.root, commit, head) : null;
  const asked = [since(written), kept?.commit === written ? null : since(kept?.commit)];
  const [sinceHead, sinceRecorded, sinceKept] = await Promise.all([uncommitted(project, head), ...asked]);
  const sinceCursor = kept?.commit === written ? sinceRecorded : sinceKept;
  const cursor = kept && (sinceCursor || !head) ? kept : null;
  const committed = cursor ? sinceCursor : sinceRecorded;

  const sinceUpdate: Diff = new Map(sinceHead);
  for (const [file, { before, after }] of committed ?? []) {
    sinceUpdate.set(file, { before, after: sinceHead.has(file) ? sinceHead.get(file)!.after : after && ON_DISK });
  }
  for (const [file, before] of cursor?.uncommitted ?? []) {
    const blob = await blobOf(project, file);
    if (blob === before) sinceUpdate.delete(file);
    else sinceUpdate.set(file, { before, after: blob && ON_DISK });
  }
  const base = cursor ? cursor.commit : committed && written;
  return { head, sinceHead, base, sinceUpdate, cursor, recorded: sinceRecorded ? written : null, sinceRecorded };
}

/** Adds files that git may take for unchanged, since only an editor's buffer differs. */
export async function withBuffers(project: Project, timeline: Timeline, files: string[]): Promise<Timeline> {
  const { head } = timeline;
  const sinceHead = new Map(timeline.sinceHead);
  const sinceUpdate = new Map(timeline.sinceUpdate);
  for (const file of files) {
    if (!await current(project, file)) continue;
    const committed = sinceHead.has(file) ? sinceHead.get(file)!.before : head && await project.past.idAt(head, file);
    const saved = sinceHead.has(file) ? await blobOf(project, file) : committed;
    sinceHead.set(file, { before: committed, after: ON_DISK });
    sinceUpdate.set(file, { before: sinceUpdate.has(file) ? sinceUpdate.get(file)!.before : saved, after: ON_DISK });
  }
  return { ...timeline, sinceHead, sinceUpdate };
}

/** `withRecorded` takes in all that differs from `last_commit`, for a caller that is about to advance it. */
export async function survey(project: Project, withRecorded: boolean | Promise<boolean>): Promise<UpdateScope> {
  const { shadow } = project;
  const { cursor, sinceRecorded, ...timeline } = await timelineOf(project);
  const { sinceUpdate } = timeline;
  const stamps = shadow.stamps();
  const behind = [...sinceRecorded?.keys() ?? []].filter(isCode);
  const changed = [...sinceUpdate.keys(), ...await withRecorded ? behind : []].filter(isCode);
  // Code that was cut before the last update may have been pasted since.
  if (changed.length > 0) changed.push(...cursor?.uncommitted.map(([file]) => file) ?? []);
  const touched = cursor ? touchedSince(project, cursor, stamps) : withoutSource(project, [...stamps.keys()]);
  return {
    ...timeline,
    files: sinceRecorded || cursor
      ? new Set([...changed, ...touched, ...cursor?.postponed ?? staleFiles(project)])
      : null,
    stamps,
    hasNewRules: cursor
      ? !cursor.postponed || cursor.stamps[IGNORE_PATH] !== shadow.stamp(IGNORE_PATH)
      : sinceUpdate.has(`${SHADOW_FOLDER}/${IGNORE_PATH}`),
    isBehind: !sinceRecorded || behind.length > 0,
  };
}

/** With no commit to compare with, every file is new. */
export async function uncommitted({ shadow }: Project, head: string | null): Promise<Diff> {
  if (head) return await diffWorkingTree(shadow.root, head);
  return new Map((await allFiles(shadow)).map((file) => [file, { before: null, after: ON_DISK }]));
}

/** The files named in shadow files that someone else has written since: by hand, by a merge, by a switch of branch. */
function touchedSince({ files }: Project, { stamps }: Cursor, now: Map<string, string>): string[] {
  const touched = [...new Set([...now.keys(), ...Object.keys(stamps)])]
    .filter((path) => path !== IGNORE_PATH && stamps[path] !== now.get(path));
  return touched.flatMap((path) => [
    ...sourceOf(path) === null ? [] : [sourceOf(path)!],
    ...files.read(path).notes.flatMap(placesOf).map(({ file }) => file),
  ]);
}

/** The files that stale notes rest on. An earlier release may have taken one for gone that was only not checked out. */
function staleFiles({ shadow, files }: Project): string[] {
  const ledgers = shadow.list(LEDGER_FOLDER).filter((ledger) => readOr(shadow, ledger, null)?.includes('"stale"'));
  return ledgers.map((ledger) => ledger.slice(LEDGER_FOLDER.length + 1).replace(/jsonl$/, "md")).filter(holdsNotes)
    .flatMap((path) =>
      files.read(path).notes.flatMap((note) => {
        const { staleSince, baseline } = files.histories(path)(note.id);
        const watched = baseline?.fingerprints.map(({ anchor, now }) => parseAnchor(now ?? anchor)) ?? [];
        return staleSince ? [...placesOf(note), ...watched].map(({ file }) => file) : [];
      })
    );
}

function withoutSource({ shadow }: Project, paths: string[]): string[] {
  return paths.flatMap((path) => sourceOf(path) ?? []).filter((file) => !statOf(`${shadow.root}/${file}`));
}

function blobOf({ sources }: Project, file: string): Promise<string | null> {
  return Promise.try(async () => await sources.saved(file)?.blob() ?? null).catch(unlessRefused(null));
}

/** Remembers the code as it is now, and gives the function that saves the cursor with the written shadow's stamps. */
export async function markCursor(project: Project, { head, sinceHead }: Pick<Timeline, "head" | "sinceHead">) {
  const { shadow, sources } = project;
  const seen: Cursor["uncommitted"] = [];
  for (const file of [...sinceHead.keys()].filter(isCode)) {
    // Other files are not read: they may be large, and are looked at again each time.
    if (hasGrammar(file) || shadow.info(shadowPathOf(file))) seen.push([file, await blobOf(project, file)]);
  }
  return async (written: Map<string, string>, postponed: string[] = []): Promise<void> => {
    const snapshots = new Snapshots(shadow);
    for (const [file, blob] of seen) {
      // The text is kept only where there are notes to follow from it.
      const source = blob && project.files.read(shadowPathOf(file)).notes.length > 0 && sources.saved(file);
      if (source && await source.blob() === blob) await snapshots.keep(blob, source.text);
    }
    const stamps = Object.fromEntries([[IGNORE_PATH, shadow.stamp(IGNORE_PATH)], ...written]);
    writeCursor(shadow, { commit: head, uncommitted: seen, stamps, postponed });
  };
}
