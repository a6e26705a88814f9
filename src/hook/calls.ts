/** Before an edit: the warnings on what it would begin to call. */
import { isResolvable } from "../code/uses/types.ts";
import { unlessRefused } from "../errors.ts";
import { guardCalls } from "../notes/call_guard.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { byTrust } from "../notes/rank.ts";
import { notesOnAfter } from "../upkeep/pending/notes.ts";
import type { Moves } from "../upkeep/update/moves.ts";
import { mayAddCall } from "./may_call.ts";
import { withLineFeeds } from "./tools.ts";
import type { FileEdit, Placed } from "./types.ts";

/** In trust order. The edit may make a new file. */
export async function notesOnNewCalls(project: Project, moves: Moves, edits: Placed<FileEdit>[]): Promise<Note[]> {
  if (!edits.some(mayAddCall)) return [];
  const { sources } = project;
  const versionsOf = ({ file, apply }: Placed<FileEdit>) => {
    if (!isResolvable({ file, text: "" })) return [];
    const saved = sources.saved(file);
    const old = withLineFeeds(saved?.text ?? "");
    const text = apply(old);
    return text === null
      ? []
      : [{ before: saved?.text === old ? saved : sources.of(file, old), after: sources.of(file, text) }];
  };
  const versions = await Promise.all(edits.map((edit) => Promise.try(versionsOf, edit).catch(unlessRefused([]))));
  return (await guardCalls(project, versions.flat(), { find: notesOnAfter(moves) })).map(({ note }) => note).sort(
    byTrust,
  );
}
