import { join } from "node:path";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { openWorktree } from "../../../src/dream/machine/worktree.ts";
import { WorkingCopy } from "../../../src/dream/mutate/working_copy.ts";
import { open } from "../../../src/dream/mutate/mod.ts";
import { replayMutations } from "../../../src/dream/mutate/replay.ts";
import { findSuite } from "../../../src/dream/mutate/suite.ts";
import { measureCoverage } from "../../../src/dream/mutate/coverage.ts";
import { parseAnchor } from "../../../src/format/anchor.ts";
import { Cache } from "../../../src/store/cache.ts";

const sandbox = await openSandbox("auto", () => {});

async function inWorktree({ root, base }, use) {
  const worktree = await openWorktree({ root, commit: "HEAD", name: "mutate", sandbox, base: join(base, "dreams") });
  try {
    return await use(worktree);
  } finally {
    await worktree.remove();
  }
}

/** One dream about some targets, in a real worktree. Gives its result, with what it left for the branch as `commit`. */
export function dream(
  repo,
  targets,
  { testCommand = undefined, aimed = true, notes = [], timeMs = 600_000, signal = undefined, log = () => {} } = {},
) {
  return inWorktree(repo, async (worktree) => {
    const warnings = [];
    const cache = join(repo.base, "cache");
    const known = { notes, preferences: [], reports: [] };
    const dreamer = await open({
      root: repo.root,
      testCommand,
      sandbox: "auto",
      cache,
      warn: (text) => warnings.push(text),
    });
    const [task, ...others] = targets.map((target) => ({ target: parseAnchor(target), known, aimed }));
    const result = await dreamer.dream({
      task: { ...task, base: repo.git("rev-parse", "HEAD") },
      worktree: worktree.path,
      scratch: worktree.scratch,
      env: worktree.env,
      deadline: Date.now() + timeMs,
      signal: signal ?? new AbortController().signal,
      log,
      fixesOf: () => Promise.resolve([]),
      nextTarget: () => Promise.resolve(others.shift() ?? null),
    });
    const lines = result.discoveries.map(({ anchor, text }) => `${anchor}: ${text}`).sort();
    return { ...result, lines, warnings, commit: await worktree.snapshot() };
  });
}

/** Leaves the real coverage of a file's tests for the next dream, which says that they took `durationMs`. */
export function keepCoverage(repo, file, durationMs) {
  return inWorktree(repo, async (worktree) => {
    const copy = await WorkingCopy.open(worktree, sandbox);
    const suite = findSuite(worktree.path, copy.files, file);
    const coverage = { ...await measureCoverage(copy, suite, Date.now() + 600_000), durationMs };
    new Cache(join(repo.base, "cache"), () => true)
      .set("surveys", `${suite.language} ${suite.command}`, `2 ${repo.git("rev-parse", "HEAD")}`, coverage);
  });
}

/** Replays receipts on the repository's HEAD. */
export function replay(repo, receipts, options = {}) {
  return inWorktree(repo, async (worktree) => {
    const commit = repo.git("rev-parse", "HEAD");
    const replays = [];
    for (const receipt of receipts) {
      replays.push(await replayMutations(receipt, { worktree, commit, sandbox, ...options }));
    }
    return replays;
  });
}
