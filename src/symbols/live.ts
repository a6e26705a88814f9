import type { Node } from "web-tree-sitter";
import { lazy } from "../lazy.ts";
import type { ParsedBuffer } from "./buffer.ts";
import { plainOutline } from "./plain.ts";
import { grammarOf } from "./registry.ts";
import type { Outline, Position, Reference } from "./types.ts";

/** The outline of an editor's buffer. After each edit it equals what `outline` gives, for far less work. */
export class LiveOutline {
  #buffer: ParsedBuffer | null;
  #outline: Outline;
  #closed = false;

  private constructor(buffer: ParsedBuffer | null, text: string) {
    this.#buffer = buffer;
    this.#outline = buffer?.outline ?? plainOutline(text);
  }

  static async open(path: string, text: string): Promise<LiveOutline> {
    const grammar = grammarOf(path);
    if (!grammar) return new LiveOutline(null, text);
    const { openBuffer } = await lazy<typeof import("./buffer.ts")>("./buffer.ts", import.meta);
    return new LiveOutline(await openBuffer(grammar, text), text);
  }

  /** Outlines share their unchanged symbols with earlier ones, so treat them as read-only. */
  get outline(): Outline {
    return this.#outline;
  }

  /** Takes the whole new text, and finds the edit itself. */
  update(text: string): Outline {
    if (this.#closed) return this.#outline;
    return this.#outline = this.#buffer?.update(text) ?? plainOutline(text);
  }

  /** Valid until the next update. */
  get root(): Node | undefined {
    return this.#buffer?.root;
  }

  /** The name under the cursor; null in comments and strings, and on what is plainly a local or a parameter. */
  referenceAt(position: Position): Reference | null {
    return this.#buffer?.referenceAt(position) ?? null;
  }

  /** Frees the syntax tree. The last outline stays, and later updates are ignored. */
  close(): void {
    this.#buffer?.close();
    this.#buffer = null;
    this.#closed = true;
  }
}
