import { refute } from "../../notes/write/correct.ts";
import { findNote } from "../../notes/find.ts";
import { command } from "../command.ts";
import { reportNote } from "../notes.ts";

export default command({
  usage: ["ID [--reason TEXT]"],
  about: "The note stays in the shadow, so that no dream or agent claims it again.",
  arity: [1, 1],
  options: { reason: { value: "TEXT", help: "Say why" } },
  json: true,
  examples: ['refute k3x9qa7t2m4c --reason "The ramp is kept in self.plan."'],
  async run(context, [id], { reason }) {
    const project = await context.project();
    reportNote(context, "Refuted", await refute(project, await findNote(project, id), { reason }));
  },
});
