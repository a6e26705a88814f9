/** What the five verdicts share: which notes they take, a dry run, and their answer. */
import { UserError } from "../../errors.ts";
import type { Actor } from "../../format/ledger.ts";
import { successors } from "../../notes/find.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import { listNotes } from "../../notes/list.ts";
import type { Project } from "../../notes/project.ts";
import { addProvenance } from "../../notes/provenance.ts";
import { obstacleTo, type Verdict } from "../../notes/write/correct.ts";
import { giveVerdicts } from "../../notes/write/undo.ts";
import { plural } from "../../text.ts";
import { pendingHomeOf } from "../../upkeep/pending/find.ts";
import { move } from "../../upkeep/update/move.ts";
import list from "../list.ts";
import { type Answer, manyNotes, oneNote } from "./answer.ts";
import type { Context } from "./context.ts";
import { DRY_RUN, type Input, NOTE } from "./input.ts";

/** An editor or a tool gives `id`, and the command line `ids` or filters. */
export const NOTES = {
  ids: { value: "ID", argument: true, multiple: true },
  id: { value: "ID", flag: false },
  file: NOTE.file,
  ...list.input,
  dryRun: DRY_RUN,
} as const;

export const REASON = { value: "TEXT", help: "Say why" } as const;
export const VIA = { value: "WHO", choices: ["agent"], help: "Mark it as the word of" } as const;
export const USAGE = ["ID... [options]", "FILTER... [options]"];

const WORDS: Record<Verdict, [done: string, wouldDo: string]> = {
  confirm: ["Confirmed", "Would confirm"],
  accept: ["Accepted", "Would accept"],
  refute: ["Refuted", "Would refute"],
  resolve: ["Marked as fixed:", "Would mark as fixed:"],
  forget: ["Forgot", "Would forget"],
};

type Choice = Input<typeof NOTES> & { via?: Actor };

export interface Chosen {
  project: Project;
  notes: Note[];
  /** It was named by a single id, so the answer is that note alone. */
  isOne: boolean;
}

/** A wrong id stops the command before any note has changed. A filter passes over what the verdict does not fit. */
export async function chooseNotes(context: Context, verdict: Verdict, input: Choice): Promise<Chosen> {
  const { id, ids = id === undefined ? [] : [id], file, label, status, source, freshness, recent } = input;
  const filters = [label, status, source, freshness].filter((values) => values !== undefined);
  if (filters.some(({ length }) => length === 0)) throw new UserError("A filter is empty; give it a value.");
  const isFiltered = filters.length > 0 || recent !== undefined;
  if (isFiltered === ids.length > 0) {
    const wanted = isFiltered ? "takes ids or filters, not both" : "needs ID, or a filter such as --label";
    throw new UserError(`${verdict} ${wanted}; see \`shadow-ls ${verdict} --help\`.`);
  }
  if (!isFiltered) {
    const { project, note } = await context.note({ id: ids[0], file });
    const named = new Map([[note.id, note]]);
    const today = ids.length > 1 ? successors(project) : null;
    for (const id of ids.slice(1)) {
      const stored = /^\w{12}$/.test(id) && today!(id);
      const found = stored ? (await assess(project, [stored]))[0] : (await context.note({ id, file })).note;
      named.set(found.id, found);
    }
    for (const note of named.values()) {
      const obstacle = await obstacleAtHome(project, verdict, note);
      if (obstacle) throw new UserError(obstacle);
    }
    return { project, notes: [...named.values()], isOne: ids.length === 1 };
  }
  const project = await context.project();
  const notes: Note[] = [];
  for (const note of (await listNotes(project, input, context.counting())).notes) {
    // `confirm --label bug` must not reopen every bug that was ever closed.
    if (note.status === "refuted" && verdict !== "forget" && !status) continue;
    const obstacle = await obstacleAtHome(project, verdict, note);
    if (obstacle) project.warn(`Passed over: ${obstacle}`);
    else notes.push(note);
  }
  return { project, notes, isOne: false };
}

async function obstacleAtHome(project: Project, verdict: Verdict, note: Note): Promise<string | null> {
  const obstacle = obstacleTo(verdict, note);
  return obstacle && note.orphaned && await pendingHomeOf(project, note) ? null : obstacle;
}

/** Editors and hooks show a note at the home that `update` would give it, and that is where it was checked. */
export async function atPendingHome(project: Project, note: Note): Promise<Note> {
  const home = await pendingHomeOf(project, note);
  return home ? await move(project, note, home) : note;
}

export async function runVerdict(
  context: Context,
  verdict: Verdict,
  input: Choice,
  give: (project: Project, note: Note, by: Actor) => Promise<Note>,
  chosen?: Chosen,
): Promise<Answer> {
  const { dryRun, via } = input;
  const { project, notes, isOne } = chosen ?? await chooseNotes(context, verdict, input);
  if (!dryRun && (verdict === "confirm" || verdict === "accept")) {
    for (const [index, note] of notes.entries()) notes[index] = await atPendingHome(project, note);
  }
  let count = 0;
  const results = dryRun ? notes : await giveVerdicts(project, verdict, notes, (note) => {
    context.progress("Writing", count++, notes.length);
    return give(project, note, via ?? context.actor);
  });
  await addProvenance(project, results);
  const done = WORDS[verdict][dryRun ? 1 : 0];
  if (isOne) return oneNote(done, results[0]);
  const { value, text } = manyNotes({ notes: results }, "No note matches.");
  const tally = results.length > 0 && `\n${done} ${plural(results.length, "note")}.`;
  return { value, text: async (style) => [await text(style), tally] };
}
