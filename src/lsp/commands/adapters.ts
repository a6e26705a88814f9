/** Commands whose operation's input is worked out from the cursor, or whose answer needs more than words. */
import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { loadOperation } from "../../ops/core/table.ts";
import { nextSteps } from "../../upkeep/steps.ts";
import { uriOfPath } from "../../uris.ts";
import { anchorOf, type Call } from "./call.ts";
import { chooseNote, notesHere } from "./choose.ts";
import { perform } from "./perform.ts";

async function performNamed(call: Call, input: Record<string, unknown>, name = call.name): Promise<object> {
  return await perform({ ...call, name }, await loadOperation(name), input);
}

/** Moves a note to `anchor`. Without one, an orphan of this file moves to the symbol at the position. */
export async function move(call: Call): Promise<object | null> {
  const { project, file, argument: { id, anchor, from, position } } = call;
  const note = id !== undefined
    ? await findNote(project, id, file ?? undefined)
    : await (anchor === undefined ? chooseOrphan(call) : chooseNote(call, "move"));
  if (!note) return null;
  const home = anchor ?? (position ? printAnchor(await anchorOf(call)) : await chooseHome(call, note));
  return await performNamed(call, { id: note.id, anchor: home, from });
}

async function chooseOrphan(call: Call): Promise<Note | null> {
  const inFile = { ...call, position: undefined };
  const isOrphan = ({ orphaned }: Note) => orphaned;
  const { notes } = await notesHere(inFile, isOrphan);
  return call.argument.position && notes.length === 1 ? notes[0] : await chooseNote(inFile, "move", isOrphan);
}

async function chooseHome({ project, editor }: Call, note: Note): Promise<string> {
  const homes = (await nextSteps(project, [note])).get(note)!.flatMap(({ input }) => input.anchor ?? []);
  const chosen = homes.length > 0 && editor.canAsk && await editor.ask("Where does it belong?", homes, String);
  if (!chosen) throw new UserError("The note was not moved; run shadow.move on the symbol that it belongs to.");
  return chosen;
}

/** Without two notes, it lists what could be merged. */
export function merge(call: Call): Promise<object> {
  const { id, into } = call.argument;
  return id === undefined || into === undefined ? performNamed(call, {}, "meditate") : performNamed(call, { id, into });
}

/** Replays one note's receipt; without an id, those at the symbol or in the file; and with no file, all. */
export async function verify(call: Call): Promise<object> {
  const { file, argument: { id } } = call;
  const here = id === undefined && file !== null ? await notesHere(call, ({ history }) => !!history.receipt) : null;
  return await performNamed(call, { ids: id === undefined ? here?.notes.map(({ id }) => id) : [id], lenient: true });
}

export async function report(call: Call): Promise<object> {
  const written = await performNamed(call, {}) as { file: string };
  await call.editor.open(uriOfPath(written.file), { external: true });
  return written;
}

/** Runs a plugin's command. Neovim runs only those that a server named at its start, which is before plugins load. */
export async function run(call: Call): Promise<object> {
  const { editor, project, argument: { text, command = text, argument } } = call;
  if (command !== undefined) return await performNamed(call, { command, argument });
  const all = await project.plugins.commands();
  const commands = all.map(({ name }) => name);
  if (all.length > 0 && editor.canAsk) {
    const titleOf = ({ name, description }: typeof all[number]) => description ? `${name}: ${description}` : name;
    const chosen = await editor.ask("Which command?", all, titleOf);
    if (chosen) return await performNamed(call, { command: chosen.name, argument });
  } else editor.say(all.length > 0 ? `Plugins add ${commands.join(", ")}.` : "No plugin adds a command here.");
  return { commands };
}
