/** The past fixes of a repository as of one commit. Reading them walks history, as far as the cache has not. */
import { readLocalBlobs } from "../../git/objects.ts";
import type { Shadow } from "../../store/shadow.ts";
import { decode } from "../../text.ts";
import type { Codebase } from "../codebase.ts";
import { type Hunk, hunksBetween } from "./hunks.ts";
import { FixLog, type LoggedFix } from "./log.ts";
import { type Filled, historyStamp, lastFilled, type PastFix, storedFixes, VERSION } from "./stored.ts";
import { tokenize } from "./tokens.ts";

/** A larger change is a rewrite, in which the lines that mend the bug cannot be told from the rest. */
const MOST_TOKENS = 600;
const MOST_HUNKS = 12;
const MOST_BYTES = 1_000_000;
/** So many fixes are read from git at once, which bounds the memory that their versions take. */
const STEP = 100;

export class FixHistory {
  private constructor(private shadow: Shadow, readonly commit: string, readonly log: FixLog, private isHead: boolean) {}

  /** `commit` is a full id, by default HEAD's. Null with no git, or no commit yet. It may throw a `GitError`. */
  static async at({ shadow, past }: Pick<Codebase, "shadow" | "past">, commit?: string): Promise<FixHistory | null> {
    const head = await past.head();
    if (!head) return null;
    return new FixHistory(shadow, commit ?? head, await FixLog.read(shadow, commit ?? head), (commit ?? head) === head);
  }

  /** Those that may have fixes, deleted ones among them. */
  files(): string[] {
    return [...this.log.byFile.keys()];
  }

  /** The fixes and reverts of a file, latest first, under all the names that it has had. */
  async of(file: string): Promise<PastFix[]> {
    return (await this.ofAll([file])).get(file)!;
  }

  async ofAll(files: string[]): Promise<Map<string, PastFix[]>> {
    const { root, cache } = this.shadow;
    const keyOf = ({ before, after }: LoggedFix) => `${before} ${after}`;
    const logged = (file: string) => this.log.byFile.get(file) ?? [];
    const stored = new Map(files.map((file) => [file, storedFixes(this.shadow, file)]));
    const hunks = new Map([...stored.values()].flat().map((fix) => [keyOf(fix), fix.hunks]));
    const unread = files.flatMap(logged).filter((fix) => !hunks.has(keyOf(fix)));
    for (let at = 0; at < unread.length; at += STEP) {
      const step = unread.slice(at, at + STEP);
      const blobs = await readLocalBlobs(root, step.flatMap(({ before, after }) => [before, after]));
      for (const fix of step) {
        const [before, after] = [blobs.get(fix.before), blobs.get(fix.after)];
        // An editor reads fixes too, and must answer meanwhile.
        await new Promise((resolve) => setTimeout(resolve));
        if (before && after) hunks.set(keyOf(fix), await hunksOf(fix, before, after));
      }
    }
    return new Map(files.map((file) => {
      const fixes = logged(file).filter((fix) => hunks.has(keyOf(fix))).map((fix) => ({
        ...fix,
        hunks: hunks.get(keyOf(fix))!,
      }));
      const isNews = JSON.stringify(fixes) !== JSON.stringify(stored.get(file));
      if (this.isHead && isNews) cache.set("fixes", file, VERSION, fixes);
      // A cherry-pick that was merged back is one fix.
      const isFirst = (fix: PastFix) =>
        fixes.find((other) => keyOf(other) === keyOf(fix) && other.subject === fix.subject) === fix;
      return [file, fixes.filter((fix) => fix.hunks.length > 0 && isFirst(fix))];
    }));
  }

  /** Brings the cache up to this commit for every file that `exists`, so that `knownFixes` has them. */
  async fill(exists: (file: string) => boolean): Promise<void> {
    const { shadow } = this;
    const stamp = historyStamp(shadow, this.commit);
    const files = this.files().filter(exists);
    // Those of another branch lose their fixes.
    const found = await this.ofAll([...new Set([...files, ...lastFilled(shadow)?.files ?? []])]);
    shadow.cache.set<Filled>("fix-log", "filled", VERSION, {
      stamp,
      files: files.filter((file) => found.get(file)!.length > 0),
    });
  }
}

async function hunksOf({ file, isWhole }: LoggedFix, before: Uint8Array, after: Uint8Array): Promise<Hunk[]> {
  if (Math.max(before.length, after.length) > MOST_BYTES) return [];
  const hunks = hunksBetween(await tokenize(file, decode(before)), await tokenize(file, decode(after)), isWhole);
  const size = hunks.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
  return size > MOST_TOKENS || hunks.length > MOST_HUNKS ? [] : hunks;
}
