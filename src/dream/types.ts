import type { Anchor } from "../format/anchor.ts";
import type { DreamCategory, Label, Status, Verdict } from "../format/vocabulary.ts";
import type { LineRange } from "../git/changed_lines.ts";
import type { Settings } from "../store/settings.ts";
import type { Checked, Probe, Receipt } from "./result.ts";

export type { Checked, Mutation, Probe, Receipt } from "./result.ts";

/** What one dream is asked to look at. Plain data: an agent finds it at `$SHADOW_DREAM_TASK`. */
export interface DreamTask {
  /** `YYYYMMDD-HHMMSSZ-slug`. */
  id: string;
  category: DreamCategory;
  target: Anchor;
  /** For a sweep: the anchors to read and probe, in the target's file and a few beside it, the likeliest first. */
  sweep?: string[];
  /** The user named this target or its change, so that every finding there is wanted. */
  aimed?: true;
  /** With `--since`: the commit that the work is compared with, and the lines of the target's file that differ. */
  change?: { since: string; lines: LineRange[] };
  /** Why the planner chose it. */
  reason: string;
  /** The dream whose branch this one starts from. */
  parent: string | null;
  /** The user's commit at the root of the chain, on which probes are replayed. */
  base: string;
  known: Background;
}

export type Target = Pick<DreamTask, "target" | "known" | "aimed" | "change">;

/** What is already known about a target. */
export interface Background {
  /** Refuted ones too, so that they are not claimed again. */
  notes: { anchor: string; text: string; status: Status; source: string; labels: string[]; freshness: string }[];
  preferences: string[];
  /** The parent's first. */
  reports: { id: string; title: string; verdict: Verdict; report: string }[];
  leads?: Leads;
}

/** Where to look first, from the history and the tests of a task's code. */
export type Leads = {
  fixes: PastChange[];
  reverts: PastChange[];
  /** Code that `mutate` changed with no test failing, or saw no test run. */
  gaps: { anchor: string; text: string }[];
};

export interface PastChange {
  commit: string;
  date: string;
  /** The subject and the body, which are other people's text. */
  message: string;
  /** The functions that it changed, as they are named today. */
  anchors: string[];
  /** Some of its code is still there. */
  stands: boolean;
  /** All of it can be taken back out, so a probe may name it in `failsWithout`. */
  undoable: boolean;
  diff: string;
}

/** A past fix of one file, held against that file as the dream has it. */
export interface Mend {
  commit: string;
  /** Other people's text. */
  subject: string;
  /** The functions that it changed, and those of its lines that are still there. */
  symbols: string[];
  lines: LineRange[];
  /** Its commit changed a test too. */
  hasTest: boolean;
  /** The file with the fix undone. Null where later changes are in the way, or the fix is in other files too. */
  without: string | null;
}

export interface Claim {
  anchor: string;
  text: string;
  /** The dreamer's opinion. Evidence decides what is stored. */
  status: Status;
  labels: Label[];
  alsoInvolves: string[];
  /** `path:line`. It serves only to tell findings apart, and is not stored. */
  cause?: string;
  probe?: Probe;
  /** Only `mutate` sets this, from its own run. No agent's result can carry one. */
  receipt?: Receipt;
}

export interface DreamResult {
  title: string;
  verdict: Verdict;
  report: string;
  discoveries: Claim[];
  /** Those of its targets on which nothing could be tried, for the campaign's summary. */
  skipped?: { target: string; reason: string }[];
}

export interface Spend {
  tokens: number;
  /** Null where the agent reports none. */
  costUsd: number | null;
}

/** What a dreamer may rely on for a whole campaign. */
export interface DreamerOptions extends Pick<Settings["dream"], "agentCommand" | "testCommand" | "sandbox"> {
  /** The shadow's root in the user's checkout. A dreamer never writes here. */
  root: string;
  /** A folder outside the working tree, for what is worth keeping between campaigns. */
  cache: string;
  /** Tells the user something, once however often it is called with the same words. */
  warn(message: string): void;
}

/** One dream, as its dreamer sees it. */
export interface DreamJob {
  task: DreamTask;
  /** The shadow's root within the dream's own worktree, dependencies in place. What is left here goes on the branch. */
  worktree: string;
  /** An empty folder outside the worktree, removed with it. */
  scratch: string;
  /** Extra variables with which commands load the worktree's code and find its programs. */
  env: Record<string, string>;
  /** When the dream will be stopped, as `Date.now()` counts. */
  deadline: number;
  /** Aborted at the deadline, at the token limit and on cancel. The dreamer then ends every process that it started. */
  signal: AbortSignal;
  log(line: string): void;
  /** Reports spend since the last call, as early as it is known. */
  spend(more: Spend): void;
  /** Takes one more of the campaign's targets into this dream, where setting up a dream costs more than its work. */
  nextTarget(): Promise<Target | null>;
  /** The past fixes of a file of the user's commit, the latest first. */
  fixesOf(file: string): Promise<Mend[]>;
  /** Runs a probe as it would be judged. It is stopped once `abandoned` is aborted. */
  tryProbe(anchor: string, probe: Probe, abandoned?: AbortSignal): Promise<{ holds: boolean; receipt: Receipt }>;
  /** Checks a raw result against the schema and the user's code. */
  validate(raw: unknown): Promise<Checked<DreamResult>>;
  /** A question for each finding of a valid result that may repeat an earlier one's cause. */
  askAboutRepeats(result: DreamResult): Promise<string[]>;
}

/** What the rest of the program may know of a dreamer, in place of its name. */
export interface Traits {
  /** It spends tokens, and `--agent-command` can start it. */
  usesModel: boolean;
  /** It is given whole files until the time is up, and not a count of functions. */
  takesWholeFiles: boolean;
  /** Its branches hold code that it broke on purpose, so no dream builds on them. */
  breaksCode: boolean;
  /** The defaults of `--time` and `--parallel`. */
  time: string;
  parallel: number;
}

export interface BuiltInDreamer extends Traits {
  /** `accepts` is apart from `open`, so that a campaign can be planned on a machine that does not dream. */
  load(): Promise<Pick<Dreamer, "accepts"> & { open(options: DreamerOptions): Promise<Dreamer> }>;
}

export interface Dreamer {
  /** Whether the planner can give it this file. */
  accepts?(file: string): boolean;
  /** Throws `DreamerUnavailable` to stop the campaign, `TargetSkipped` to pass, and any other error to fail this dream. */
  dream(job: DreamJob): Promise<DreamResult>;
  close?(): Promise<void>;
}
