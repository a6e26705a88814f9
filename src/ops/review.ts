import { oneLine } from "../format/claim.ts";
import { LABELS } from "../format/vocabulary.ts";
import { toDiscovery } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { listNotes } from "../notes/list.ts";
import { addProvenance } from "../notes/provenance.ts";
import { siteOf, waitOf } from "../notes/review.ts";
import { plural } from "../text.ts";
import type { Style } from "./core/answer.ts";
import { ANYONE, operation } from "./core/operation.ts";
import list from "./list.ts";

/** The notes to review, the gravest first, and a place for each that an editor can jump to. */
export default operation({
  actors: ANYONE,
  input: list.input,
  async run(context, filter) {
    const project = await context.project();
    const { root, folder } = project.shadow;
    const gravityOf = ({ labels }: Note) => LABELS.findIndex((label) => labels.includes(label)) >>> 0;
    const waiting = (await listNotes(project, filter, context.counting())).notes
      .filter(waitOf);
    const notes = await addProvenance(
      project,
      waiting.sort((a, b) => gravityOf(a) - gravityOf(b)),
    );
    const places = await Promise.all(notes.map(async (note) => {
      const site = await siteOf(project, note);
      const { line, character } = site?.symbol?.nameRange.start ??
        { line: site ? 0 : note.line, character: 0 };
      const path = site ? `${root}/${site.file}` : `${folder}/${note.path}`;
      const summary = `[${[waitOf(note), ...note.labels].join(", ")}] ${oneLine(note.text)}`;
      return {
        id: note.id,
        path,
        line: line + 1,
        column: character + 1,
        summary,
      };
    }));
    const tally = notes.length > 0 ? `${plural(notes.length, "note")} to review.` : "No note is new or stale.";
    return {
      notes,
      tally,
      value: {
        discoveries: notes.map(toDiscovery),
        total: notes.length,
        places,
      },
      text: (style: Style) => [tally, notes.length > 0 && style.notes(notes)],
    };
  },
});
