/**
 * The dreams that an agent has started and not yet finished. They are kept in the git directory that all worktrees
 * share, so that a command finds them from within the dream's own worktree too.
 */
import { readIfThere, statOf, writeAtomically } from "../../files.ts";
import { isDreamId } from "../../format/dream_index.ts";
import type { Shadow } from "../../store/shadow.ts";
import type { PlannedTask } from "../plan/types.ts";
import type { DreamSummary } from "./state.ts";

export interface Started {
  version: 1;
  /** The shadow's root in the user's checkout. */
  root: string;
  at: number;
  task: PlannedTask;
  start: string;
  parentBranch: string;
  worktree: string;
  dream: DreamSummary;
  /** It was started with a count, so its driver knows that a valid result can be sent back with a question. */
  takesQuestions?: boolean;
  /** Its driver has been asked about repeats, which happens once. */
  wasAsked?: boolean;
}

const folderOf = ({ git }: Shadow): string => `${git?.commonDir}/shadow-ls/started`;

function readStarted(shadow: Shadow, id: string): Started | null {
  const text = shadow.git && isDreamId(id) ? readIfThere(`${folderOf(shadow)}/${id}`) : null;
  const started = text ? JSON.parse(text) : null;
  return started?.version === 1 ? started : null;
}

/** Those of this shadow, oldest first. */
export function startedDreams(shadow: Shadow): Started[] {
  const entries = shadow.git && statOf(folderOf(shadow)) ? [...Deno.readDirSync(folderOf(shadow))] : [];
  return entries.map(({ name }) => name).filter((name) => !name.endsWith(".tmp")).sort()
    .flatMap((id) => readStarted(shadow, id) ?? []).filter(({ root }) => root === shadow.root);
}

export function writeStarted(shadow: Shadow, started: Started): void {
  writeAtomically(`${folderOf(shadow)}/${started.task.id}`, JSON.stringify(started));
}

/** For the holder of its lock, which is on the file: one that took the file's place would be open to all. */
export function rewriteStarted(shadow: Shadow, started: Started): void {
  Deno.writeTextFileSync(`${folderOf(shadow)}/${started.task.id}`, JSON.stringify(started));
}

export function removeStarted(shadow: Shadow, id: string): void {
  Deno.removeSync(`${folderOf(shadow)}/${id}`);
}

/** Makes calls on one dream take turns, across processes. Null where there is no such dream, or no longer. */
export async function holdStarted(shadow: Shadow, id: string): Promise<Started & Disposable | null> {
  const lock = readStarted(shadow, id) && await Deno.open(`${folderOf(shadow)}/${id}`).catch(() => null);
  if (!lock) return null;
  await lock.lock(true);
  const started = readStarted(shadow, id);
  if (!started) lock.close();
  return started && { ...started, [Symbol.dispose]: () => lock.close() };
}
