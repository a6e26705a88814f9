import { detached } from "../text.ts";

/**
 * Remembers results by source text, and forgets those that one whole pass over a buffer did not ask for. A fixed
 * capacity would not do: a pass over more statements than that would push out each one before its next use.
 */
export class PassCache<T> {
  #contexts = new Map<string, Map<string, { value: T; pass: number }>>();
  #pass = 0;
  #added = 0;

  /** `context` holds all else that the result depends on. It is apart from `text` to spare joining long strings. */
  get(context: string, text: string, compute: () => T): T {
    let entries = this.#contexts.get(context);
    if (!entries) this.#contexts.set(context, entries = new Map());
    let entry = entries.get(text);
    if (!entry) {
      entries.set(detached(text), entry = { value: compute(), pass: 0 });
      this.#added += text.length;
    }
    entry.pass = this.#pass;
    return entry.value;
  }

  /** Call between passes. It sweeps only once enough has been added to be worth it. */
  endPass(): void {
    if (this.#added > 2_000_000) {
      this.#added = 0;
      for (const [context, entries] of this.#contexts) {
        for (const [text, { pass }] of entries) if (pass !== this.#pass) entries.delete(text);
        if (entries.size === 0) this.#contexts.delete(context);
      }
    }
    this.#pass++;
  }
}
