/** Commands that keep the shadow up with the code. */
import { UserError } from "../../errors.ts";
import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";
import { oneLine } from "../../format/claim.ts";
import { placeOf } from "../../notes/describe.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { findNote } from "../../notes/find.ts";
import * as upkeep from "../../upkeep/update/mod.ts";
import type { Discovery } from "../../plugin/api.ts";
import type { Progress } from "../editor.ts";
import type { Session } from "../session.ts";
import { plural } from "../../text.ts";
import { anchorOf, type Call, showResult } from "./call.ts";
import { chooseNote, notesHere } from "./choose.ts";
import { done } from "./correct.ts";

export async function init({ session, editor, served, project, argument }: Call): Promise<unknown> {
  const { sparse, local } = argument;
  const { changes: _, ...counts } = await editor.withProgress(
    "Starting the shadow",
    (progress) => upkeep.init(project, { sparse, local, onProgress: shownIn(progress) }),
  );
  await session.refresh(served);
  editor.say(`The shadow covers ${plural(counts.files, "file")}, with ${plural(counts.discoveries, "note")}.`);
  return counts;
}

export async function update(call: Call): Promise<upkeep.UpdateResult> {
  const { session, editor, served, project } = call;
  const result = await editor.withProgress(
    "Updating",
    (progress) => upkeep.update(project, { onProgress: shownIn(progress) }),
  );
  await session.refresh(served);
  const ofNotes = result.changes.filter(({ id }) => id !== undefined);
  const counts = [...Map.groupBy(ofNotes, ({ type }) => type)].map(([type, { length }]) =>
    `${plural(length, "note")} ${type}`
  );
  const details = ofNotes.map(({ type, file, symbol = null, from, text }) =>
    `\n${type}: ${from ? `${from} -> ` : ""}${printAnchor({ file, symbol })}\n  ${oneLine(text!)}`
  );
  const summary = result.changes.length === 0
    ? "The shadow is up to date."
    : `Updated: ${counts.join(", ") || "no note changed"}.`;
  await showResult(call, "update.txt", [summary, ...details].join("\n"));
  return result;
}

/** Moves a note to `anchor`. Without one, an orphan of this file moves to the symbol at the position. */
export async function move(call: Call): Promise<Discovery | null> {
  const { project, file, argument: { id, anchor, from, position } } = call;
  const note = anchor === undefined && id === undefined
    ? await chooseOrphan(call)
    : id === undefined
    ? await chooseNote(call, "move")
    : await findNote(project, id, file ?? undefined);
  if (!note) return null;
  const target = anchor ?? (position ? await anchorOf(call) : await bestHome(call, note));
  const moved = await upkeep.move(project, note, target, from === undefined ? undefined : parseAnchor(from));
  return await done(call, `Moved to ${moved.symbol ?? placeOf(moved)}`, moved);
}

async function chooseOrphan(call: Call): Promise<Note | null> {
  const inFile = { ...call, position: undefined };
  const isOrphan = ({ orphaned }: Note) => orphaned;
  const { notes } = await notesHere(inFile, isOrphan);
  return call.argument.position && notes.length === 1 ? notes[0] : await chooseNote(inFile, "move", isOrphan);
}

async function bestHome({ project, editor }: Call, note: Note): Promise<Anchor> {
  const homes = (await upkeep.candidatesFor(project, note)).map(({ anchor }) => anchor);
  const chosen = homes.length > 0 && editor.canAsk && await editor.ask("Where does it belong?", homes, printAnchor);
  if (!chosen) throw new UserError("The note was not moved; run shadow.move on the symbol that it belongs to.");
  return chosen;
}

/** The editor has renamed files or folders, and their shadows follow. Paths are absolute. */
export async function followRenames(session: Session, renames: { from: string; to: string }[]): Promise<void> {
  for (const [served, here] of Map.groupBy(renames, ({ from }) => session.workspace.shadowOf(from))) {
    const inside = here.flatMap((rename) => {
      const from = served.shadow.relative(rename.from);
      const to = served.shadow.relative(rename.to);
      return from !== null && to !== null ? [{ from, to }] : [];
    });
    await upkeep.renameFiles(await served.project, inside);
    await session.refresh(served);
  }
}

function shownIn(progress: Progress): upkeep.OnProgress {
  return (what, done, total) => total ? progress.count(done ?? 0, total) : progress.report(what);
}
