/** Runs a receipt of `mutate` again, on other code or other tests. */
import { parseAnchor, printAnchor, resolveSymbol } from "../../format/anchor.ts";
import type { Replay, ReplayOptions } from "../evidence/judge.ts";
import type { Finished } from "../machine/process.ts";
import type { Sandbox } from "../machine/sandbox.ts";
import type { Worktree } from "../machine/worktree.ts";
import type { Mutation, Receipt } from "../types.ts";
import { unbuiltAmong } from "./built.ts";
import { languageOf } from "./dialects.ts";
import { failedToBuild, WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import { lastLines, mutationOf } from "./report.ts";
import { isUnder, occurrenceOf, type ParsedSource, readSource } from "./source.ts";
import { findSuite } from "./suite.ts";
import { OUTSIDE } from "./undo.ts";

export interface MutationReplayOptions extends Pick<ReplayOptions, "anchor" | "signal"> {
  /** A clean checkout of the code to try, as `openWorktree` gives it. Its sources are left as they were. */
  worktree: Worktree;
  /** The commit that it is on, for the new receipt. */
  commit: string;
  sandbox: Sandbox;
  /** The user's own, if any. It is used in place of a partial receipt's command. */
  testCommand?: string;
  /** For one run of the tests. */
  timeoutMs?: number;
}

const SUITE_LIMIT_MS = 30 * 60_000;

/** Whether the tests still let a receipt's mutations through. It is `uncertain` where the code is gone or does not build. */
export async function replayMutations(old: Receipt, options: MutationReplayOptions): Promise<Replay> {
  const { worktree, commit, sandbox, anchor = old.anchor, testCommand, timeoutMs = SUITE_LIMIT_MS, signal } = options;
  const copy = await WorkingCopy.open(worktree, sandbox, signal);
  const { file, symbol: spelled } = parseAnchor(anchor);
  const { problem: _, partial, ...kept } = old;
  // A partial command would miss the tests that were added since.
  const whole = partial && languageOf(file) ? findSuite(worktree.path, copy.files, file, testCommand)?.command : null;
  let receipt: Receipt = {
    ...kept,
    anchor,
    commit,
    command: whole ?? old.command,
    ...partial && !whole && { partial },
  };
  const result = (outcome: Replay["outcome"], reason: string, run?: Finished): Replay => {
    const { exitCode = null, output = "", durationMs = 0 } = run ?? {};
    const seen = { exitCode, output: lastLines(copy, output), durationMs, sandbox: sandbox.name };
    const problem = outcome === "holds" ? {} : { problem: reason };
    return { outcome, reason, receipt: { ...receipt, ...seen, ...problem, at: new Date().toISOString() } };
  };

  const text = languageOf(file) && copy.read(file);
  if (!text) return result("uncertain", `${file} is no longer a source file that can be changed.`);
  const source = await readSource(file, text);
  const symbol = spelled && (resolveSymbol(source.symbols, spelled)[0]?.name ?? spelled);
  const mutants = findAgain(old.mutations ?? [], source, symbol);
  if (!mutants) {
    return result("uncertain", `The code that was changed is no longer in ${printAnchor({ file, symbol })}.`);
  }
  receipt = { ...receipt, mutations: mutants.map((mutant) => mutationOf(mutant, source, symbol)) };

  const run = (mutants: Mutant[]) => copy.run(receipt.command, copy.changesFor(mutants), timeoutMs);
  const changed = await run(mutants);
  if (changed.exitCode === 0) {
    const [unbuilt] = await unbuiltAmong(mutants, copy, receipt.command, timeoutMs);
    return unbuilt
      ? result("uncertain", `${unbuilt.symbol} is not compiled here, so the tests say nothing of it.`, changed)
      : result("holds", "The tests still pass with the change.", changed);
  }
  const clean = await run([]);
  if (clean.exitCode !== 0) {
    return result(
      "broken-environment",
      `The tests ${clean.timedOut ? "run out of time" : "fail"} with no change too.`,
      clean,
    );
  }
  if (changed.timedOut) return result("uncertain", "The tests no longer finish with the change.", changed);
  if (failedToBuild(changed)) return result("uncertain", "The code no longer builds with the change.", changed);
  const again = await run(mutants);
  return again.exitCode === 0
    ? result("broken-environment", "The tests are flaky: they both pass and fail with the change.", changed)
    : result("refuted", "The tests now fail with the change, and pass without it.", again);
}

/**
 * Today's mutants that a receipt means; null if one is gone. They are looked for in the syntax rather than in the text,
 * so that a formatter loses none, a comment that quotes one is not taken for it, and a receipt adds no code of its own.
 */
function findAgain(mutations: Mutation[], source: ParsedSource, symbol: string | null): Mutant[] | null {
  if (mutations[0]?.kind === "undo") return findUndone(mutations, source);
  const routines = source.routines.filter(({ name }) => isUnder(symbol, name));
  if (routines.length === 0 || mutations.length === 0) return null;
  if (mutations.every(({ kind }) => kind === "abort")) return routines.map(({ abort }) => abort);
  const found = mutations.map((mutation) => {
    const alike = routines.flatMap(({ mutants }) => mutants).filter((mutant) =>
      essenceOf(mutant) === essenceOf(mutation)
    );
    return alike.find((mutant) => occurrenceOf(mutant, source, symbol) === mutation.occurrence) ??
      (alike.length === 1 ? alike[0] : null);
  });
  return found.every((mutant) => mutant !== null) ? found : null;
}

/** A fix has no shape to look for, so it is found by its text, which the file has once. */
function findUndone(mutations: Mutation[], { file, text }: ParsedSource): Mutant[] | null {
  const mutants = mutations.flatMap(({ from, to }): Mutant[] => {
    const [match, another] = text.matchAll(new RegExp(patternFor(from), "g"));
    if (!match || another) return [];
    return [{ kind: "undo", file, symbol: "", at: match.index, from: match[0], to, part: "", block: OUTSIDE }];
  });
  return mutants.length === mutations.length ? mutants : null;
}

function patternFor(lines: string): string {
  return lines.split(/\r?\n/).map((line) => RegExp.escape(line)).join("\\r?\\n");
}

function essenceOf({ kind, from, to }: Pick<Mutation, "kind" | "from" | "to">): string {
  return JSON.stringify([kind, ...[from, to].map((text) => text.replace(/[\s;,]/g, "").replaceAll("'", '"'))]);
}
