import { resolve } from "../../notes/write/correct.ts";
import { findNote } from "../../notes/find.ts";
import { command } from "../command.ts";
import { reportNote } from "../notes.ts";

export default command({
  usage: ["ID [--reason TEXT]"],
  about: "The Markdown then says refuted, and shadow-ls shows the note as fixed.",
  arity: [1, 1],
  options: { reason: { value: "TEXT", help: "Say why" } },
  json: true,
  examples: ["resolve k3x9qa7t2m4c"],
  async run(context, [id], { reason }) {
    const project = await context.project();
    reportNote(context, "Marked as fixed:", await resolve(project, await findNote(project, id), { reason }));
  },
});
