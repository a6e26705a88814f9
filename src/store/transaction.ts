import { type Change, LEDGER_VERSION, printEvent } from "../format/ledger.ts";
import { ledgerPathOf, SHADOW_FOLDER } from "../format/paths.ts";
import { NEW_SHADOW_FILES, SUPPORT_FILES } from "../format/scaffold.ts";
import { LIMITS, refuseOversized } from "../limits.ts";
import { decode } from "../text.ts";
import { commit, finish, isUnfinished, unwritable } from "./commit.ts";
import type { Shadow, ShadowReader } from "./shadow.ts";

type Content = string | Uint8Array | null;

/** Changes to a shadow that land together. Reads see the changes made so far. */
export class Transaction implements ShadowReader {
  #pending = new Map<string, Content>();

  constructor(readonly shadow: Shadow) {}

  read(path: string): string | null {
    const content = this.#pending.get(path);
    if (content === undefined) return this.shadow.read(path);
    return content instanceof Uint8Array ? decode(content) : content;
  }

  write(path: string, content: string | Uint8Array): void {
    this.#pending.set(path, content);
  }

  remove(path: string): void {
    this.#pending.set(path, null);
  }

  /** Adds an event to the ledger of the note `id` in the shadow file `path`. */
  log(path: string, id: string, change: Change): void {
    const ledger = ledgerPathOf(path);
    const text = this.read(ledger) ?? "";
    const line = printEvent({ ...change, v: LEDGER_VERSION, at: nextTime(text), id });
    this.write(ledger, `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`);
  }

  /** The files that would differ on disk, with their new bytes; null for one that is removed. */
  changes(): Map<string, Uint8Array | null> {
    const changes = new Map<string, Uint8Array | null>();
    for (const [path, content] of this.#pending) {
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      refuseOversized(`${SHADOW_FOLDER}/${path}`, bytes?.length ?? 0, LIMITS.shadowFileBytes);
      const old = this.shadow.readBytes(path);
      const same = bytes && old
        ? old.length === bytes.length && old.every((byte, at) => byte === bytes[at])
        : bytes === old;
      if (!same) changes.set(path, bytes);
    }
    return changes;
  }
}

/** Events fold by time, so a new one must be later than the ledger's last, whatever another machine's clock said. */
function nextTime(ledger: string): string {
  const at = ledger.lastIndexOf('"at":"');
  const last = Date.parse(ledger.slice(at + 6, at + 30)) || 0;
  return new Date(Math.max(Date.now(), last + 1)).toISOString();
}

/** Runs `change` under the shadow's lock, and then writes all that it changed, or nothing if it throws. Never nest it. */
export async function transact<T>(
  shadow: Shadow,
  change: (tx: Transaction) => T | Promise<T>,
  { dryRun = false } = {},
): Promise<T> {
  if (dryRun) return await change(new Transaction(shadow));
  return await withLock(shadow, async () => {
    if (isUnfinished(shadow)) finish(shadow);
    const tx = new Transaction(shadow);
    const result = await change(tx);
    const changes = tx.changes();
    if (changes.size === 0) return result;
    const isNew = !shadow.info(".gitattributes") && shadow.notePaths().length === 0;
    for (const [path, text] of Object.entries(isNew ? NEW_SHADOW_FILES : SUPPORT_FILES)) {
      if (!changes.has(path) && !shadow.info(path)) changes.set(path, new TextEncoder().encode(text));
    }
    commit(shadow, changes);
    return result;
  });
}

/** Finishes a change that a killed process left half made. */
export async function recover(shadow: Shadow): Promise<void> {
  if (isUnfinished(shadow)) await transact(shadow, () => {});
}

/** Waiting for a file lock takes a thread, so callers in one process queue here first. */
const queues = new Map<string, Promise<unknown>>();

function withLock<T>(shadow: Shadow, work: () => Promise<T>): Promise<T> {
  const result = (queues.get(shadow.root) ?? Promise.resolve()).then(async () => {
    using lock = openLock(shadow);
    await lock.lock(true);
    return await work();
  });
  queues.set(shadow.root, result.then(() => {}, () => {}));
  return result;
}

function openLock(shadow: Shadow): Deno.FsFile {
  try {
    Deno.mkdirSync(shadow.stateFolder, { recursive: true });
    return Deno.openSync(`${shadow.stateFolder}/lock`, { create: true, write: true });
  } catch (error) {
    throw unwritable(error);
  }
}
