/**
 * The public plugin API: types only, with no imports, so that a plugin's author can take this file alone.
 *
 * Every hook is called as `hook(value, context)` and may be async. All that goes in and comes out is JSON data, since a
 * plugin runs in a process of its own. A `file` is relative to the shadow's root, with `/`. An anchor is `file::Symbol`,
 * or `file` for a whole file.
 *
 * @module
 */

/** A plugin module's default export. `Options` is the type of the `options` in its setting. */
export interface Plugin<Options = Record<string, unknown>> {
  /** A short word that names the plugin in messages, finding codes and commands. */
  name: string;

  /** Asks `outline` only about files whose names end in one of these, such as `.sql`. By default it is asked about all. */
  extensions?: string[];
  /** First answer wins. The symbols in one version of a file, or null to leave the file to others. */
  outline?(source: { file: string; text: string }, context: Context<Options>): Answer<OutlineSymbol[] | null>;

  /**
   * In sequence. Returns the note to store, or throws to refuse it. Changes to `text`, `labels`, `status`, `source`,
   * `file`, `symbol` and `alsoInvolves` count.
   */
  beforeRecord?(discovery: Discovery, context: Context<Options>): Answer<Discovery>;
  /** In sequence. Takes secrets out of any other text that is about to be stored: a reason, a report, an output, a patch. */
  redact?(text: string, context: Context<Options>): Answer<string>;
  /** Notification. A note was stored. */
  afterRecord?(discovery: Discovery, context: Context<Options>): Notified;

  /** In sequence. Adds to or filters one file's findings, in editors and in `check`. */
  diagnostics?(findings: Finding[], context: Context<Options> & AboutFile): Answer<NewFinding[]>;
  /** In sequence. Adds to or filters what a person or an agent is told when about to change symbols. */
  beforeEdit?(warnings: Finding[], context: Context<Options> & AboutEdit): Answer<NewFinding[]>;
  /** In sequence. Adds to or filters the sections of a hover, each of which is Markdown. */
  hover?(sections: string[], context: Context<Options> & AboutPlace): Answer<string[]>;
  /** In sequence. Adds to or filters the actions that an editor offers. */
  codeActions?(actions: CodeAction[], context: Context<Options> & AboutPlace): Answer<CodeAction[]>;
  /** By key. Each is called `PLUGIN.KEY` in code actions, in `workspace/executeCommand` and in `shadow-ls run`. */
  commands?: Record<string, Command<Options>>;

  /** In sequence. Adds to, filters or reorders what a campaign will dream about, first things first. */
  planDreams?(plan: PlannedDream[], context: Context<Options> & AboutCampaign): Answer<PlannedDream[]>;
  /** By key. Each key is a new value for `--agent`. */
  dreamers?: Record<string, Dreamer<Options>>;
  /** Notification. A dream has ended, however it ended. */
  afterDream?(dream: Dream, context: Context<Options>): Notified;
  /** Notification. Dreams were merged into the shadow. */
  afterReconcile?(reconciled: Reconciled, context: Context<Options>): Notified;
}

/** A hook in a sequence that returns nothing passes on the value that it was given, with any changes made in place. */
export type Answer<T> = T | void | Promise<T | void>;
export type Notified = void | Promise<void>;

export interface Context<Options = Record<string, unknown>> {
  /** The absolute path of the folder that holds `.shadow/`. */
  root: string;
  options: Options;
}

// Notes

export type Status = "verified" | "uncertain" | "refuted";
export type Source = "exploration" | "interaction" | "user";
export type Label = "security" | "bug" | "performance" | "feature-gap" | "tech-debt";

