/** Does what a dream does before its first experiment, and says what is in the way. */
import type { Project } from "../../notes/project.ts";
import { plural } from "../../text.ts";
import { checkCanMark } from "../archive/origin.ts";
import { DreamerUnavailable } from "../errors.ts";
import { openSandbox } from "../machine/sandbox.ts";
import { openWorktree } from "../machine/worktree.ts";
import { measureCoverage } from "./coverage.ts";
import { blameThoroughly } from "./diagnosis.ts";
import { isMutable } from "./dialects.ts";
import { describeSetAside } from "./left_out.ts";
import { gist, Red } from "./refusals.ts";
import { findSuite, type Suite } from "./suite.ts";
import { WorkingCopy } from "./working_copy.ts";

export interface Verdict {
  status: "ok" | "warning" | "error";
  message: string;
}

const LIMIT_MS = 10 * 60_000;

/** One verdict for each suite. Throws where no worktree can be made. */
export async function rehearse(
  { shadow: { root }, settings, warn }: Project,
  signal?: AbortSignal,
): Promise<Verdict[]> {
  const { setupCommand, testCommand } = settings.dream;
  checkCanMark();
  const sandbox = await openSandbox(settings.dream.sandbox, warn);
  const worktree = await openWorktree({ root, commit: "HEAD", name: "doctor", sandbox, setupCommand, signal });
  try {
    const copy = await WorkingCopy.open(worktree, sandbox, signal);
    const suites = new Map<string, Suite>();
    const oneOfEachFolder = new Map(copy.files.filter(isMutable).map((file) => [file.replace(/[^/]*\./, ""), file]));
    for (const file of oneOfEachFolder.values()) {
      const suite = findSuite(worktree.path, copy.files, file, testCommand);
      if (suite) suites.set(`${suite.language} ${suite.command}`, suite);
    }
    if (suites.size === 0) {
      const message = oneOfEachFolder.size > 0
        ? `No test command was found; set "testCommand", or dream with --agent.`
        : "No code in Python, JavaScript, TypeScript, Go or Rust is committed; dream with --agent.";
      return [{ status: "error", message }];
    }
    const verdicts: Verdict[] = [];
    for (const suite of suites.values()) verdicts.push(await trySuite(copy, suite));
    // A dream goes on with the suites that it can use.
    const canDream = verdicts.some(({ status }) => status !== "error");
    return verdicts.map((each) => canDream && each.status === "error" ? { ...each, status: "warning" } : each);
  } finally {
    await worktree.remove();
  }
}

async function trySuite(copy: WorkingCopy, suite: Suite): Promise<Verdict> {
  const deadline = Date.now() + LIMIT_MS;
  try {
    const coverage = await measureCoverage(copy, suite, deadline);
    const { command } = suite.adjusted({ ...coverage, setAside: [] });
    const files = plural(Object.keys(coverage.reach).length, "file");
    const pass = `(${command}) pass in ${(coverage.durationMs / 1000).toFixed(1)} s, and run ${files}.`;
    if (coverage.setAside.length === 0) return { status: "ok", message: `The tests ${pass}` };
    const run = await copy.run(command, new Map(), deadline - Date.now());
    const aside = describeSetAside(coverage.setAside);
    const why = run.exitCode === 0
      ? "Those passed on another run, so they are flaky."
      : `Those fail${gist(copy, run)}. ${await blameThoroughly({ copy, command, run, deadline })}`;
    return { status: "warning", message: `A dream can run: all but some of the tests ${pass} ${aside} ${why}` };
  } catch (error) {
    if (!(error instanceof DreamerUnavailable)) throw error;
    const message = error instanceof Red ? `${error.fact} ${await blameThoroughly(error.failure)}` : error.message;
    return { status: "error", message };
  }
}
