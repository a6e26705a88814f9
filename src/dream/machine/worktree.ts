import { mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../errors.ts";
import { pushBanFor, writePushBan } from "../../git/no_push.ts";
import { resolveCommit } from "../../git/run.ts";
import {
  addWorktree,
  cleanWorktree,
  commitWorktree,
  createBranch,
  findRepository,
  ignoredPaths,
  isTracked,
  type Linked,
  patternFor,
  pinnedTo,
  type Repository,
  resetWorktree,
  restoreFiles,
  snapshot,
  submodulePaths,
  untrackedPaths,
} from "../../git/worktree.ts";
import { DreamerUnavailable } from "../errors.ts";
import { declareWorktree, isSecret } from "./access.ts";
import { copyFolder, dependencyFolders, linkFolders, type Tops, variablesFor } from "./dependencies.ts";
import { removeAll, unlockFolders } from "./folders.ts";
import { chooseCopies, copyMissing } from "./ignored.ts";
import { leasedFolders, readRecord, takeLease, vacate, type WorktreeRecord, writeRecord } from "./lease.ts";
import { entryAt, namesIn, realPath } from "./paths.ts";
import type { Sandbox } from "./sandbox.ts";
import { movePackageMap, PNP_MAP } from "./yarn.ts";

export { sweepWorktrees } from "./lease.ts";

export interface WorktreeOptions {
  /** The shadow's root in the user's checkout. */
  root: string;
  commit: string;
  /** A branch to create at `commit`. It outlives the worktree. */
  branch?: string;
  name: string;
  namespace?: string;
  setupCommand?: string;
  sandbox: Sandbox;
  signal?: AbortSignal;
  /** The worktree outlives this process, and `reopenWorktree` finds it by its name. */
  keep?: boolean;
  /** Overrides `DREAM_WORKTREE_BASE`. */
  base?: string;
}

export interface Worktree extends Linked {
  /** The shadow's root within it. */
  path: string;
  /** The top of the user's checkout. */
  checkout: string;
  /** An empty folder outside it, removed with it. */
  scratch: string;
  /** Extra variables for the commands that run in it. */
  env: Record<string, string>;
  /** The `env` for any git call of ours in it, once other code has run there. */
  gitEnv: Record<string, string>;
  /** Back to a clean checkout, by default of the commit that it is on. Dependencies stay. */
  reset(commit?: string): Promise<void>;
  /** Commits all but dependencies, caches and ignored files. Gives the new commit, or the old one if nothing changed. */
  commit(message: string): Promise<string>;
  /** As `commit`, but no branch moves and the index stays: for trying a probe on the experiment so far. */
  snapshot(): Promise<string>;
  /** Makes the links to dependencies anew, dropping whatever was written among them. */
  relink(): Promise<void>;
  /** Puts copies in the place of the links to `node_modules`, from now on. False if that changes nothing. */
  copyPackages(): Promise<boolean>;
  /**
   * Puts back what a command removed or changed, but for some files, from the shadow's root. Unlike a reset, it leaves
   * what is new, and gives those paths from the top.
   */
  mend(spared: string[], options: Pick<WorktreeOptions, "sandbox" | "signal">): Promise<string[]>;
  /** Whether a file, from the shadow's root, is in the commit that it is on. */
  tracks(file: string): Promise<boolean>;
  remove(): Promise<void>;
}

/** Never committed, whatever the project ignores. */
export const DROPPINGS = `node_modules .venv __pycache__ *.pyc .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox
  *.egg-info .coverage .nyc_output .eslintcache *.tsbuildinfo .gradle .DS_Store`.split(/\s+/);

const SETUP_LIMIT_MS = 30 * 60_000;

/** A checkout of `commit` outside the repository, with the project's dependencies. */
export async function openWorktree(options: WorktreeOptions): Promise<Worktree> {
  const { root, name, namespace, setupCommand, signal, branch = null, keep = false } = options;
  const [repository, commit] = await Promise.all([findRepository(root), commitNamed(root, options.commit)]);
  const { checkout, common, prefix } = repository;
  const { folder, lock } = takeLease(repository, namespace ? `${namespace}-${name}` : name, options.base);
  try {
    const top = join(folder, "tree", basename(checkout));
    const [tree, untracked, ignored] = await Promise.all([
      addWorktree(repository, top, commit),
      untrackedPaths(checkout),
      setupCommand ? [] : ignoredPaths(checkout),
    ]);
    mkdirSync(join(folder, "scratch"));
    writePushBan(tree);
    await restoreRoot(top, prefix);
    const submodules = await submodulePaths(tree);
    const copied = chooseCopies({ checkout, top }, submodules, ignored);
    const copies = { paths: [...copied.keys()], files: [...copied.values()].flat() };
    supplyCopies({ checkout, top }, copies.files);
    const links = linkFolders({ checkout, top }, [
      ...setupCommand ? [] : dependencyFolders(checkout, untracked),
      ...submodules.filter((path) => !copied.has(path)),
    ]);
    const dependencies = [...links];
    const secrets = [
      ...untracked.filter((path) => isSecret(basename(path)) && !dependencies.includes(path) && !copied.has(path))
        .map((path) => join(checkout, path)),
      ...["config", "config.worktree", "modules", "FETCH_HEAD"].map((file) => join(common, file)),
    ];
    const record = { ...tree, name, keep: false, prefix, dependencies, links, copies, setupCommand, secrets };
    if (setupCommand) {
      dependencies.push(...await setUp(worktreeFrom(repository, folder, record), setupCommand, options));
    }
    signal?.throwIfAborted();
    // The branch comes last, so that a failure leaves none behind.
    if (branch) await createBranch(tree, branch);
    const ready = { ...record, branch, keep };
    writeRecord(folder, ready);
    return worktreeFrom(repository, folder, ready, lock);
  } catch (error) {
    await vacate(repository, folder).finally(() => lock.close());
    throw error;
  }
}

/** The worktree that was opened with `keep` under this name, or null if it is gone. */
export async function reopenWorktree({ root, name }: { root: string; name: string }): Promise<Worktree | null> {
  const repository = await findRepository(root);
  for (const folder of leasedFolders(repository)) {
    const record = readRecord(folder);
    if (record?.keep && record.name === name && entryAt(record.top)) return worktreeFrom(repository, folder, record);
  }
  return null;
}

/** The open worktree that has this scratch folder. */
export function worktreeWith(repository: Repository, scratch: string): Worktree {
  return worktreeFrom(repository, dirname(scratch), readRecord(dirname(scratch))!);
}

function supplyCopies(tops: Tops, files: string[]): void {
  for (const file of copyMissing(tops, files)) {
    if (PNP_MAP.test(file) && entryAt(join(tops.top, file))?.isFile) movePackageMap(tops, file);
  }
}

function worktreeFrom(repository: Repository, folder: string, record: WorktreeRecord, lock?: Deno.FsFile): Worktree {
  const { checkout, common } = repository;
  const { top, gitDir, branch, prefix, dependencies, links, copies, setupCommand, secrets } = record;
  const tops = { checkout, top };
  const tree = { top, gitDir, branch };
  const path = resolve(top, prefix);
  const linked = links.flatMap((each) => realPath(join(checkout, each)) ?? []);
  declareWorktree({ top, readable: [checkout, common, ...linked], secrets });
  // Cargo's output is as slow to make again as dependencies are.
  const built = [path, top].some((each) => entryAt(join(each, "Cargo.toml"))) ? ["target/"] : [];
  const spared = () => [...dependencies.map(patternFor), ...built];
  const leftOut = () => [...spared(), ...copies.paths.map(patternFor), ...DROPPINGS];
  // If a parent folder had become a link, a removal would delete files elsewhere.
  const isPlain = (each: string) => realPath(dirname(join(top, each))) === dirname(join(top, each));
  const sizeOf = (each: string) => entryAt(join(top, each)) ? 1 + namesIn(join(top, each)).length : 0;
  let sizes = dependencies.map(sizeOf);
  const packages = links.filter((each) => basename(each) === "node_modules");
  let copiesPackages = false;
  let removal: Promise<void> | undefined;
  const worktree: Worktree = {
    ...tree,
    path,
    checkout,
    scratch: join(folder, "scratch"),
    env: { ...variablesFor(tops, path, dependencies), ...pushBanFor(tree) },
    gitEnv: pinnedTo(tree),
    async reset(revision) {
      const commit = revision === undefined ? "HEAD" : await commitNamed(checkout, revision);
      const attempt = async () => {
        await resetWorktree(tree, commit);
        await cleanWorktree(tree, spared());
      };
      // Git cleans nothing in a submodule's folder.
      for (const each of copies.paths.filter(isPlain)) await removeAll(join(top, each));
      await attempt().catch(() => (unlockFolders(top), attempt()));
      await restoreRoot(top, prefix);
      supplyCopies(tops, copies.files);
    },
    async commit(message) {
      await restoreRoot(top, prefix);
      return await commitWorktree(tree, message, leftOut());
    },
    snapshot: () => snapshot(top, leftOut(), pinnedTo(tree)),
    async relink() {
      const ours = links.filter(isPlain);
      for (const each of ours) await removeAll(join(top, each));
      for (const each of ours) if (copiesPackages && packages.includes(each)) await copyFolder(tops, each);
      linkFolders(tops, links);
      sizes = dependencies.map(sizeOf);
    },
    async copyPackages() {
      if (copiesPackages || packages.length === 0) return false;
      copiesPackages = true;
      await worktree.relink();
      return true;
    },
    async mend(files, options) {
      await restoreRoot(top, prefix);
      const untracked = await restoreFiles(tree, files.map((file) => prefix + file));
      supplyCopies(tops, copies.files);
      if (dependencies.some((each, at) => sizeOf(each) < sizes[at])) {
        await worktree.relink();
        if (setupCommand) {
          await cleanWorktree(tree, [...links.map(patternFor), ...built]);
          await setUp(worktree, setupCommand, options);
          sizes = dependencies.map(sizeOf);
        }
      }
      const ours = new Set([...dependencies, ...copies.paths]);
      return untracked.filter((each) => !ours.has(each));
    },
    tracks: (file) => isTracked(tree, prefix + file),
    remove: () => removal ??= vacate(repository, folder).finally(() => lock?.close()),
  };
  return worktree;
}

async function commitNamed(root: string, revision: string): Promise<string> {
  const commit = await resolveCommit(root, revision);
  if (commit) return commit;
  await findRepository(root);
  throw new UserError(`This repository has no commit ${revision}; commit the code, or fetch that commit.`);
}

/** Makes the way to the shadow's root plain folders, with no repository among them that git could take for ours. */
async function restoreRoot(top: string, prefix: string): Promise<void> {
  let folder = top;
  for (const name of prefix.split("/").filter(Boolean)) {
    folder = join(folder, name);
    if (!entryAt(folder)?.isDirectory) await removeAll(folder);
    mkdirSync(folder, { recursive: true });
    await removeAll(join(folder, ".git"));
  }
}

/** Runs the setup command, and gives the paths that it made. */
async function setUp(
  worktree: Worktree,
  command: string,
  { sandbox, signal }: Pick<WorktreeOptions, "sandbox" | "signal">,
): Promise<string[]> {
  const { path, top, env } = worktree;
  const options = { cwd: path, env, writable: [top], signal, timeoutMs: SETUP_LIMIT_MS };
  const { exitCode, output, timedOut } = await sandbox.run(command, { role: "setup", ...options });
  signal?.throwIfAborted();
  if (exitCode === 0) {
    // A lockfile that it rewrote is no part of any experiment.
    await resetWorktree(worktree, "HEAD");
    return await untrackedPaths(worktree);
  }
  const how = timedOut ? "ran out of time" : `exited ${exitCode}`;
  const last = output.trim().slice(-400).replace(/\s+/g, " ");
  throw new DreamerUnavailable(
    `The setup command "${command}" ${how}${last && ` (${last})`}; mend it, or change "setupCommand".`,
  );
}
