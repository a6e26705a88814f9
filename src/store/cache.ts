import { statOf, writeAtomically } from "../files.ts";
import { hash } from "../hash.ts";

/** Values that can be worked out again. A cache that cannot be read or written only costs time. */
export class Cache {
  constructor(readonly folder: string, private isWanted: () => boolean) {}

  /** What was kept under a key, if it was kept with the same stamp. */
  get<T>(kind: string, key: string, stamp: string): T | undefined {
    try {
      const [keptKey, keptStamp, value] = JSON.parse(Deno.readTextFileSync(this.#path(kind, key)));
      return keptKey === key && keptStamp === stamp ? value : undefined;
    } catch {
      return undefined;
    }
  }

  has(kind: string, key: string): boolean {
    return statOf(this.#path(kind, key)) !== null;
  }

  set<T>(kind: string, key: string, stamp: string, value: T): T {
    try {
      if (this.isWanted()) writeAtomically(this.#path(kind, key), JSON.stringify([key, stamp, value]));
    } catch {
      // A read-only git directory is usual in CI.
    }
    return value;
  }

  #path(kind: string, key: string): string {
    return `${this.folder}/${kind}/${hash(key)}`;
  }
}
