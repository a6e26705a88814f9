/**
 * Where worktrees live, and who owns each. A folder holds `tree/<name>`, `scratch`, a record, and a lock that its
 * process holds: the system frees a lock at death, and no reused process id can pass for a live owner.
 */
import { mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../errors.ts";
import { findRepository, linkedWorktrees, type Repository } from "../../git/worktree.ts";
import { hash } from "../../hash.ts";
import { removeAll, temporaryFolder } from "./folders.ts";
import { entryAt, isWithin, namesIn, realPath } from "./paths.ts";

const recordSchema = z.object({
  name: z.string(),
  keep: z.boolean(),
  top: z.string(),
  gitDir: z.string(),
  branch: z.string().nullable(),
  prefix: z.string(),
  /** From the top: what is spared by a reset and left out of a commit. */
  dependencies: z.array(z.string()),
  /** Those of them that are folders of links into the user's checkout. */
  links: z.array(z.string()),
  /** Files that are copied from the user's checkout, and the paths that they are under. None is committed. */
  copies: z.object({ paths: z.array(z.string()), files: z.array(z.string()) }).default({ paths: [], files: [] }),
  setupCommand: z.string().optional(),
  secrets: z.array(z.string()),
});

export type WorktreeRecord = z.infer<typeof recordSchema>;

export interface Lease {
  folder: string;
  lock: Deno.FsFile;
}

/** A folder with no lock is left alone for this long, since its owner may be about to make one. */
const UNLOCKED_GRACE_MS = 60_000;

function shelfName({ common }: Repository): string {
  return `repository-${hash(common)}`;
}

function shelfPath(repository: Repository, base = Deno.env.get("DREAM_WORKTREE_BASE")): string {
  return join(base ? resolve(base) : temporaryFolder("worktrees"), shelfName(repository));
}

export function takeLease(repository: Repository, label: string, base?: string): Lease {
  const shelf = shelfPath(repository, base);
  let existing = shelf;
  while (!realPath(existing)) existing = dirname(existing);
  if (isWithin(repository.checkout, realPath(existing)!)) {
    throw new UserError(
      `Worktrees would go in ${dirname(shelf)}, inside the repository; set DREAM_WORKTREE_BASE to a folder outside it.`,
    );
  }
  mkdirSync(shelf, { recursive: true, mode: 0o700 });
  const prefix = `${label.replace(/[^\w-]+/g, "-").slice(0, 80)}-`;
  const folder = Deno.makeTempDirSync({ dir: Deno.realPathSync(shelf), prefix });
  const lock = Deno.openSync(join(folder, "locking"), { createNew: true, write: true });
  lock.lockSync(true);
  Deno.renameSync(join(folder, "locking"), join(folder, "lock"));
  return { folder, lock };
}

export function writeRecord(folder: string, record: WorktreeRecord): void {
  Deno.writeTextFileSync(join(folder, "worktree.json"), JSON.stringify(record));
}

export function readRecord(folder: string): WorktreeRecord | null {
  try {
    return recordSchema.parse(JSON.parse(Deno.readTextFileSync(join(folder, "worktree.json"))));
  } catch {
    return null;
  }
}

/** The folders of our worktrees: those that git knows, under whatever base, and those that never got that far. */
export function leasedFolders(repository: Repository, base?: string): string[] {
  const shelf = shelfPath(repository, base);
  const known = linkedWorktrees(repository).map(({ top }) => dirname(dirname(top)))
    .filter((folder) => basename(dirname(folder)) === shelfName(repository));
  return [...new Set([...known, ...namesIn(shelf).map((name) => join(realPath(shelf) ?? shelf, name))])];
}

/** Removes a worktree's folder and git's note of it. Its branch stays. */
export async function vacate(repository: Repository, folder: string): Promise<void> {
  const ours = linkedWorktrees(repository).filter(({ top }) => isWithin(folder, top));
  await removeAll(join(folder, "worktree.json"));
  await removeAll(join(folder, "tree"));
  for (const { gitDir } of ours) await removeAll(gitDir);
  await removeAll(folder);
}

/** Removes the worktrees whose process has died, but for those opened with `keep`. Gives their folders. */
export async function sweepWorktrees(root: string, base?: string): Promise<string[]> {
  const repository = await findRepository(root);
  const swept: string[] = [];
  for (const folder of leasedFolders(repository, base)) {
    using lock = await Deno.open(join(folder, "lock")).catch(() => null);
    const age = Date.now() - (entryAt(folder)?.mtime?.getTime() ?? 0);
    const live = lock ? !lock.tryLockSync(true) : age < UNLOCKED_GRACE_MS;
    if (live || readRecord(folder)?.keep) continue;
    await vacate(repository, folder);
    swept.push(folder);
  }
  return swept;
}
