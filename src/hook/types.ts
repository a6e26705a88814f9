import type { Referrers } from "../store/referrers.ts";
import type { Shadow } from "../store/shadow.ts";
import type { Session } from "./session.ts";

/** How the word at the end of a turn begins. Some agents hand it back to the hook as if the user had typed it. */
export const AT_THE_END = "shadow-ls, once before you finish:";

/** One run of the hook. */
export interface Job {
  agent: string;
  /** The event, as the agent sent it. */
  input: string;
  /** The `Date.now()` at which the hook gives up. */
  until: number;
  /** The `Date.now()` from which it is answered without plugins. */
  pluginsUntil: number;
}

export interface FileRead {
  path: string;
  /** Lines count from 0, and `end` is the first that was not read. */
  start: number;
  end: number;
}

export interface FileEdit {
  path: string;
  /** The file's text afterwards; null where the edit does not fit it. Lines end in `\n` on both sides. */
  apply(text: string): string | null;
}

/** A file that a turn may have changed. It had `text` when the turn began, or else the content of `blob`. */
export interface FileChange {
  path: string;
  text?: string;
  blob?: string;
}

/** Where an agent logs its conversation, and what that log gains with each compaction. */
export interface Transcript {
  path: string;
  mark: string;
}

/** A read or an edit, with the file's shadow and its path as anchors name it. */
export type Placed<T> = T & { shadow: Shadow; file: string };

/** What is needed to answer the part of an event that concerns one shadow. */
export interface Visit {
  shadow: Shadow;
  referrers: Referrers;
  session: Session;
  cwd: string;
  /** The `Date.now()` from which it is answered without plugins. */
  pluginsUntil?: number;
  warn(message: string): void;
  /** How many shadows share the answer. */
  shares: number;
}
