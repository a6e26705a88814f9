import { unlessRefused } from "../errors.ts";
import { findNote } from "../notes/find.ts";
import { forget } from "../notes/write/correct.ts";
import { operation } from "./core/operation.ts";

/** An editor's draft has been emptied, so the note that it added goes, if that is still there. It is no verdict to undo. */
export default operation({
  actors: ["person"],
  input: { id: { value: "ID", required: true } },
  async run(context, { id }) {
    const project = await context.project();
    const note = await findNote(project, id).catch(unlessRefused(null));
    if (note) await forget(project, note);
    return { value: { text: note?.text ?? null }, text: () => [] };
  },
});
