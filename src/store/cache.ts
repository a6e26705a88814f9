import { statOf, writeAtomically } from "../files.ts";
import { hash } from "../hash.ts";

const LIMIT_BYTES = 256 * 1024 * 1024;
const TRIM_EVERY_MS = 60 * 60 * 1000;
/** Kinds that cannot be worked out again: texts that git never had, and what the last update saw. */
const KEPT = ["snapshots", "update"];

/** Values that can be worked out again. A cache that cannot be read or written only costs time. */
export class Cache {
  #bytesWritten = 0;

  constructor(readonly folder: string, private isWanted: () => boolean, private limit = LIMIT_BYTES) {}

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
      if (!this.isWanted()) return value;
      const text = JSON.stringify([key, stamp, value]);
      writeAtomically(this.#path(kind, key), text);
      // A hook never writes this much.
      if ((this.#bytesWritten += text.length) > this.limit / 4) this.#trim();
    } catch {
      // A read-only git directory is usual in CI.
    }
    return value;
  }

  /** Commands and servers call this as they start, and hooks never do. */
  trimIfDue(): void {
    try {
      const last = statOf(`${this.folder}/trimmed`)?.mtime?.getTime() ?? 0;
      if (Math.abs(Date.now() - last) > TRIM_EVERY_MS && statOf(this.folder)) this.#trim();
    } catch {
      // The folder is read-only, or another process is trimming it too.
    }
  }

  /** Past the limit, the entries that were used longest ago go, until a quarter of it is free. */
  #trim(): void {
    this.#bytesWritten = 0;
    Deno.writeTextFileSync(`${this.folder}/trimmed`, new Date().toISOString());
    const kinds = [...Deno.readDirSync(this.folder)].filter(({ name, isDirectory }) =>
      isDirectory && !KEPT.includes(name)
    );
    const entries = kinds.flatMap(({ name }) => entriesIn(`${this.folder}/${name}`));
    let total = entries.reduce((sum, { size }) => sum + size, 0);
    if (total <= this.limit) return;
    for (const { path, size } of entries.sort((a, b) => a.used - b.used)) {
      if (total <= this.limit * 0.75) break;
      Deno.removeSync(path);
      total -= size;
    }
  }

  #path(kind: string, key: string): string {
    return `${this.folder}/${kind}/${hash(key)}`;
  }
}

function entriesIn(folder: string): { path: string; size: number; used: number }[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    if (isDirectory) return entriesIn(path);
    const info = statOf(path, { follow: false });
    return info ? [{ path, size: info.size, used: Math.max(Number(info.atime), Number(info.mtime)) }] : [];
  });
}
