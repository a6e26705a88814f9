/** Who stands behind a note, and its latest replay. Names come from git each time: the shadow stores none. */
import { unlessRefused } from "../errors.ts";
import type { History } from "../format/history.ts";
import { ledgerPathOf, SHADOW_FOLDER } from "../format/paths.ts";
import { userName } from "../git/config.ts";
import { shallowCommits } from "../git/folders.ts";
import { type Revision, revisionsOf } from "../git/log.ts";
import { decode } from "../text.ts";
import type { Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";
import { parseNotes } from "./stored.ts";

/** What is looked for in the history of a file of the shadow: a ledger event by its time, or a note by its id. */
export interface Mark {
  path: string;
  key: string;
}

/** The commit that first had a mark. Where a shallow clone begins, it has no author. */
interface Arrival {
  commit: string;
  author: string | null;
  date: string;
}

/** By key: its arrival, or the HEAD that did not have it yet. */
type Known = Record<string, Arrival | string>;

export type LastReplay<More = unknown> =
  & NonNullable<History["replayed"]>
  & More;

/** Past this many files, one walk of the whole folder is quicker than matching each path. */
const FEW = 20;

/** Fills in `signature` and `lastReplay`. It may run git, so it is for answers that a person waits for. */
export async function addProvenance<T extends Note>(
  project: Project,
  all: T[],
): Promise<T[]> {
  // A linked note's history is in another repository. Where git has just failed, it is not asked again.
  const notes = all.filter(({ origin, gitFailure }) => !origin && !gitFailure);
  const marks = notes.map(markOf);
  const arrivals = await arrivalsOf(project, marks).catch(project.warnOfGit);
  let user: Promise<string | null> | undefined;
  for (const [index, note] of notes.entries()) {
    const arrival = arrivals?.[index];
    const logged = note.history.vouched?.at;
    if (arrival?.author) {
      note.signature = { author: arrival.author, date: arrival.date };
    } else if (logged) {
      const isUncommitted = arrivals && !arrival && project.shadow.git;
      const author = isUncommitted
        ? await (user ??= userName(project.shadow.root).catch(
          project.warnOfGit,
        ))
        : null;
      note.signature = { author, date: logged };
    }
    const replay = note.history.receipt && lastReplayOf(project, note);
    if (replay) {
      note.lastReplay = {
        outcome: replay.outcome,
        reason: replay.reason,
        commit: replay.commit,
        at: replay.at,
      };
    }
  }
  return all;
}

function markOf({ id, path, history: { vouched } }: Note): Mark {
  return vouched ? { path: ledgerPathOf(vouched.path ?? path), key: vouched.at } : { path, key: id };
}

/** Null for a mark that no commit has. */
export async function arrivalsOf(
  project: Project,
  marks: Mark[],
): Promise<(Arrival | null)[]> {
  const { shadow, past } = project;
  const head = marks.length > 0 && await past.head();
  if (!head) return marks.map(() => null);
  const cut = shallowCommits(shadow.git!);
  const byPath = Map.groupBy(marks, ({ path }) => path);
  const known = new Map(
    byPath.keys().map((
      path,
    ) => [path, shadow.cache.get<Known>("authors", path, `${cut}`) ?? {}]),
  );
  const isOpen = ({ path, key }: Mark) => typeof known.get(path)![key] !== "object" && known.get(path)![key] !== head;
  const open = [...Map.groupBy(marks.filter(isOpen), ({ path }) => path)];
  if (open.length > 0) {
    const paths = open.length > FEW ? [SHADOW_FOLDER] : open.map(([path]) => `${SHADOW_FOLDER}/${path}`);
    const revisions = await revisionsOf(shadow.root, head, paths);
    await Promise.all(open.map(async ([path, marks]) => {
      const found = await firstRevisions(project, path, revisions.get(`${SHADOW_FOLDER}/${path}`) ?? []);
      const ofPath = known.get(path)!;
      for (const { key } of marks) ofPath[key] = head;
      // The file's other marks are kept too, so that a hover on the next note starts no git.
      for (const [key, { commit: { id }, author, date }] of found) {
        ofPath[key] = { commit: id, author: cut.includes(id) ? null : author, date };
      }
      shadow.cache.set("authors", path, `${cut}`, ofPath);
    }));
  }
  return marks.map(({ path, key }) => known.get(path)![key]).map((each) => typeof each === "object" ? each : null);
}

async function firstRevisions({ past }: Project, path: string, revisions: Revision[]) {
  const found = new Map<string, Revision>();
  // Asked for together, so that a partial clone fetches them at once.
  const versions = await Promise.all(
    revisions.map(({ after }) => after && past.read(after).catch(unlessRefused(null))),
  );
  for (const [index, bytes] of versions.entries()) {
    if (!bytes) continue;
    const text = decode(bytes);
    const present = path.endsWith(".md")
      ? parseNotes(path, text).notes.map(({ id }) => id)
      : text.matchAll(/"at"\s*:\s*"([^"]*)"/g).map(([, at]) => at);
    for (const key of present) {
      if (!found.has(key)) found.set(key, revisions[index]);
    }
  }
  return found;
}

/** A replay that changes nothing is not worth a line in everyone's ledger, so this clone alone keeps it. */
export function keepReplay(
  { shadow }: Project,
  note: Note,
  replay: LastReplay<{ receipt: object }>,
): void {
  shadow.cache.set("replays", note.id, replayStamp(note), replay);
}

/** `receipt` is the whole of what was seen, where the replay ran in this clone. */
export function lastReplayOf<Receipt>(
  { shadow }: Project,
  note: Note,
): LastReplay<{ receipt?: Receipt }> | null {
  return shadow.cache.get("replays", note.id, replayStamp(note)) ??
    note.history.replayed;
}

function replayStamp({ history: { receipt, replayed } }: Note): string {
  return JSON.stringify([receipt?.command, receipt?.commit, replayed?.at]);
}
