/** `_index.md` and `state.json`, which are worked out from the rest of the shadow. */
import { UserError } from "../../errors.ts";
import { printIndex, type Tally, tallyOf, type Totals } from "../../format/index_file.ts";
import { INDEX_PATH, SHADOW_FOLDER, slugOfPath, sourceOf, STATE_PATH } from "../../format/paths.ts";
import { isOnDefaultBranch } from "../../git/tree.ts";
import type { Shadow, ShadowReader } from "../../store/shadow.ts";
import { readState } from "../../store/state.ts";
import type { Transaction } from "../../store/transaction.ts";
import { isSparse } from "./files.ts";

export interface DerivedOptions {
  /** What `last_update_type` says, if anything has changed. */
  type: "init" | "auto" | "manual" | "dream" | "meditate";
  /** Advances `last_commit`. Only a caller that has brought the shadow up to this commit may give it. */
  commit?: string;
  /** Adds to `dream_cycles_completed`. */
  dreamCycles?: number;
  sparse?: boolean;
  /** Whether to write, where the caller knows better than `keepsDerived`. */
  write?: boolean;
  /** `shadow.stamps()`, where the caller has taken them within this transaction. */
  stamps?: Map<string, string>;
}

/** Keeps a shadow out of git, with nothing written outside it. */
export const LOCAL_IGNORE = {
  path: ".gitignore",
  text: "# This shadow stays out of git; delete this file to share it.\n*\n",
};

/** Derived lines conflict between pull requests, so they are rewritten only on the default branch, or out of git. */
export async function keepsDerived(shadow: Shadow, reader: ShadowReader = shadow): Promise<boolean> {
  return !shadow.git || /^\*\s*$/m.test(reader.read(LOCAL_IGNORE.path) ?? "") || await isOnDefaultBranch(shadow.root);
}

/** Brings the index and the totals up to what a transaction has done, so call it last. Gives the paths that it changed. */
export async function refreshDerived(tx: Transaction, options: DerivedOptions): Promise<string[]> {
  const { shadow } = tx;
  const changed = new Set(tx.changes().keys());
  if (!shadow.exists() && changed.size === 0 && options.type !== "init") return [];
  // Totals over a part of the shadow would be wrong.
  if (shadow.checkout.lacksPartOf(SHADOW_FOLDER)) return [];
  if (!(options.write ?? await keepsDerived(shadow, tx))) return [];

  const { stamps = shadow.stamps() } = options;
  const paths = [...new Set([...stamps.keys(), ...changed])].sort();
  const renamed = new Set(tx.respelled().map(tx.onDisk));
  const present = paths.filter((path) => !(changed.has(path) || renamed.has(path)) || readOr(tx, path, "") !== null);
  const tallies = tallyAll(tx, present.filter((path) => sourceOf(path) !== null), changed, stamps);
  const old = readState(tx);
  const now = new Date().toISOString().replace(/\.\d+Z$/, "Z");
  const sum = (key: "symbols" | "discoveries") => tallies.values().reduce((total, tally) => total + tally[key], 0);
  const totals: Totals = {
    files: tallies.size,
    symbols: sum("symbols"),
    discoveries: sum("discoveries"),
    cross: present.filter((path) => slugOfPath(path) !== null).length,
    dreamCycles: (Number(old?.dream_cycles_completed) || 0) + (options.dreamCycles ?? 0),
  };
  const state: Record<string, unknown> = {
    version: 1,
    initialized_at: now,
    last_update_at: now,
    last_commit: "none",
    last_update_type: options.type,
    ...old,
    ...options.commit ? { last_commit: options.commit } : {},
    total_files: totals.files,
    total_symbols: totals.symbols,
    total_discoveries: totals.discoveries,
    dream_cycles_completed: totals.dreamCycles,
    sparse: (options.sparse ?? isSparse(tx)) || undefined,
  };

  const oldIndex = readOr(tx, INDEX_PATH, null);
  const index = printIndex(tallies, totals, oldIndex, now.slice(0, 10));
  const written = index === oldIndex ? [] : [INDEX_PATH];
  if (index !== oldIndex) tx.write(INDEX_PATH, index);
  const isSame = old !== null &&
    Object.keys(state).every((key) => key in old ? Object.is(state[key], old[key]) : !state[key]);
  if (isSame && changed.size === 0) return written;
  const text = `${JSON.stringify({ ...state, last_update_at: now, last_update_type: options.type }, null, 2)}\n`;
  tx.write(STATE_PATH, readOr(tx, STATE_PATH, null)?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  return [...written, STATE_PATH];
}

/** By source file. Only the shadows that have changed since the last call are read. */
function tallyAll(
  tx: Transaction,
  paths: string[],
  pending: Set<string>,
  stamps: Map<string, string>,
): Map<string, Tally> {
  type Kept = Record<string, [stamp: string, tally: Tally]>;
  const { shadow } = tx;
  const old = shadow.cache.get<Kept>("tallies", "", "1") ?? {};
  const kept: Kept = {};
  for (const path of paths) {
    const stamp = pending.has(path) ? "" : stamps.get(path)!;
    kept[path] = stamp && old[path]?.[0] === stamp ? old[path] : [stamp, tallyOf(readOr(tx, path, "") ?? "")];
  }
  if (paths.some((path) => kept[path] !== old[path])) shadow.cache.set("tallies", "", "1", kept);
  return new Map(paths.map((path) => [sourceOf(path)!, kept[path][1]]));
}

/** One file that cannot be read must not hold up the rest. */
export function readOr<T>(reader: ShadowReader, path: string, unreadable: T): string | null | T {
  try {
    return reader.read(path);
  } catch (error) {
    if (error instanceof UserError) return unreadable;
    throw error;
  }
}
