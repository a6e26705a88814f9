import { forget } from "../../notes/write/correct.ts";
import { findNote } from "../../notes/find.ts";
import { command } from "../command.ts";
import { reportNote } from "../notes.ts";

export default command({
  usage: ["ID"],
  about: "To keep a false claim from coming back, refute it instead.",
  arity: [1, 1],
  options: {},
  json: true,
  examples: ["forget k3x9qa7t2m4c"],
  async run(context, [id]) {
    const project = await context.project();
    reportNote(context, "Forgot", await forget(project, await findNote(project, id)));
  },
});
