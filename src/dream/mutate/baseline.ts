/** Gets a suite to pass with no change, by leaving out what is in the way, and runs it on traced code. */
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { chunkDecoder, quote } from "../../text.ts";
import { type Finished, HeadAndTail } from "../machine/process.ts";
import { brokenByTracing, flaky, neverLoaded, red, redWhenTraced, tooSlow } from "./refusals.ts";
import type { Adjustment, Suite } from "./suite.ts";
import { readLog } from "./tracers.ts";
import { type Changes, WHOLE_OUTPUT, type WorkingCopy } from "./working_copy.ts";

export type Trace = ReturnType<typeof readLog>;

export interface Baseline extends Trace {
  adjustment: Adjustment;
  durationMs: number;
  /** The tests passed while traced. */
  complete: boolean;
}

/** With more, the cause is not in the tests, and what the rest let through would mean little. */
const MOST_SET_ASIDE = 40;
/** Some runners stop at the first file that cannot be loaded, or the first program that fails. */
const MOST_ROUNDS = 8;
/** A suite that takes less than this share of the time is run once more, to see that it is steady. */
const CHEAP = 1 / 15;
/** The share of the time that is kept for stopping a suite, so that the user hears that it is too slow. */
const REFUSING = 0.05;
const BARE: Adjustment = { setAside: [], bare: true };
const CHUNK_BYTES = 2 ** 18;
const LONGEST_TRACE_LINE = 4096;

export const traceLogOf = (copy: WorkingCopy) => join(copy.logs, "trace");

/** `traced` is the code that logs what runs. Throws where the suite cannot be used. */
export async function takeBaseline(
  copy: WorkingCopy,
  found: Suite,
  traced: Changes,
  end: number,
  isHurried = false,
): Promise<Baseline> {
  const deadline = end - REFUSING * (end - Date.now());
  const left = () => deadline - Date.now();
  const began = Date.now();
  const slow = () => tooSlow(found.command, Date.now() - began);
  const commandFor = (adjustment: Adjustment) => found.adjusted(adjustment).command;
  const trace = async (adjustment: Adjustment) => {
    const log = traceLogOf(copy);
    Deno.writeTextFileSync(log, "");
    // The output goes to the log too, since code that cannot write files prints its trace instead.
    // Go names the tests that it skips only when asked. The end of a failure is shown, since it may have a cure.
    const logged = `(GOFLAGS="$GOFLAGS -v"; ${commandFor(adjustment)}\n) >>${quote(log)} 2>&1`;
    const run = await copy.run(
      `: >${quote(log)}; ${logged} || { tail -c 65536 ${quote(log)}; exit 1; }`,
      traced,
      left(),
    );
    if (run.timedOut) throw slow();
    const { hits, output } = readTrace(log);
    return { ...run, hits, output, adjustment, complete: run.exitCode === 0, ran: hits.some(({ block }) => block > 0) };
  };
  /** A runner that is started bare may fail on what the script's own options let pass. */
  const traceSettled = async (from: Adjustment) => {
    const run = await trace(from);
    if (run.complete) return run;
    const { first, last, adjustment } = await settle(copy, found, deadline, from);
    if (last.timedOut) throw slow();
    return last.exitCode !== 0 ? null : last === first ? run : await trace(adjustment);
  };
  const checkPasses = async (adjustment: Adjustment) => {
    const run = await copy.run(commandFor(adjustment), new Map(), left());
    if (run.timedOut) throw slow();
    if (run.exitCode !== 0) throw flaky(copy, commandFor(adjustment), run);
    return run;
  };

  let best = await trace({ setAside: [] });
  if (!best.complete && !best.ran && commandFor(BARE) !== found.command) {
    // A check that comes before the tests may have objected to how traced code is written.
    const other = await trace(BARE);
    if (other.complete && other.ran) best = other;
  }
  if (best.complete) {
    if (!best.ran) throw neverLoaded(found.command);
    return isHurried || best.durationMs > left() * CHEAP
      ? best
      : { ...best, durationMs: (await checkPasses(best.adjustment)).durationMs };
  }
  // A test may fail only because it is traced, so failures are read from the code as it is.
  const { first, last, adjustment } = await settle(copy, found, deadline);
  if (first.timedOut) throw redWhenTraced(copy, found.command, best);
  if (last.timedOut) throw slow();
  const refusal = () => red(copy, found.command, first, deadline);
  if (last.exitCode !== 0) throw await refusal();
  if (last !== first) best = await trace(adjustment);
  const bare = { ...adjustment, bare: true };
  if (!best.complete && commandFor(bare) !== commandFor(adjustment)) {
    const other = await traceSettled(bare);
    if (other?.ran && (other.complete || !best.ran)) best = other;
  }
  if (!best.ran) throw last === first ? brokenByTracing(copy, found.command, best) : await refusal();
  if (!best.complete) return { ...best, durationMs: (await checkPasses(best.adjustment)).durationMs };
  return { ...best, durationMs: Math.min(best.durationMs, last.durationMs) };
}

export interface Settled {
  /** Of the suite as it was given. */
  first: Finished;
  /** Of the suite with the adjustment. If this fails too, there is none that helps. */
  last: Finished;
  adjustment: Adjustment;
}

/** Runs a suite with no change, and again without what fails, until it passes. */
export async function settle(
  copy: WorkingCopy,
  found: Suite,
  deadline: number,
  adjustment: Adjustment = { setAside: [] },
): Promise<Settled> {
  const run = ({ command }: Suite) => copy.run(command, new Map(), deadline - Date.now(), WHOLE_OUTPUT);
  let suite = found.adjusted(adjustment);
  const first = await run(suite);
  let last = first;
  for (let round = 0; round < MOST_ROUNDS && last.exitCode !== 0 && !last.timedOut; round++) {
    const output = last.output.replaceAll("file://", "").replaceAll(join(copy.site.path, found.folder, "/"), "");
    const more = suite.failuresIn(output).filter(({ name }) => !adjustment.setAside.some((old) => old.name === name));
    const next = more.length > 0
      ? { ...adjustment, setAside: [...adjustment.setAside, ...more] }
      : { ...adjustment, bare: true };
    if (next.setAside.length > MOST_SET_ASIDE || found.adjusted(next).command === suite.command) break;
    [suite, adjustment] = [found.adjusted(next), next];
    last = await run(suite);
  }
  return { first, last, adjustment };
}

/** Reads the log in pieces, since tests may print without end. */
function readTrace(log: string): Trace {
  const hits = new Map<string, Trace["hits"][number]>();
  const output = new HeadAndTail(WHOLE_OUTPUT);
  const [file, bytes, textOf] = [openSync(log, "r"), new Uint8Array(CHUNK_BYTES), chunkDecoder()];
  let rest = "";
  for (let count = 1; count > 0;) {
    count = readSync(file, bytes);
    const text = rest + textOf(bytes.subarray(0, count));
    const end = count > 0 ? Math.max(text.lastIndexOf("\n") + 1, text.length - LONGEST_TRACE_LINE) : text.length;
    const piece = readLog(stripVTControlCharacters(text.slice(0, end)));
    for (const hit of piece.hits) hits.set(`${hit.file} ${hit.block} ${hit.test}`, hit);
    output.add(piece.output);
    rest = text.slice(end);
  }
  closeSync(file);
  return { hits: [...hits.values()], output: output.text() };
}
