import { UserError } from "../errors.ts";
import { type Change, LEDGER_VERSION, printEvent } from "../format/ledger.ts";
import { ledgerPathOf, SHADOW_FOLDER } from "../format/paths.ts";
import { NEW_SHADOW_FILES, SUPPORT_FILES, withGeneratedMarks } from "../format/scaffold.ts";
import { LIMITS, refuseOversized } from "../limits.ts";
import { decode } from "../text.ts";
import { foldCase, spellingsIn } from "./checkout.ts";
import { commit, finish, isUnfinished, respell, unwritable } from "./commit.ts";
import { type Shadow, type ShadowReader, textOf } from "./shadow.ts";

type Content = string | Uint8Array | null;

/** One file, as a transaction knows it. */
interface Slot {
  path: string;
  /** What was on disk when the transaction first looked. */
  read: Uint8Array | null;
  text?: string | null;
  pending?: Content;
  /** For a ledger, the event that `pending` ends in. */
  lastLine?: string;
  /** Its new name, where it was removed and then written in another case, on a disk that takes the two for one. */
  respelled?: string;
}

/** Changes to a shadow that land together. Reads see the changes made so far, over each file as it was first read. */
export class Transaction implements ShadowReader {
  /** The files into which a save made meanwhile was merged. */
  readonly merged = new Set<string>();
  #slots = new Map<string, Slot>();
  #ignoresCase: boolean;
  /** A path as the disk spells it. Some disks cache each spelling of a file apart, so only that one is used. */
  readonly onDisk: (path: string) => string;

  constructor(readonly shadow: Shadow) {
    this.#ignoresCase = shadow.ignoresCase();
    this.onDisk = this.#ignoresCase ? spellingsIn(shadow.folder) : (path) => path;
  }

  read(path: string): string | null {
    const slot = this.#slot(path);
    if (slot.respelled && slot.respelled !== path) return null;
    if (slot.pending === undefined) return slot.text ??= textOf(path, slot.read);
    return slot.pending instanceof Uint8Array ? decode(slot.pending) : slot.pending;
  }

  write(path: string, content: string | Uint8Array): void {
    const slot = this.#slot(path);
    if (slot.pending === null && slot.path !== path) slot.respelled = path;
    slot.pending = content;
    slot.lastLine = undefined;
  }

  remove(path: string): void {
    const slot = this.#slot(path);
    if ((slot.respelled ?? path) !== path) return;
    slot.path = path;
    slot.pending = null;
    slot.lastLine = undefined;
  }

  /** Adds an event to the ledger of the note `id` in the shadow file `path`. */
  log(path: string, id: string, change: Change): void {
    const ledger = ledgerPathOf(path);
    const slot = this.#slot(ledger);
    const text = this.read(ledger) ?? "";
    // Looking into a string that was just added to would copy all of it, for each event.
    const end = slot.lastLine ?? text;
    const line = `${printEvent({ ...change, v: LEDGER_VERSION, at: nextTime(end), id })}\n`;
    this.write(ledger, text + (end === "" || end.endsWith("\n") ? line : `\n${line}`));
    slot.lastLine = line;
  }

  /** The files that would differ from what was read, with their new bytes; null for one that is removed. */
  changes(): Map<string, Uint8Array | null> {
    const changes = new Map<string, Uint8Array | null>();
    for (const { path, read, pending, respelled } of this.#slots.values()) {
      if (pending === undefined) continue;
      const bytes = bytesOf(pending);
      refuseOversized(`${SHADOW_FOLDER}/${path}`, bytes?.length ?? 0, LIMITS.shadowFileBytes);
      if (!areSame(read, bytes)) changes.set(respelled ?? path, bytes);
    }
    return changes;
  }

