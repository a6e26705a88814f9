/** The public plugin API. */
import type { ReceiptRef } from "../format/ledger.ts";
import type { Freshness, Severity, Source, Status } from "../format/vocabulary.ts";
import type { Outline, Range } from "../symbols/types.ts";

/** A note, as every command, editor, agent and plugin sees it. */
export interface Discovery {
  id: string;
  kind: "file" | "cross" | "preference";
  file: string | null;
  symbol: string | null;
  text: string;
  status: Status;
  source: Source;
  labels: string[];
  alsoInvolves: string[];
  dream: string | null;
  receipt: ReceiptRef | null;
  freshness: Freshness;
  /** An agent wrote or confirmed it, and no person has since. */
  via: "agent" | null;
  /** It was true, and has been fixed. Its status is `refuted`. */
  fixed: boolean;
  /** What contradicts it, where only a person may settle that. */
  conflict: string | null;
}

/** Something to show on a line: a diagnostic in an editor, and a line of `check`. */
export interface Finding {
  file: string;
  /** Counted from 1. */
  line: number;
  range: Range;
  code: string;
  severity: Severity;
  message: string;
  /** The note that it is about. */
  id: string | null;
  /** The note's labels, of which `code` names only the gravest. */
  labels?: string[];
  related?: { file: string; range: Range; message: string }[];
}

/** Hooks of which the first answer wins. */
export interface FirstHooks {
  outline(source: { file: string; text: string }): Outline | null;
}

/** Hooks that run in sequence, each on what the last one returned. */
export interface SequenceHooks {
  beforeRecord(discovery: Discovery): Discovery;
  /** Takes secrets out of any other text that is about to be stored: a reason, a report, an output, a patch. */
  redact(text: string): string;
  diagnostics(findings: Finding[], about: { file: string }): Finding[];
  /** What a person or an agent is told when about to change a symbol. */
  beforeEdit(warnings: Finding[], about: { file: string; symbols: string[]; by: "person" | "agent" }): Finding[];
}

/** Hooks that are only told. */
export interface NotificationHooks {
  afterRecord(discovery: Discovery): void;
}
