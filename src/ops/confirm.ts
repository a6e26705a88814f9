import { confirm } from "../notes/write/correct.ts";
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
    return oneNote("Confirmed", await confirm(project, note, { by: context.actor }));
  },
  editor: { choose: { verb: "confirm", fits: (note, isAtCursor) => !note.orphaned && (isOpen(note) || !isAtCursor) } },
  tool: { description: "Says that you checked a note, and it holds for today's code.", input: NOTE_FOR_TOOL },
});
