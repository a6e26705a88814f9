import { resolve } from "../notes/write/correct.ts";
import { oneNote } from "./core/answer.ts";
import { NOTE } from "./core/input.ts";
import { isOpen, operation } from "./core/operation.ts";

export default operation({
  actors: ["person", "agent"],
  usage: ["ID [--reason TEXT]"],
  about: "The Markdown then says refuted, and shadow-ls shows the note as fixed.",
  input: { ...NOTE, reason: { value: "TEXT", help: "Say why" } },
  examples: ["resolve k3x9qa7t2m4c"],
  async run(context, input) {
    const { project, note } = await context.note(input);
    return oneNote("Marked as fixed:", await resolve(project, note, { by: context.actor, reason: input.reason }));
  },
  editor: { input: ["reason"], choose: { verb: "mark as fixed", fits: isOpen } },
});
