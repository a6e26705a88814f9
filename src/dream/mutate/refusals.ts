/** The errors for a test suite that mutate cannot use: one that fails, is flaky, is too slow or checks nothing. */
import { DreamerUnavailable } from "../errors.ts";
import type { Finished } from "../machine/process.ts";
import { blame, type Failure } from "./diagnosis.ts";
import type { WorkingCopy } from "./working_copy.ts";

export class TooSlow extends DreamerUnavailable {}

/** The tests fail with no change, and setting some aside does not help. */
export class Red extends DreamerUnavailable {
  constructor(readonly failure: Failure, readonly fact: string, cause: string) {
    super(`${fact} ${cause}`);
  }
}

export async function red(copy: WorkingCopy, command: string, run: Finished, deadline: number): Promise<Red> {
  const failure = { copy, command, run, deadline };
  const fact = `The tests (${command}) fail before any change, in the dream's worktree${gist(copy, run)}.`;
  return new Red(failure, fact, await blame(failure));
}

export function redWhenTraced(copy: WorkingCopy, command: string, run: Finished): DreamerUnavailable {
  return new DreamerUnavailable(
    `The tests (${command}) fail on code that logs what runs${gist(copy, run)}, and there was no time to try them on ` +
      `yours as it is; allow more with --time, or give --test-command a command that only runs tests.`,
  );
}

export function brokenByTracing(copy: WorkingCopy, command: string, run: Finished): DreamerUnavailable {
  return new DreamerUnavailable(
    `The tests (${command}) pass, but do not start on code that logs what runs${gist(copy, run)}; ` +
      `give --test-command a command that only runs tests.`,
  );
}

export function flaky(copy: WorkingCopy, command: string, run: Finished): DreamerUnavailable {
  return new DreamerUnavailable(
    `The tests (${command}) are flaky: they both pass and fail with no change${gist(copy, run)}; ` +
      `mend them, or give --test-command a command that leaves the flaky ones out.`,
  );
}

export function tooSlow(command: string, durationMs: number): TooSlow {
  return new TooSlow(
    `The tests (${command}) take ${Math.ceil(durationMs / 1000)} s or more, which leaves no time for experiments; ` +
      `allow three times that with --time and --dream-time, or give --test-command a quicker command.`,
  );
}

export function neverLoaded(command: string): DreamerUnavailable {
  return new DreamerUnavailable(
    `The tests (${command}) pass without running any function of the dream's worktree, so there are none or they load ` +
      `another copy of the code, such as an editable install; make them import it from the current folder, or set ` +
      `"setupCommand".`,
  );
}

export function neverFail(command: string, symbol: string): DreamerUnavailable {
  return new DreamerUnavailable(
    `The tests (${command}) pass even when ${symbol}, which they run, aborts; ` +
      `give --test-command a command that exits with an error when a test fails.`,
  );
}

/** Patterns for the line that explains a failure, the best first: a missing program, module or right, a failed test, an error. */
const TELLING = [
  /^(?:\S*sh|cgo): .*not found/,
  /^Error: stopped for using/,
  /No module named|Cannot find (?:module|package)|\b(?:EROFS|ENOENT|ENOTFOUND|EAI_AGAIN|ECONNREFUSED): ?\w|Read-only file system/,
  /^E +\w*(?:Error|Exception)\b/,
  /^(?:FAIL|ERROR\b|not ok|--- FAIL|✖|error\b)|\bFAILED\b/,
  /^\w*(?:Error|Exception)\b(?!\()/,
];

/** The line of the output that best says what failed. */
export function gist(copy: Pick<WorkingCopy, "tidy">, { output }: Pick<Finished, "output">): string {
  const lines = output.split(/[\r\n]/).map((line) => line.trim()).filter(Boolean);
  const [line = lines.at(-1)] = TELLING.flatMap((pattern) => lines.find((line) => pattern.test(line)) ?? []);
  return line ? ` (${copy.tidy(line).slice(0, 200)})` : "";
}
