import { parseAnchor } from "../../format/anchor.ts";
import { isObjectId, resolveCommit } from "../../git/run.ts";
import { findRepository, snapshot } from "../../git/worktree.ts";
import { DreamerUnavailable } from "../errors.ts";
import { DROPPINGS, openWorktree, type Worktree, type WorktreeOptions } from "../machine/worktree.ts";
import type { Probe, Receipt } from "../types.ts";
import { examineClaim } from "./claims.ts";
import { NOT_RUN, passes, type Seen, type Trial } from "./trial.ts";

export { readProbeFiles } from "./files.ts";

export interface JudgeOptions extends Pick<WorktreeOptions, "root" | "sandbox" | "setupCommand" | "base"> {
  /** For one run of a probe. */
  timeoutMs?: number;
}

export interface Case {
  anchor: string;
  probe: Omit<Probe, "files">;
  /** From `readProbeFiles`. */
  files: Record<string, string>;
  /** The user's commit at the root of the dream's chain. */
  base: string;
  /** The experiment's code, for a probe with `on: "dream"`. */
  dreamCommit?: string;
  agent: string;
  signal?: AbortSignal;
}

export interface ReplayOptions {
  /** A commit; `todaysCode` gives one that includes uncommitted changes. */
  today: string;
  /** Where the note is anchored now, if it has moved. */
  anchor?: string;
  /** For `on: "dream"`: the archived patches that lead from the receipt's commit to the experiment, oldest first. */
  patches?: (string | Uint8Array)[];
  signal?: AbortSignal;
}

export interface Replay {
  /** What became of the probe. For a claim filed as refuted, `holds` means that it is still refuted. */
  outcome: "holds" | "refuted" | "uncertain" | "broken-environment";
  reason: string;
  receipt: Receipt;
}

const PROBE_LIMIT_MS = 5 * 60_000;
/** One checkout for today's code, and one for a receipt's commit. */
const MOST_CHECKOUTS = 2;

/** The user's files as they are now, as a commit that no ref names. Their index and branch stay as they are. */
export async function todaysCode(root: string): Promise<string> {
  const leftOut = [...DROPPINGS, "venv", ".shadow", ".env", ".env.*", ".npmrc", "*.pem", "*.key"];
  return await snapshot((await findRepository(root)).checkout, leftOut);
}

/** Runs probes one at a time in a checkout of its own, which is made on first use. Close it when done. */
export class Judge {
  readonly #options: JudgeOptions;
  readonly #checkouts = new Map<string, Worktree>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: JudgeOptions) {
    this.#options = options;
  }

  /** Whether a probe holds and runs the anchored code. Where it does not, `receipt.problem` says why. */
  judge(
    { anchor, probe, files, base, dreamCommit, agent, signal }: Case,
  ): Promise<{ holds: boolean; receipt: Receipt }> {
    return this.#inTurn(async () => {
      const { command, expect, on, neverCalledBy, failsWithout } = probe;
      const demands = { ...neverCalledBy && { neverCalledBy }, ...failsWithout && { failsWithout } };
      const stored = { command, files, ...expect !== undefined && { expect }, on, ...demands };
      const trial = await this.#trial(base, anchor, stored, [], signal);
      const commit = on === "dream" ? dreamCommit ?? base : base;
      const seen = await examineClaim(this.#options.root, { ...trial, commit }, false);
      return {
        holds: seen.outcome === "holds",
        receipt: this.#receipt({ anchor, ...stored, commit: base, agent }, seen),
      };
    });
  }

  /** Runs a receipt's probe on today's code and, if it fails there, at the commit where it passed. */
  replay(old: Receipt, { today, anchor = old.anchor, patches = [], signal }: ReplayOptions): Promise<Replay> {
    return this.#inTurn(async () => {
      const { problem: _, undone: __, ...kept } = old;
      const experiment = old.on === "dream" ? patches : [];
      let seen = NOT_RUN;
      const result = (outcome: Replay["outcome"], reason: string): Replay => {
        const problem = outcome === "holds" ? {} : { problem: reason };
        return { outcome, reason, receipt: this.#receipt({ ...kept, anchor, commit: today }, { ...seen, ...problem }) };
      };
      if (old.on === "dream" && patches.length === 0) {
        return result("uncertain", "The experiment's patch is not in the archive.");
      }
      try {
        seen = await examineClaim(this.#options.root, await this.#trial(today, anchor, old, experiment, signal), true);
        if (seen.outcome === "holds") {
          const without = old.failsWithout ? `, and fails with ${old.failsWithout.slice(0, 7)} undone` : "";
          return result("holds", `The probe still passes${without}.`);
        }
        if (seen.outcome === "unsound") return result("uncertain", seen.problem!);
        const recorded = isObjectId(old.commit) && await resolveCommit(this.#options.root, old.commit);
        const passed = recorded ? await passes(await this.#trial(recorded, old.anchor, old, experiment, signal)) : null;
        if (old.neverCalledBy && seen.exitCode === 0 && passed) return result("refuted", seen.problem!);
        return result(...verdictOnFailure(seen.tripwire, passed, old.neverCalledBy ?? anchor, old.commit.slice(0, 7)));
      } catch (error) {
        if (error instanceof DreamerUnavailable) return result("broken-environment", error.message);
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      await Promise.all([...this.#checkouts.values()].map((worktree) => worktree.remove()));
      this.#checkouts.clear();
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #trial(
    commit: string,
    anchor: string,
    probe: Trial["probe"],
    patches: Trial["patches"],
    signal?: AbortSignal,
  ): Promise<Trial> {
    signal?.throwIfAborted();
    const { root, sandbox, setupCommand, base, timeoutMs = PROBE_LIMIT_MS } = this.#options;
    // Linked dependencies work for any commit, but a setup command's work only for the commit that it ran on.
    const key = setupCommand ? commit : "";
    const worktree = this.#checkouts.get(key) ??
      await openWorktree({ root, commit, name: "judge", setupCommand, sandbox, signal, base });
    this.#checkouts.delete(key);
    this.#checkouts.set(key, worktree);
    if (this.#checkouts.size > MOST_CHECKOUTS) {
      const [[oldest, unused]] = this.#checkouts;
      this.#checkouts.delete(oldest);
      await unused.remove();
    }
    return { worktree, sandbox, commit, patches, anchor: parseAnchor(anchor), probe, timeoutMs, signal };
  }

  #receipt(
    about: Pick<Receipt, "anchor" | "command" | "files" | "on" | "commit" | "agent">,
    { outcome: _, ...seen }: Seen,
  ): Receipt {
    return { version: 1, ...about, ...seen, sandbox: this.#options.sandbox.name, at: new Date().toISOString() };
  }
}

function verdictOnFailure(
  tripwire: Receipt["tripwire"],
  passedThen: boolean | null,
  anchor: string,
  commit: string,
): [Replay["outcome"], string] {
  if (passedThen === null) {
    return ["uncertain", `The probe fails, and cannot be run at its recorded commit ${commit} to compare.`];
  }
  if (!passedThen) {
    return [
      "broken-environment",
      `The probe fails at its recorded commit ${commit} too, so the code is not the cause.`,
    ];
  }
  if (tripwire === "reached") {
    return ["refuted", `The probe runs ${anchor} and fails, while it still passes at ${commit}.`];
  }
  const why = tripwire === "not-applicable"
    ? `no tripwire can show that it gets to ${anchor}`
    : `it no longer reaches ${anchor}`;
  return ["uncertain", `The probe passes at ${commit} and fails today, but ${why}.`];
}
