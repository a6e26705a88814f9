/** The code as it was when a turn began, so that the turn's changes can be told from the user's own uncommitted work. */
import { readIfThere, statOf, writeAtomically } from "../files.ts";
import { isSafePath, SHADOW_FOLDER, shadowPathOf, sourceOf } from "../format/paths.ts";
import { headOf } from "../git/folders.ts";
import { startOfOwnCommits } from "../git/reflog.ts";
import { diffWorkingTree } from "../git/tree.ts";
import { LARGE_SOURCE } from "../limits.ts";
import type { Shadow } from "../store/shadow.ts";
import type { FileChange, Visit } from "./types.ts";

interface TurnStart {
  head: string | null;
  /** The files that were not as in `head`. Null for one that was missing, or was not kept. */
  texts: [file: string, text: string | null][];
}

const MOST_BYTES = 20_000_000;
/** Of more files than this, those that git does not track are kept only if they have notes. */
const MANY = 200;

export async function beginTurn({ shadow, session }: Visit): Promise<void> {
  // Should this run out of time, the last turn's start must not pass for this one's.
  await Deno.remove(session.turnPath).catch(() => {});
  const head = shadow.git && await headOf(shadow.git);
  const diff = head ? await diffWorkingTree(shadow.root, head) : null;
  const isWorthKeeping = (file: string) =>
    !diff || diff.size <= MANY || diff.get(file)!.before || statOf(`${shadow.folder}/${shadowPathOf(file)}`);
  let room = MOST_BYTES;
  const texts = [...diff?.keys() ?? notedFiles(shadow)].filter(isSource).map((file): TurnStart["texts"][number] => {
    if (!isWorthKeeping(file)) return [file, null];
    const path = `${shadow.root}/${file}`;
    const size = statOf(path)?.size ?? 0;
    return [file, size <= LARGE_SOURCE && (room -= size) >= 0 ? readIfThere(path) : null];
  });
  writeAtomically(session.turnPath, JSON.stringify({ head, texts } satisfies TurnStart));
}

/** None where the turn's start was not seen, since all that is uncommitted may then be the user's. */
export async function changesOfTurn({ shadow, session }: Visit): Promise<FileChange[]> {
  const kept = readIfThere(session.turnPath);
  if (kept === null) return [];
  const { head, texts }: TurnStart = JSON.parse(kept);
  const { root, git } = shadow;
  const base = head && git && (await headOf(git) === head ? head : await startOfOwnCommits(root, head));
  const dirty = new Set(texts.map(([file]) => file));
  const fromGit = [...base ? await diffWorkingTree(root, base) : []].flatMap(([file, { before }]) =>
    isSource(file) && !dirty.has(file) ? [{ path: `${root}/${file}`, ...before ? { blob: before } : { text: "" } }] : []
  );
  const fromTexts = texts.flatMap(([file, text]) =>
    text !== null && text !== readIfThere(`${root}/${file}`) ? [{ path: `${root}/${file}`, text }] : []
  );
  // A generated tree of new files must not use up the time of those that were there.
  const isNew = ({ text }: FileChange) => text === "";
  const all = [...fromGit, ...fromTexts];
  return all.filter(isNew).length > MANY ? all.filter((change) => !isNew(change)) : all;
}

function notedFiles(shadow: Shadow): string[] {
  return [...shadow.stamps().keys()].flatMap((path) => sourceOf(path) ?? []);
}

function isSource(file: string): boolean {
  return isSafePath(file) && !`/${file}`.includes(`/${SHADOW_FOLDER}/`);
}
