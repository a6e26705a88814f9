/** The commits of a history that fix or revert something, by the name that each of their files has at its end. */
import { readIfThere } from "../../files.ts";
import { changesOf, type CommitChanges, type FileChange, parentsUpTo } from "../../git/changes.ts";
import type { Shadow } from "../../store/shadow.ts";
import { isOwnCode, isTest } from "./files.ts";
import { readMessage, type Said } from "./message.ts";
import { IGNORED_COMMITS, type PastFix, VERSION } from "./stored.ts";

/** Older commits than these are not read. */
export const MOST_COMMITS = 20_000;
/** The cache is written after each step, so that a walk that is cut short is not lost. */
const STEP = 2000;
/** A commit to more source files than this is a sweep, whatever it calls itself. */
const MOST_FILES = 8;
const LONGEST_BRANCH = 30;

/** What is kept of a commit. For most it is nothing. */
interface Entry {
  renames?: [from: string, to: string][];
  /** Source files that it adds. A name that was renamed away is another file's from then on. */
  born?: string[];
  said?: Said & { date: string; hasTest: boolean; changes: FileChange[] };
}

export type LoggedFix = Omit<PastFix, "hunks">;

export class FixLog {
  /** The latest first. */
  readonly byFile = new Map<string, LoggedFix[]>();

  private constructor(private parents: Map<string, string[]>, private entries: Map<string, Entry>) {}

  /** Git is asked only about the commits that the cache lacks. */
  static async read({ root, cache, git }: Shadow, head: string): Promise<FixLog> {
    const parents = await parentsUpTo(root, head, MOST_COMMITS);
    const entries = new Map(cache.get<[string, Entry][]>("fix-log", "", VERSION));
    // A first commit fixes nothing, and neither does the one at which a shallow clone is cut.
    const unread = [...parents].filter(([id, { length }]) => length > 0 && !entries.has(id)).map(([id]) => id);
    for (let at = 0; at < unread.length; at += STEP) {
      const commits = await changesOf(root, unread.slice(at, at + STEP));
      const merges = commits.filter(({ id, message }) => parents.get(id)!.length > 1 && isOfNote(readMessage(message)));
      const merged = await changesOf(root, merges.map(({ id }) => id), { ofMerges: true });
      for (const commit of commits) entries.set(commit.id, entryOf(commit));
      for (const commit of merged) entries.set(commit.id, { said: entryOf(commit).said });
      cache.set("fix-log", "", VERSION, [...entries].slice(-2 * MOST_COMMITS));
    }
    const log = new FixLog(parents, entries);
    log.#gather(readIfThere(`${git!.top}/${IGNORED_COMMITS}`)?.toLowerCase().match(/^\s*[0-9a-f]{7,64}\b/gm) ?? []);
    return log;
  }

  /** The name at the end of the history of a file as a commit left it. */
  nameAfter(commit: string, file: string): string {
    const ids = [...this.parents.keys()];
    const later = ids.slice(0, Math.max(ids.indexOf(commit), 0)).reverse();
    return later.reduce(
      (name, id) => this.entries.get(id)?.renames?.find(([from]) => from === name)?.[1] ?? name,
      file,
    );
  }

  #gather(ignored: string[]): void {
    const { byFile } = this;
    const oldestFirst = [...this.parents.keys()].reverse();
    const isIgnored = (id: string) => ignored.some((start) => id.startsWith(start.trim()));
    const reverts = this.#reverts();
    const trunk = new Set(this.#firstParents(oldestFirst.at(-1)!));
    // A branch may fix a file under a name that the trunk has given up.
    const renamed = new Map<string, string>();
    for (const id of oldestFirst) {
      const { renames = [], born = [], said } = this.entries.get(id) ?? {};
      const moved = renames.map(([from]) => byFile.get(from) ?? []);
      for (const [from, to] of renames) {
        byFile.delete(from);
        for (const [old, name] of renamed) if (name === from) renamed.set(old, to);
        renamed.set(from, to);
      }
      for (const [index, [, to]] of renames.entries()) {
        if (moved[index].length > 0) byFile.set(to, [...moved[index], ...byFile.get(to) ?? []]);
      }
      for (const file of [...born, ...renames.map(([, to]) => to)]) renamed.delete(file);
      if (!said || isIgnored(id) || this.#branchHasFix(id, trunk)) continue;
      const { subject, reason, date, hasTest } = said;
      const target = reverts.targets.get(id);
      // To take a fix back is to mend nothing, or bringing that fix back would be a regression.
      const isFix = said.isFix && !(target && this.entries.get(target)?.said?.isFix);
      for (const { file, before, after } of said.changes) {
        const name = renamed.get(file) ?? file;
        const fix: LoggedFix = {
          commit: id,
          subject,
          reason,
          date,
          kind: isFix ? "fix" : "revert",
          hasTest,
          isWhole: said.changes.length === 1,
          revertedBy: reverts.by.get(id) ?? null,
          file,
          before: before!,
          after: after!,
        };
        byFile.set(name, [fix, ...byFile.get(name) ?? []]);
      }
    }
  }

  /** Which commit of note each revert names, and by which each is reverted for good. */
  #reverts(): { targets: Map<string, string>; by: Map<string, string> } {
    const noted = [...this.parents.keys()].filter((id) => this.entries.get(id)?.said);
    const targets = new Map<string, string>();
    const by = new Map<string, string>();
    for (const id of noted) {
      const { reverts, subject } = this.entries.get(id)!.said!;
      if (reverts === undefined) continue;
      // A rebase or a squash outdates the id, and keeps the subject.
      const target = noted.find((other) => reverts && other.startsWith(reverts)) ??
        noted.find((other) => subject.startsWith(`Revert "${this.entries.get(other)!.said!.subject}"`));
      if (target) targets.set(id, target);
      if (target && !by.has(id)) by.set(target, id);
    }
    return { targets, by };
  }

  *#firstParents(id: string | undefined): Generator<string> {
    for (; id; id = this.parents.get(id)?.[0]) yield id;
  }

  /** A merge stands for its branch only where none of the branch's own commits says that it is the fix. */
  #branchHasFix(id: string, trunk: Set<string>): boolean {
    const [base, tip] = this.parents.get(id)!;
    const before = new Set(this.#firstParents(base).take(tip ? LONGEST_BRANCH : 0));
    for (const commit of this.#firstParents(tip).take(LONGEST_BRANCH)) {
      if (trunk.has(commit) || before.has(commit)) break;
      if (this.entries.get(commit)?.said) return true;
    }
    return false;
  }
}

function isOfNote({ isFix, reverts }: Said): boolean {
  return isFix || reverts !== undefined;
}

function entryOf({ date, message, changes }: CommitChanges): Entry {
  const own = changes.filter(({ file }) => isOwnCode(file));
  const renames = own.flatMap(({ was, file }): [string, string][] => was ? [[was, file]] : []);
  const born = own.filter(({ before }) => !before).map(({ file }) => file);
  const edited = own.filter(({ before, after }) => before && after && before !== after);
  const said = edited.length > 0 && edited.length <= MOST_FILES && readMessage(message);
  const hasTest = changes.some(({ file, after }) => after && isTest(file));
  return {
    ...renames.length > 0 && { renames },
    ...born.length > 0 && { born },
    ...said && isOfNote(said) && { said: { ...said, date, hasTest, changes: edited } },
  };
}
