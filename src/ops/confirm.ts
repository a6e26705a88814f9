import { confirm } from "../notes/write/correct.ts";
import { pendingHomeOf } from "../upkeep/pending/find.ts";
import { move } from "../upkeep/update/move.ts";
import { oneNote } from "./core/answer.ts";
import { NOTE, NOTE_FOR_TOOL } from "./core/input.ts";
import { isOpen, operation } from "./core/operation.ts";

export default operation({
  actors: ["person", "agent"],
  about: "The note becomes verified, and fresh until its code changes again.",
  input: NOTE,
  examples: ["confirm k3x9qa7t2m4c"],
  async run(context, input) {
    const { project, note } = await context.note(input);
    // Editors and hooks show a note at the home that `update` would give it, and that is where it was checked.
    const home = await pendingHomeOf(project, note);
    const placed = home ? await move(project, note, home) : note;
    return oneNote("Confirmed", await confirm(project, placed, { by: context.actor }));
  },
  editor: { choose: { verb: "confirm", fits: (note, isAtCursor) => !note.orphaned && (isOpen(note) || !isAtCursor) } },
  tool: { description: "Says that you checked a note, and it holds for today's code.", input: NOTE_FOR_TOOL },
});
