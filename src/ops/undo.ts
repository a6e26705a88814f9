import { oneLine } from "../format/claim.ts";
import { addProvenance } from "../notes/provenance.ts";
import { undo } from "../notes/write/undo.ts";
import { plural } from "../text.ts";
import { manyNotes, type Style } from "./core/answer.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  about: "It takes back the last confirm, accept, refute, resolve or forget that was given in this checkout.\n" +
    "With an ID, it takes back the last one on that note.",
  input: { id: { value: "ID", argument: true } },
  examples: ["undo", "undo k3x9qa7t2m4c"],
  async run(context, { id }) {
    const project = await context.project();
    const { verdict, notes } = await undo(project, id);
    const done = `Took back "${verdict}"`;
    return {
      ...manyNotes({ notes: await addProvenance(project, notes) }),
      text: (style: Style) => [`${done} on ${plural(notes.length, "note")}:`, style.notes(notes)],
      message: () => notes.length === 1 ? `${done}: ${oneLine(notes[0].text)}` : `${done} on ${notes.length} notes.`,
    };
  },
  editor: { input: ["id"] },
});
