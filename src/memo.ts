/** Remembers the values last asked for, and forgets the oldest past `capacity`, so that a server's memory stays flat. */
export class Memo<T> {
  #values = new Map<string, { stamp: string; value: T }>();

  constructor(private capacity: number) {}

  /** The value kept for `key`, if it was made under the same `stamp`; else a new one. A promise that fails is forgotten. */
  get(key: string, stamp: string, make: () => T): T {
    const kept = this.#values.get(key);
    const entry = kept?.stamp === stamp ? kept : { stamp, value: make() };
    if (entry !== kept && entry.value instanceof Promise) {
      entry.value.catch(() => this.#values.get(key) === entry && this.#values.delete(key));
    }
    this.#values.delete(key);
    this.#values.set(key, entry);
    if (this.#values.size > this.capacity) this.#values.delete(this.#values.keys().next().value!);
    return entry.value;
  }
}

/** Turns a function of many keys into one of a single key, gathering the calls that are made together. */
export function batched<T>(loadAll: (keys: string[]) => Promise<Map<string, T>>): (key: string) => Promise<T> {
  let batch: { keys: Set<string>; loaded: Promise<Map<string, T>> } | null = null;
  let running: Promise<unknown> = Promise.resolve();
  return async (key) => {
    if (!batch) {
      const keys = new Set<string>();
      // One batch runs at a time, and the next one fills meanwhile.
      const loaded = running.then(() => new Promise((resolve) => setTimeout(resolve))).then(() => {
        batch = null;
        return loadAll([...keys]);
      });
      running = loaded.then(() => {}, () => {});
      batch = { keys, loaded };
    }
    batch.keys.add(key);
    return (await batch.loaded).get(key)!;
  };
}
