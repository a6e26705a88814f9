/** Runs the project's tests on one commit after another, in a clean worktree that no agent has touched. */
import { join, normalize } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { UserError } from "../../errors.ts";
import { readIfThere } from "../../files.ts";
import { trackedFiles } from "../../git/experiment.ts";
import { quote } from "../../text.ts";
import { plainPath } from "../evidence/files.ts";
import { removeAll } from "../machine/folders.ts";
import { openWorktree, type Worktree, type WorktreeOptions } from "../machine/worktree.ts";
import { languageOf } from "../mutate/dialects.ts";
import { findSuite } from "../mutate/suite.ts";
import { type Changes, WorkingCopy } from "../mutate/working_copy.ts";
import { naming, readResults, type Results } from "./results.ts";

export interface TestRun extends Results {
  isGreen: boolean;
  timedOut: boolean;
  durationMs: number;
  /** Whole, with the worktree's paths made relative. */
  output: string;
}

export interface SuiteOptions extends Pick<WorktreeOptions, "root" | "sandbox" | "setupCommand" | "signal"> {
  testCommand?: string;
}

const FIRST_RUN_LIMIT_MS = 30 * 60_000;
/** A later run gets this, and ten times what the first took. */
const LEAST_LIMIT_MS = 60_000;

export class Suite {
  #limitMs?: number;

  private constructor(
    private options: SuiteOptions,
    readonly worktree: Worktree,
    /** As the project has it at the user's commit. */
    readonly command: string,
    private script: string,
    /** The project's files that the command names. */
    readonly runners: string[],
  ) {}

  /** The suite that tests `file` at a commit. */
  static async open(options: SuiteOptions, commit: string, file: string): Promise<Suite> {
    const worktree = await openWorktree({ ...options, commit, name: "tests" });
    try {
      const files = await trackedFiles(worktree.path);
      const found = languageOf(file) ? findSuite(worktree.path, files, file) : null;
      const whole = found?.typeCheck ? `(${found.typeCheck}) && ${found.command}` : found?.command;
      const command = options.testCommand ?? whole;
      if (!command) throw new UserError(`No tests were found for ${file}; say how they are run with --test-command.`);
      const folder = options.testCommand ? "." : found!.folder;
      const script = /\b(?:npm|pnpm|yarn)\b/.test(command) ? testScriptIn(join(worktree.path, folder)) : "";
      const words = `${command} ${script}`.split(/[\s"';&|()=]+/).map((word) => normalize(join(folder, word)));
      return new Suite(
        options,
        worktree,
        command,
        script,
        files.filter((each) => words.includes(each)),
      );
    } catch (error) {
      await worktree.remove();
      throw error;
    }
  }

  /** `alter` gives other texts to some files, for this run alone. */
  async run(commit: string, alter?: (copy: WorkingCopy) => Promise<Changes>): Promise<TestRun> {
    const { worktree, options: { sandbox, signal } } = this;
    await worktree.reset(commit);
    await worktree.relink();
    const copy = await WorkingCopy.open(worktree, sandbox, signal);
    // Through a file, since the middle of a long output would be cut.
    const log = join(copy.logs, "tests.log");
    await removeAll(log);
    const command = `(${naming(this.command, this.script)}\n) > ${quote(log)} 2>&1`;
    const ran = await copy.run(command, await alter?.(copy) ?? new Map(), this.#limitMs ?? FIRST_RUN_LIMIT_MS);
    const { exitCode, timedOut, durationMs } = ran;
    this.#limitMs ??= LEAST_LIMIT_MS + 10 * durationMs;
    const printed = (plainPath(copy.logs, "tests.log") && readIfThere(log)) ?? ran.output;
    const output = stripVTControlCharacters(printed).replaceAll(`${worktree.path}/`, "");
    return { ...readResults(output), isGreen: exitCode === 0, timedOut, durationMs, output };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.worktree.remove();
  }
}

function testScriptIn(folder: string): string {
  try {
    return String(JSON.parse(readIfThere(join(folder, "package.json")) ?? "{}").scripts?.test ?? "");
  } catch {
    // npm says what is wrong with the file when the tests are run.
    return "";
  }
}

/** The tests that a change turns from failing to passing, and those that pass either way. */
export interface Turned {
  failToPass: string[];
  passToPass: string[];
}

/**
 * From three runs: the old tests on the old code, and the new tests on the old code and on the new. Where the runner
 * names no test, the whole command stands as one.
 */
export function turned(command: string, before: TestRun, unfixed: TestRun, after: TestRun): Turned {
  const [had, passes, fails] = [before.passed, unfixed.passed, unfixed.failed].map((names) => new Set(names));
  // An old test that did not get to run, since a new one failed first, is not what the change has turned.
  const isTurned = (name: string) => !passes.has(name) && (fails.has(name) || !had.has(name));
  const failToPass = unfixed.isGreen ? [] : after.passed.filter(isTurned);
  const isUnnamed = failToPass.length === 0 && !unfixed.isGreen && after.isGreen && before.isGreen;
  return {
    failToPass: isUnnamed ? [command] : failToPass,
    passToPass: after.passed.filter((name) => passes.has(name)),
  };
}
