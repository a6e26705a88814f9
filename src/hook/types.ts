import type { Links } from "../store/links.ts";
import type { Shadow } from "../store/shadow.ts";
import type { Session } from "./session.ts";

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

/** A read or an edit, with the file's shadow and its path as anchors name it. */
export type Placed<T> = T & { shadow: Shadow; file: string };

/** What is needed to answer the part of an event that concerns one shadow. */
export interface Visit {
  shadow: Shadow;
  links: Links;
  session: Session;
  cwd: string;
  /** The `Date.now()` from which it is answered without plugins. */
  pluginsUntil?: number;
  /** How many shadows share the answer. */
  shares: number;
}
