import { UserError } from "../../errors.ts";
import { type Anchor, printAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { placeOf } from "../../notes/describe.ts";
import { findNote, notesAt } from "../../notes/find.ts";
import { standingOf } from "../../notes/rank.ts";
import { notesMovedTo } from "../../upkeep/pending/notes.ts";
import { anchorOf, type Call } from "./call.ts";
import { openEntry } from "./look.ts";

const MOST_CHOICES = 30;

/** The notes that fit at the call's symbol. `isNear` is false where it has none, and they are those of the whole file. */
export async function notesHere(
  call: Call,
  fits: (note: Note) => boolean,
): Promise<{ notes: Note[]; isNear: boolean }> {
  const anchor = await anchorOf(call);
  const { project, served: { lookout } } = call;
  await lookout.soon();
  const fitting = async (place: Anchor) => {
    const notes = [...await notesMovedTo(project, lookout.moves, place), ...await notesAt(project, place)].filter(fits);
    return [...Map.groupBy(notes, ({ id }) => id).values()].map(([first]) => first);
  };
  const near = await fitting(anchor);
  if (near.length > 0) return { notes: near, isNear: anchor.symbol !== null };
  return { notes: await fitting({ ...anchor, symbol: null }), isNear: false };
}

/**
 * The note that a correction is about: by its id, or the only one on the symbol at a position that was given. No note is
 * changed on a guess, so otherwise the user is asked; or, in an editor that cannot ask, taken to the notes, where each
 * has actions. One that is to be deleted is named first wherever the editor can ask.
 */
export async function chooseNote(call: Call, verb: string, fits = (_note: Note) => true): Promise<Note | null> {
  const { project, editor, file, argument: { id, position } } = call;
  if (id !== undefined) return await findNote(project, id, file ?? undefined);
  const { notes, isNear } = await notesHere(call, fits);
  if (notes.length === 0) throw new UserError(`${file} has no note to ${verb}.`);
  const here = printAnchor(await anchorOf(call));
  const deletes = call.name === "forget";
  const isOnIt = (note: Note) => note.kind === "cross" ? !deletes : placeOf(note) === here;
  if (position && isNear && notes.length === 1 && isOnIt(notes[0]) && !(deletes && editor.canAsk)) return notes[0];
  if (editor.canAsk) {
    const question = notes.length === 1 ? `Do you want to ${verb} this note?` : `Which note do you want to ${verb}?`;
    const chosen = await editor.ask(question, notes.slice(0, MOST_CHOICES), (note) => titleOf(note, file));
    if (!chosen) editor.say("Nothing was changed.");
    return chosen ?? null;
  }
  await openEntry(call, notes[0]);
  editor.say(`To ${verb} a note, put the cursor on it and pick its code action.`);
  return null;
}

/** Its words come first, since the notes of one symbol differ in little else. */
function titleOf(note: Note, file: string | null): string {
  const standing = note.status === "refuted" ? `[${standingOf(note)}] ` : "";
  const place = note.kind === "cross"
    ? "cross-cutting"
    : `on ${note.anchor?.file === file && note.symbol || placeOf(note)}`;
  return `${standing}${shorten(oneLine(note.text), 70)} (${place}, ${note.source}, ${note.id})`;
}
