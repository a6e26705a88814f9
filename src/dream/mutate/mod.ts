/** The dreamer that needs no model: it changes the code in small ways, and notes what the tests let through. */
import { join } from "node:path";
import { checkOutAll } from "../../git/experiment.ts";
import { findRepository, untrackedPaths } from "../../git/worktree.ts";
import { Cache } from "../../store/cache.ts";
import { TargetSkipped } from "../errors.ts";
import { removeAll } from "../machine/folders.ts";
import { realPath } from "../machine/paths.ts";
import { openSandbox } from "../machine/sandbox.ts";
import { worktreeWith } from "../machine/worktree.ts";
import type { Dreamer, DreamerOptions, DreamTask } from "../types.ts";
import { Quota } from "./choose.ts";
import { isMutable } from "./dialects.ts";
import { type CoverageSource, Experiment } from "./experiment.ts";
import { WorkingCopy } from "./working_copy.ts";
import { TooSlow } from "./refusals.ts";
import { resultOf } from "./report.ts";
import { measureCoverage, type TestCoverage } from "./coverage.ts";

/** A quicker suite is traced again in each campaign, which also shows that the tests are still green. */
const WORTH_KEEPING_MS = 20_000;
/** Raise it when `TestCoverage` or the choice of traced blocks changes. */
const COVERAGE_VERSION = 2;

export const accepts = isMutable;

export async function open(options: DreamerOptions): Promise<Dreamer> {
  const [sandbox, repository] = await Promise.all([
    openSandbox(options.sandbox, options.warn),
    findRepository(options.root),
  ]);
  const coverageAt = cachedCoverage(new Cache(options.cache, () => true));
  const quota = new Quota();
  let hasDreamt = false;
  return {
    async dream(job) {
      const { scratch, task, signal } = job;
      const tree = worktreeWith(repository, scratch);
      const copy = await WorkingCopy.open(tree, sandbox, signal);
      const installed = new Set(await untrackedPaths(tree));
      const experiment = new Experiment(job, copy, options, coverageAt(task), quota);
      const outcomes = await experiment.run().catch((error) => {
        // After a dream has finished, running out of time is the normal end of a campaign.
        throw hasDreamt && error instanceof TooSlow
          ? new TargetSkipped("There was no time left to run the tests.")
          : error;
      });
      hasDreamt = true;

      // The branch gets the changes that survived, and nothing that the tests wrote.
      for (const dropping of await untrackedPaths(tree)) {
        const place = join(tree.top, dropping);
        if (!installed.has(dropping) && realPath(join(place, "..")) === join(place, "..")) await removeAll(place);
      }
      await checkOutAll(tree);
      copy.write(copy.changesFor(outcomes.flatMap(({ confirmed }) => confirmed.flatMap(({ mutants }) => mutants))));
      return resultOf(outcomes, experiment.skipped, copy, task.base);
    },
  };
}

/** Measures a suite's coverage once for each commit. */
function cachedCoverage(cache: Cache): (task: DreamTask) => CoverageSource {
  const taken = new Map<string, Promise<TestCoverage>>();
  return ({ base: commit, change }) => (copy, suite, deadline) => {
    const key = `${suite.language} ${suite.command}`;
    const stamp = `${COVERAGE_VERSION} ${commit}`;
    const take = async () => {
      const kept = cache.get<TestCoverage>("surveys", key, stamp);
      if (kept) return kept;
      const coverage = await measureCoverage(copy, suite, deadline, change !== undefined);
      return coverage.complete && coverage.durationMs > WORTH_KEEPING_MS
        ? cache.set("surveys", key, stamp, coverage)
        : coverage;
    };
    if (!taken.has(stamp + key)) taken.set(stamp + key, take());
    return taken.get(stamp + key)!;
  };
}
