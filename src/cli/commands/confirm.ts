import { confirm } from "../../notes/write/correct.ts";
import { findNote } from "../../notes/find.ts";
import { command } from "../command.ts";
import { reportNote } from "../notes.ts";

export default command({
  usage: ["ID"],
  about: "The note becomes verified, and fresh until its code changes again.",
  arity: [1, 1],
  options: {},
  json: true,
  examples: ["confirm k3x9qa7t2m4c"],
  async run(context, [id]) {
    const project = await context.project();
    reportNote(context, "Confirmed", await confirm(project, await findNote(project, id)));
  },
});
