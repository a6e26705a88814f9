/** The dreamer that needs no model: it changes the code in small ways, and notes what the tests let through. */
import { join } from "node:path";
import { checkOutAll } from "../../git/experiment.ts";
import { findRepository, linkedWorktrees, untrackedPaths } from "../../git/worktree.ts";
import { Cache } from "../../store/cache.ts";
import { TargetSkipped } from "../errors.ts";
import { removeAll } from "../machine/folders.ts";
import { isWithin, realPath } from "../machine/paths.ts";
import { openSandbox } from "../machine/sandbox.ts";
import type { Dreamer, DreamerOptions } from "../types.ts";
import { isMutable } from "./dialects.ts";
import { Experiment, type Surveyor } from "./experiment.ts";
import { Lab } from "./lab.ts";
import { TooSlow } from "./refusals.ts";
import { resultOf } from "./report.ts";
import { takeSurvey, type TestCoverage } from "./coverage.ts";

/** A quicker survey is taken anew in each campaign, which also shows that the tests are still green. */
const WORTH_KEEPING_MS = 20_000;
/** Changes with what a survey holds, or with which blocks are traced. */
const SURVEY_VERSION = 1;

export const accepts = isMutable;

export async function open(options: DreamerOptions): Promise<Dreamer> {
  const [sandbox, repository] = await Promise.all([
    openSandbox(options.sandbox, options.warn),
    findRepository(options.root),
  ]);
  const surveyorAt = surveyors(new Cache(options.cache, () => true));
  let hasDreamt = false;
  return {
    async dream(job) {
      const { worktree: path, scratch, env, task, signal } = job;
      const tree = { ...linkedWorktrees(repository).find(({ top }) => isWithin(top, path))!, branch: null };
      const lab = await Lab.open({ path, top: tree.top, checkout: repository.checkout, scratch, env }, sandbox, signal);
      const installed = new Set(await untrackedPaths(tree));
      const experiment = new Experiment(job, lab, options, surveyorAt(task.base));
      const outcomes = await experiment.run().catch((error) => {
        // The end of a campaign that has gone well is no failure.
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
      lab.write(lab.changesFor(outcomes.flatMap(({ confirmed }) => confirmed.flatMap(({ mutants }) => mutants))));
      return resultOf(outcomes, experiment.skipped, lab, task.base);
    },
  };
}

/** Surveys a suite once for each commit. */
function surveyors(cache: Cache): (commit: string) => Surveyor {
  const taken = new Map<string, Promise<TestCoverage>>();
  return (commit) => (lab, suite, deadline) => {
    const key = `${suite.language} ${suite.command}`;
    const stamp = `${SURVEY_VERSION} ${commit}`;
    const take = async () => {
      const kept = cache.get<TestCoverage>("surveys", key, stamp);
      if (kept) return kept;
      const survey = await takeSurvey(lab, suite, deadline);
      return survey.complete && survey.durationMs > WORTH_KEEPING_MS
        ? cache.set("surveys", key, stamp, survey)
        : survey;
    };
    if (!taken.has(stamp + key)) taken.set(stamp + key, take());
    return taken.get(stamp + key)!;
  };
}
