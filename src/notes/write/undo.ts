/** Taking back a verdict. This clone keeps what each of its last few changed, so that it leaves no trace. */
import { UserError } from "../../errors.ts";
import { readIfThere, writeAtomically } from "../../files.ts";
import { readEvent } from "../../format/ledger.ts";
import { linesOf, splice } from "../../format/lines.ts";
import { ledgerPathOf } from "../../format/paths.ts";
import { Ledgers } from "../../store/ledger.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import { assess, type Note } from "../freshness/assess.ts";
import type { Project } from "../project.ts";
import { notesIn, type StoredNote } from "../stored.ts";
import type { Verdict } from "./correct.ts";
import { addCrossNote, addFileNote, addPreferenceNote, copiesOf, editable, rewriteNote } from "./edits.ts";

export interface Given {
  verdict: Verdict;
  /** As it was before. */
  note: Omit<StoredNote, "entry">;
  /** The times of the ledger events that it made. */
  events: string[];
  /** For a note that was forgotten: its Markdown, and the id of the note that followed it under its heading. */
  lines?: string[];
  next?: string;
}

/** Commands, each with all the notes that it took. */
const KEPT = 30;

const journalOf = ({ shadow }: Project): string => `${shadow.stateFolder}/verdicts.json`;

/** The oldest first. */
function readJournal(project: Project): Given[][] {
  try {
    return JSON.parse(readIfThere(journalOf(project)) ?? "[]");
  } catch {
    return [];
  }
}

function writeJournal(project: Project, commands: Given[][]): void {
  writeAtomically(journalOf(project), JSON.stringify(commands.filter(({ length }) => length > 0).slice(-KEPT)));
}

/** Gives one verdict to each of some notes, so that they can be taken back together. */
export async function giveVerdicts(
  project: Project,
  verdict: Verdict,
  notes: Note[],
  give: (note: Note) => Promise<Note>,
): Promise<Note[]> {
  const { shadow, files } = project;
  const timesOf = ({ path, id }: Note) => new Ledgers(shadow).eventsOf(path, id).map(({ at }) => at);
  const command: Given[] = [];
  const results: Note[] = [];
  try {
    for (const note of notes) {
      const all = files.read(note.path).notes;
      const index = all.findIndex(({ id }) => id === note.id);
      const { entry, ...stored } = all[index] ?? note;
      const next = all[index + 1]?.anchor?.symbol === stored.anchor?.symbol ? all[index + 1]?.id : undefined;
      const markdown = verdict === "forget" &&
        { lines: linesOf(shadow.read(note.path) ?? "").slice(entry?.start, entry?.end), next };
      const earlier = timesOf(note);
      results.push(await give(note));
      const events = timesOf(note).filter((at) => !earlier.includes(at));
      if (events.length > 0) command.push({ verdict, note: stored, events, ...markdown });
    }
  } finally {
    if (command.length > 0) writeJournal(project, [...readJournal(project), command]);
  }
  return results;
}

/** The verdicts that can be taken back, by command, the latest first. A later word on a note, or another branch, hides one. */
export function takeable(project: Project, fits = (_note: Given["note"]) => true): Given[][] {
  const ledgers = new Ledgers(project.shadow);
  const stands = ({ note: { path, id }, events, verdict }: Given) => {
    const words = ledgers.eventsOf(path, id).filter(({ type }) => !["stale", "restored", "replayed"].includes(type));
    const isThere = project.files.read(path).notes.some((note) => note.id === id);
    return isThere !== (verdict === "forget") && words.map(({ at }) => at).sort().at(-1) === events.at(-1);
  };
  return readJournal(project).toReversed().map((command) =>
    command.filter((given) => fits(given.note) && stands(given))
  )
    .filter(({ length }) => length > 0);
}

/** Takes back the last verdict on a note, or with no id, all that the last command gave. */
export async function undo(project: Project, id?: string): Promise<{ verdict: Verdict; notes: Note[] }> {
  const [command] = takeable(project, (note) => id === undefined || note.id === id);
  if (!command) {
    const which = id === undefined ? "No verdict" : `No verdict on ${JSON.stringify(id)}`;
    throw new UserError(`${which} was given here lately; to reopen a note, confirm it.`);
  }
  const restored = await transact(project.shadow, (tx) => {
    for (const given of command.toReversed()) takeBack(tx, given);
    return command.flatMap(({ note }) => copiesOf(tx, note).slice(0, 1));
  });
  const isTaken = ({ note, events }: Given) =>
    command.some((taken) => taken.note.id === note.id && taken.events[0] === events[0]);
  writeJournal(project, readJournal(project).map((each) => each.filter((given) => !isTaken(given))));
  return { verdict: command[0].verdict, notes: await assess(project, restored) };
}

function takeBack(tx: Transaction, given: Given): void {
  const { note, events } = given;
  const ledger = ledgerPathOf(note.path);
  const kept = (tx.read(ledger) ?? "").split("\n").filter((line) => {
    const event = line.includes(note.id) ? readEvent(line) : null;
    return event?.id !== note.id || !events.includes(event.at);
  }).join("\n");
  if (kept.trim()) tx.write(ledger, kept);
  else tx.remove(ledger);
  if (given.lines) putBack(tx, given, given.lines);
  else if (note.kind !== "preference") rewriteNote(tx, note, { status: note.status });
}

function putBack(tx: Transaction, { note, next }: Given, lines: string[]): void {
  const { path, anchor, kind } = note;
  const start = notesIn(tx, path).notes.find(({ id }) => id === next)?.entry?.start;
  if (start !== undefined) tx.write(path, splice(editable(tx, path)!, { start, end: start }, lines));
  else if (anchor) addFileNote(tx, anchor, note, [], lines);
  else if (kind === "preference") addPreferenceNote(tx, note);
  else {
    if (tx.read(path) !== null) throw new UserError(`Another note has taken ${path}; move that one first.`);
    // This brings back its back-pointers.
    addCrossNote(tx, path, note);
    tx.write(path, `${lines.join("\n").trimEnd()}\n`);
  }
}