/** A note, as every command, editor, agent and plugin sees it. */
export interface Discovery {
  id: string;
  kind: "file" | "cross" | "preference";
  /** `file::symbol`, or the file alone, as commands take it. Null where `file` is. */
  anchor: string | null;
  /** Null for a preference and for a cross-cutting note, whose places are all in `alsoInvolves`. */
  file: string | null;
  symbol: string | null;
  text: string;
  status: Status;
  source: Source;
  /** Each is a `Label`, unless someone has typed another word into the shadow. */
  labels: string[];
  /** Anchors. */
  alsoInvolves: string[];
  /** The id of the dream that found it. */
  dream: string | null;
  /**
   * The probe that was replayed for it. `index` is its place in the `discoveries` of the dream's manifest. A probe that a
   * person attached has no dream.
   */
  receipt: { dream: string | null; index: number; command: string; commit: string; tripwire: string } | null;
  freshness: "fresh" | "changed" | "orphaned" | "expired" | "unknown";
  /** An agent wrote or confirmed it, and no person has since. */
  via: "agent" | null;
  /** It was true, and has been fixed. Its status is `refuted`. */
  fixed: boolean;
  /** A person chose to live with it, and its code has not changed since. */
  accepted: boolean;
  /** Who recorded or last confirmed it, as git names them. Null where that is unknown, and in hooks that must be quick. */
  author: string | null;
  /** When that was, in ISO 8601. */
  date: string | null;
  /** What the latest `verify` saw of its probe. `at` is in ISO 8601. */
  lastReplay: { outcome: string; reason: string; commit: string; at: string } | null;
  /** What contradicts it, where only a person may settle that. */
  conflict: string | null;
  /** The name of the linked shadow that it is from, and is read-only in; null for the project's own. */
  origin: string | null;
  /** Only on a note that `learn` drew from prose: the words that it rests on, and their file. */
  quotation?: { text: string; document: string };
}

/** A note to record. It is `verified`, from `user`, unless it says otherwise. */
export interface NewNote {
  /** Null for a preference. */
  anchor: string | null;
  text: string;
  labels?: Label[];
  alsoInvolves?: string[];
  status?: Status;
  source?: Source;
}

// Code

/** As in LSP: lines count from 0, and characters are UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface OutlineSymbol {
  /** As an anchor names it, after the names of the symbols that hold it: `Kiln.fire`. */
  name: string;
  /** A word, such as `function`, `class`, `table` or `section`. */
  kind: string;
  /** Its first line, counted from 1. */
  line: number;
  /** Its last line; `line` by default. */
  endLine?: number;
  /** What editors underline. By default the name, where it is on the first line, and else that line. */
  nameRange?: Range;
  /**
   * Its notes become `changed` when this text does, blank space aside. By default it is the symbol's lines, without its
   * own name and without the symbols inside it.
   */
  content?: string;
}

// What is shown

export type Severity = "error" | "warning" | "information" | "hint";

/** Something to show on a line: a diagnostic in an editor, and a line of `check`. */
export interface Finding {
  file: string;
  /** Counted from 1. */
  line: number;
  range: Range;
  /** A plugin's own codes are `PLUGIN/CODE`; the prefix is added where it is missing. */
  code: string;
  severity: Severity;
  message: string;
  /** The note that it is about. */
  id: string | null;
  /** The note's labels, of which `code` names only the gravest. */
  labels?: string[];
  related?: { file: string; range: Range; message: string }[];
}

/** By default a finding is a warning on line 1, or on the whole of `line`, with the code `PLUGIN/note`. */
export type NewFinding = Pick<Finding, "message"> & Partial<Finding>;

export interface AboutFile {
  file: string;
  /** With the editor's unsaved changes. */
  text: string;
}

/** `text` is the file as it would be after the edit. */
export interface AboutEdit extends AboutFile {
  /** Those whose code the edit changes or removes. */
  symbols: string[];
  by: "person" | "agent";
}

export interface AboutPlace {
  file: string;
  position: Position;
  /** The symbol that is there, if any. */
  symbol: string | null;
  /** The notes that apply there. */
  notes: Discovery[];
}

export interface CodeAction {
  title: string;
  /** One of the server's, such as `shadow.record`, or a plugin's `PLUGIN.KEY`. */
  command: string;
  argument?: Record<string, unknown>;
}

// Commands

