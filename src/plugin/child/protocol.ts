/** What passes between the host and a plugin's process: a JSON value a line, on stdin and stdout. */
import type { Call } from "../member.ts";

/** Starts each of our lines on stdout, which the plugin can write to as well. */
export const MARK = "\u001Eshadow-ls ";

/** Written to stderr by a process that is stopped for its memory use, since the exit code does not show why. */
export const OUT_OF_MEMORY = "JavaScript heap out of memory";

export interface Load {
  path: string;
  root: string;
  options: Record<string, unknown>;
  /** The local modules that it may import, by absolute path, each with the SHA-256 that it must have. */
  modules: Record<string, string | null>;
}

export type Request = { load: Load } | { call: Call };

export type Reply =
  | { answer?: unknown }
  /** `thrown` is set where the plugin threw on purpose, as opposed to a fault in it. */
  | { error: string; thrown: boolean }
  /** An error that belongs to no call, as from a timer. It is not the reply that the host waits for. */
  | { stray: string };
