/** Runs one probe against one state of the code, and says what was seen. */
import { mkdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { UserError } from "../../errors.ts";
import { type Anchor, printAnchor } from "../../format/anchor.ts";
import { applyPatch, modifiedFiles } from "../../git/worktree.ts";
import { LIMITS, refuseOversized } from "../../limits.ts";
import { hasGrammar } from "../../symbols/mod.ts";
import { removeAll } from "../machine/folders.ts";
import { entryAt } from "../machine/paths.ts";
import type { Finished } from "../machine/process.ts";
import type { Sandbox } from "../machine/sandbox.ts";
import type { Worktree } from "../machine/worktree.ts";
import type { Receipt } from "../types.ts";
import { placeProbeFiles, plainPath } from "./files.ts";
import { receiptOutput } from "./output.ts";
import { mayBeRandom, onlyReads, patchIn, ranFromCopy, textOf } from "./suspicion.ts";
import { setTripwire, type Tripwire } from "./tripwire.ts";

export interface Trial {
  worktree: Worktree;
  sandbox: Sandbox;
  commit: string;
  /** Applied in order, on top of the commit. */
  patches: (string | Uint8Array)[];
  /** Files of the project that get other content, by path. */
  replaced?: Map<string, Uint8Array>;
  anchor: Anchor;
  probe: Pick<Receipt, "command" | "files" | "expect" | "on" | "failsWithout" | "neverCalledBy">;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Seen extends Pick<Receipt, "exitCode" | "output" | "durationMs" | "tripwire" | "problem" | "undone"> {
  /** `fails` is a plain failure. An `unsound` probe shows nothing, whether it passes or not. */
  outcome: "holds" | "fails" | "unsound";
}

interface Run extends Finished {
  /** Why it did not succeed. */
  failure?: string;
  /** A source file of the project that it wrote to. */
  overwrote?: string;
}

export const NOT_RUN: Seen = { outcome: "unsound", exitCode: null, output: "", durationMs: 0, tripwire: "not-reached" };

const RUNS_IF_RANDOM = 10;
const REPEATS_BUDGET_MS = 30_000;

/** With `thorough`, a probe that fails is run with the tripwire too, to learn whether it failed in the code. */
export function tryProbe(trial: Trial, thorough: boolean): Promise<Seen> {
  return examine(trial, thorough).catch(notRun);
}

/** One run with the tripwire set, for a probe that is known to be sound. Here it may hold without reaching the anchor. */
export async function watch(trial: Trial): Promise<Seen> {
  try {
    const { path, wire } = await prepare(trial).then(() => wireFor(trial));
    if (wire) await Deno.writeFile(path, wire.armed);
    const { exitCode, output, durationMs, failure, timedOut } = await runOnce(trial);
    return {
      outcome: timedOut ? "unsound" : failure ? "fails" : "holds",
      exitCode,
      output: receiptOutput(output, trial.worktree),
      durationMs,
      tripwire: !wire ? "not-applicable" : wire.collect(output) ? "reached" : "not-reached",
      problem: failure,
    };
  } catch (error) {
    return notRun(error);
  }
}

function notRun(error: unknown): Seen {
  if (!(error instanceof Unusable)) throw error;
  return { ...NOT_RUN, problem: error.message };
}

/** Whether one plain run succeeds; null if it cannot be set up. */
export async function passes(trial: Trial): Promise<boolean | null> {
  try {
    await prepare(trial);
    return !(await runOnce(trial)).failure;
  } catch (error) {
    if (error instanceof Unusable) return null;
    throw error;
  }
}

/** The probe cannot be run at all. */
class Unusable extends Error {}

async function examine(trial: Trial, thorough: boolean): Promise<Seen> {
  const { anchor, probe, worktree } = trial;
  const name = printAnchor(anchor);
  const text = textOf(probe);
  const { path, wire } = await prepare(trial).then(() => wireFor(trial));
  const first = await runOnce(trial, path, true);
  let tripwire: Seen["tripwire"] = wire ? "not-reached" : "not-applicable";
  const seen = (outcome: Seen["outcome"], problem?: string, { exitCode, output, durationMs } = first): Seen => (
    { outcome, exitCode, output: receiptOutput(output, worktree), durationMs, tripwire, ...problem && { problem } }
  );
  const overwritten = (file: string) =>
    seen("unsound", `The probe writes to ${file}; it must test the project's code as it is.`);
  const flaky = () => seen("unsound", "The probe's runs disagree; make it depend on no chance, clock or source text.");
  if (first.overwrote) return overwritten(first.overwrote);
  if (first.timedOut) return seen("unsound", first.failure);
  if (first.failure && !thorough) return seen("fails", first.failure);

  const again = async (armed?: Tripwire | null) => {
    await prepare(trial);
    if (armed) await Deno.writeFile(path, armed.armed);
    return await runOnce(trial, path);
  };
  let second = await again(wire);
  const places = wire?.collect(second.output);
  if (places) tripwire = "reached";
  else if (wire && anchor.file.endsWith(".rs") && !first.failure && second.failure && second.output.includes("E0015")) {
    // A `const fn` that the compiler itself has to call.
    [tripwire, second] = ["not-applicable", await again()];
  }
  if (second.overwrote) return overwritten(second.overwrote);
  if (places && ranFromCopy(places, path, anchor.file, text)) {
    tripwire = "not-reached";
    return seen(
      "unsound",
      `The probe runs a copy of ${anchor.file}, or evaluates its text; import or build the file where it is.`,
    );
  }
  if (tripwire === "not-reached" && !first.failure) {
    const how = wire!.names.length > 1 ? "call one of its methods" : "call it";
    const other = probe.neverCalledBy ? "" : ' If the claim is that it is never called, set "neverCalledBy".';
    return seen(
      "unsound",
      `The probe never ran ${name}; ${how}, instead of reading its source or standing in for it.${other}`,
    );
  }
  if (!first.failure !== !second.failure) return flaky();
  const patch = wire && patchIn(text, anchor.file, wire.names);
  if (patch) return seen("unsound", `The probe replaces ${name} (${patch}); patch only what it depends on.`);
  if (!wire && onlyReads(probe.command, anchor.file)) {
    return seen("unsound", `The probe only reads the text of ${anchor.file}; load the code and check how it behaves.`);
  }
  const repeats = mayBeRandom(text)
    ? Math.min(RUNS_IF_RANDOM - 2, Math.floor(REPEATS_BUDGET_MS / first.durationMs))
    : 0;
  for (let i = 0; i < repeats; i++) if (!(await again()).failure !== !first.failure) return flaky();
  return seen(first.failure ? "fails" : "holds", first.failure);
}

/** A clean checkout, with the experiment if there is one, and the probe's files. */
async function prepare({ worktree, commit, patches, replaced, probe }: Trial): Promise<void> {
  await worktree.reset(commit);
  await worktree.relink();
  await removeAll(signalsOf(worktree));
  mkdirSync(signalsOf(worktree));
  for (const patch of patches) {
    if (await applyPatch(worktree, patch, relative(worktree.top, worktree.path))) continue;
    throw new Unusable("The experiment's patch no longer applies to the code.");
  }
  for (const [file, bytes] of replaced ?? []) {
    const path = plainPath(worktree.path, file);
    if (path) await Deno.writeFile(path, bytes);
  }
  unusableIfRefused(() => placeProbeFiles(worktree.path, probe.files, probe.on === "dream"));
}

async function wireFor({ worktree, anchor, probe }: Trial): Promise<{ path: string; wire: Tripwire | null }> {
  const path = plainPath(worktree.path, anchor.file);
  const entry = path && entryAt(path);
  const added = probe.on === "base" && Object.hasOwn(probe.files, anchor.file) && !await worktree.tracks(anchor.file);
  if (!path || !entry || !entry.isFile || added) {
    throw new Unusable(`${anchor.file} is not a file of the project's code; anchor the claim to one that is.`);
  }
  if (anchor.symbol === null) return { path, wire: null };
  unusableIfRefused(() => refuseOversized(anchor.file, entry.size, LIMITS.sourceBytes));
  const wire = await setTripwire(anchor, await Deno.readFile(path), signalsOf(worktree));
  if (wire === "not-found") {
    throw new Unusable(`${anchor.file} has no one symbol named ${anchor.symbol}; anchor the claim to one that it has.`);
  }
  return { path, wire: wire === "not-applicable" ? null : wire };
}

function unusableIfRefused(step: () => void): void {
  try {
    step();
  } catch (error) {
    throw error instanceof UserError ? new Unusable(error.message) : error;
  }
}

function signalsOf({ scratch }: Worktree): string {
  return join(scratch, "signals");
}

/** `watched` must not be written even for a moment. With `watchAll`, no source file may be left changed either. */
async function runOnce(trial: Trial, watched?: string, watchAll = false): Promise<Run> {
  const { worktree, sandbox, probe, timeoutMs, signal } = trial;
  const { path: cwd, top } = worktree;
  // Go would answer a second run from its cache.
  const env = { ...worktree.env, GOFLAGS: `${Deno.env.get("GOFLAGS") ?? ""} -count=1`.trim() };
  const stamp = () => {
    const stat = watched && entryAt(watched) && statSync(watched, { bigint: true, throwIfNoEntry: false });
    // Only the change time cannot be put back, but `chmod +x` moves it too.
    return stat && `${stat.ino} ${stat.mtimeNs} ${textOf(probe).includes("chmod") || stat.ctimeNs}`;
  };
  const before = stamp();
  const writable = [top, signalsOf(worktree)];
  const run = await sandbox.run(probe.command, { role: "probe", cwd, env, writable, timeoutMs, signal });
  signal?.throwIfAborted();
  const written = stamp() !== before
    ? [trial.anchor.file]
    : watchAll
    ? (await modifiedFiles(worktree)).filter(hasGrammar)
    : [];
  return { ...run, failure: failureOf(run, trial), overwrote: written[0] };
}

function failureOf({ exitCode, timedOut, output }: Finished, { probe, timeoutMs }: Trial): string | undefined {
  if (timedOut) return `The probe was stopped after ${timeoutMs / 1000} s; make it finish sooner.`;
  if (exitCode !== 0) {
    const how = exitCode === null ? "was killed by a signal" : `exited ${exitCode}`;
    return `The probe ${how} in a clean checkout; it must exit 0 there, with only the files that it lists and no network.`;
  }
  if (probe.expect && !output.replaceAll("\r\n", "\n").includes(probe.expect.replaceAll("\r\n", "\n"))) {
    return `The probe did not print ${JSON.stringify(probe.expect)}; mend the probe or its "expect".`;
  }
}