export interface Command<Options = Record<string, unknown>> {
  /** One line, for `shadow-ls run`. */
  description: string;
  /** Fills `context.notes` with every note of the shadow. Without this it is empty. */
  readsNotes?: boolean;
  /** Throws to fail, with a message for the user. */
  run(argument: Record<string, unknown>, context: Context<Options> & { notes: Discovery[] }): Answer<CommandResult>;
}

export interface CommandResult {
  /** Shown in the editor, and printed by `shadow-ls run`. */
  message?: string;
  /** Notes to record. They pass through `beforeRecord` like any other. */
  record?: NewNote[];
  /** For programs: `data` in the answer to `workspace/executeCommand` and in `shadow-ls run --json`. */
  data?: unknown;
}

// Dreams

export type Category =
  | "investigation"
  | "bug hunting"
  | "feature design"
  | "refactoring"
  | "optimization"
  | "security audit";
export type Verdict = "useful" | "dead_end";

export interface PlannedDream {
  /** An anchor. */
  target: string;
  category: Category;
  /** Why it is worth a dream. The dreamer is told. */
  reason: string;
  /** The id of the dream whose branch it starts from. */
  parent?: string | null;
}

export interface AboutCampaign {
  /** The value of `--agent`. */
  agent: string;
}

/** What one dream is asked to look at. An agent command finds the same at `$SHADOW_DREAM_TASK`. */
export interface DreamTask {
  id: string;
  category: Category;
  target: { file: string; symbol: string | null };
  reason: string;
  parent: string | null;
  /** The user's commit, on which probes are replayed. */
  base: string;
  /** With `--since`: the commit that the work is compared with, and the changed lines of the file, counted from 1. */
  change?: { since: string; lines: [first: number, last: number][] };
  /** What is already known about the target, refuted notes included. */
  known: {
    notes: { anchor: string; text: string; status: Status; source: string; labels: string[]; freshness: string }[];
    preferences: string[];
    reports: { id: string; title: string; verdict: Verdict; report: string }[];
  };
}

export interface Dreamer<Options = Record<string, unknown>> {
  description: string;
  /** Gives it only files whose names end in one of these. */
  extensions?: string[];
  /** Has until `deadline`, in a process of its own that can also read the worktree. Throws to fail the dream. */
  dream(task: DreamTask, context: Context<Options> & AboutDream): DreamAnswer | Promise<DreamAnswer>;
}

export interface AboutDream {
  /** The absolute path of the shadow's root within the dream's own checkout. */
  worktree: string;
  /** When the dream will be stopped, as `Date.now()` counts. */
  deadline: number;
}

/**
 * `files` are written into the worktree first, by path. Then either `result` is the dream's result, or `command` is run
 * there as `--agent command` runs one: sandboxed, with the prompt on stdin, to write `$SHADOW_DREAM_RESULT`.
 */
export type DreamAnswer = { files?: Record<string, string> } & ({ result: DreamResult } | { command: string });

export interface DreamResult {
  title: string;
  verdict: Verdict;
  /** Markdown: hypothesis, what was done, what happened. */
  report: string;
  discoveries?: Claim[];
}

/** It is stored as `uncertain` unless its probe holds when shadow-ls replays it. */
export interface Claim {
  anchor: string;
  text: string;
  status?: Status;
  labels?: Label[];
  alsoInvolves?: string[];
  /** A command that exits 0, and prints `expect`, when the claim holds. `files` are new files that it needs. */
  probe?: { command: string; files?: string[]; expect?: string; on?: "base" | "dream" };
}

/** A dream, as `shadow-ls dream list --json` gives it. */
export interface Dream {
  id: string;
  branch: string | null;
  parent: string | null;
  category: string;
  title: string | null;
  verdict: string | null;
  outcome: "running" | "finished" | "failed" | "timeout" | "cancelled";
}

export interface Reconciled {
  /** The ids of the dreams that were merged. */
  dreams: string[];
  /** The notes that they added or changed. */
  discoveries: Discovery[];
}