  /** The files that it has looked at. */
  paths(): string[] {
    return [...this.#slots.values().map(({ path }) => this.onDisk(path))];
  }

  respelled(): string[] {
    return [...this.#slots.values()].flatMap(({ respelled }) => respelled ?? []);
  }

  /** What to write over the bytes that a changed file has `now`. Undefined where that would lose someone's edit. */
  over(path: string, now: Uint8Array | null, merge?: MergeSave): Uint8Array | null | undefined {
    const { read, pending } = this.#slot(path);
    const ours = bytesOf(pending!);
    if (areSame(read, now)) return ours;
    const text = now &&
      merge?.(path, { base: textOf(path, read), ours: textOf(path, ours), theirs: textOf(path, now)! });
    if (typeof text !== "string") return undefined;
    this.merged.add(path);
    return bytesOf(text);
  }

  #slot(path: string): Slot {
    const key = this.#ignoresCase ? foldCase(path) : path;
    let slot = this.#slots.get(key);
    if (!slot) {
      slot = { path, read: this.shadow.readBytes(this.onDisk(path)) };
      if (!slot.read) this.shadow.checkout.refuseLeftOut(`${SHADOW_FOLDER}/${path}`);
      this.#slots.set(key, slot);
    }
    return slot;
  }
}

function bytesOf(content: Content): Uint8Array | null {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

function areSame(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a === b || (a !== null && a.length === b?.length && a.every((byte, at) => byte === b[at]));
}

/** Events fold by time, so a new one must be later than the ledger's last, whatever another machine's clock said. */
function nextTime(ledger: string): string {
  const at = ledger.lastIndexOf('"at":"');
  const last = Date.parse(ledger.slice(at + 6, at + 30)) || 0;
  return new Date(Math.max(Date.now(), last + 1)).toISOString();
}

/** Joins a transaction's version of a file with one that was saved meanwhile; null where they clash. */
export type MergeSave = (
  path: string,
  versions: { base: string | null; ours: string | null; theirs: string },
) => string | null;

export interface TransactOptions {
  dryRun?: boolean;
  /** For a change that takes so long that saves could overtake every attempt. It is used from the second on. */
  merge?: MergeSave;
}

const ATTEMPTS = 20;

/**
 * Runs `change` under the shadow's lock, and then writes all that it changed, or nothing if it throws. Editors and git
 * take no lock, so where a file is no longer what was read, `change` runs again. Never nest it.
 */
export async function transact<T>(
  shadow: Shadow,
  change: (tx: Transaction) => T | Promise<T>,
  { dryRun = false, merge }: TransactOptions = {},
): Promise<T> {
  if (dryRun) return await change(new Transaction(shadow));
  return await withLock(shadow, async () => {
    if (isUnfinished(shadow)) finish(shadow);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      using seen = shadow.watch();
      const tx = new Transaction(shadow);
      const result = await change(tx);
      if (tx.changes().size === 0) return result;
      addSupportFiles(tx);
      const mayMerge = merge && attempt > 0;
      if (!mayMerge && tx.paths().some(seen.hasChanged)) continue;
      const changes = new Map([...tx.changes()].map(([path, bytes]) => [tx.onDisk(path), bytes]));
      if (!commit(shadow, changes, (path, now) => tx.over(path, now, mayMerge ? merge : undefined))) continue;
      respell(shadow, tx.respelled().flatMap((path) => [path, ledgerPathOf(path)]));
      return result;
    }
    throw new UserError(
      `Something keeps rewriting ${SHADOW_FOLDER}/, so nothing was changed; let it end, and try again.`,
    );
  });
}

function addSupportFiles(tx: Transaction): void {
  const { shadow } = tx;
  const isNew = !shadow.info(".gitattributes") && shadow.notePaths().length === 0;
  for (const [path, text] of Object.entries(isNew ? NEW_SHADOW_FILES : SUPPORT_FILES)) {
    if (shadow.info(path) || shadow.checkout.isLeftOut(`${SHADOW_FOLDER}/${path}`)) continue;
    if (tx.read(path) === null) tx.write(path, text);
  }
  const marked = !isNew && shadow.info(".gitattributes")?.isFile && withGeneratedMarks(tx.read(".gitattributes") ?? "");
  if (marked) tx.write(".gitattributes", marked);
}

/** Ends a change that a killed process left half made, and trims the cache. One that cannot be ended stops no reader. */
export async function recover(shadow: Shadow, warn?: (message: string) => void): Promise<void> {
  shadow.cache.trimIfDue();
  try {
    if (isUnfinished(shadow)) await transact(shadow, () => {});
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn?.(error.message);
  }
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
