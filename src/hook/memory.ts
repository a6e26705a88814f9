/** Keeps what a session counts as told in step with what its model still has, for agents that do not say. */
import { statOf } from "../files.ts";
import { decode } from "../text.ts";
import type { Session, Told } from "./session.ts";
import type { Transcript } from "./types.ts";

function forget(told: Told): void {
  Object.assign(told, { shown: [], guarded: [], lostGreeting: true });
}

/** Where a compaction is only possible, a held edit's notes are kept: its retry would be held again, without end. */
export function compacting(session: Session, perhaps: boolean, transcript?: Transcript): Promise<void> {
  const willShow = transcript && statOf(transcript.path)?.isFile;
  return session.tell((told) => {
    if (!perhaps || !(willShow || told.awaitsRetry)) forget(told);
  });
}

/** Searches only what the transcript has gained since the last event. */
export async function noticeCompaction(session: Session, { path, mark }: Transcript): Promise<void> {
  const info = statOf(path);
  if (!info?.isFile) return;
  await session.tell((told) => {
    const from = told.transcriptRead ?? 0;
    told.transcriptRead = info.size;
    if (from >= info.size) return;
    using file = Deno.openSync(path);
    file.seekSync(from, Deno.SeekMode.Start);
    const added = new Uint8Array(info.size - from);
    file.readSync(added);
    if (decode(added).includes(mark)) forget(told);
  });
}

export function delegating(told: Told): void {
  told.parent ??= { subagents: 0, shown: told.shown, guarded: told.guarded };
  told.parent.subagents++;
  Object.assign(told, { shown: [], guarded: [] });
}

export function delegated(told: Told): void {
  if (told.parent && --told.parent.subagents <= 0) backToParent(told);
}

/** Also at a new prompt, since a subagent that was interrupted never reports back. */
export function backToParent(told: Told): void {
  if (told.parent) Object.assign(told, { shown: told.parent.shown, guarded: told.parent.guarded, parent: undefined });
}
