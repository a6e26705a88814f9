import { refute } from "../notes/write/correct.ts";
import resolve from "./resolve.ts";
import { NOTE_FOR_TOOL } from "./core/input.ts";
import { isOpen, operation } from "./core/operation.ts";
import { runVerdict, USAGE } from "./core/verdict.ts";

export default operation({
  actors: ["person", "agent"],
  usage: USAGE,
  about: "The note stays in the shadow, so that no dream or agent claims it again.",
  input: { ...resolve.input, fixed: { flag: false } },
  examples: ['refute k3x9qa7t2m4c --reason "The ramp is kept in self.plan."'],
  async run(context, input) {
    if (input.fixed) return await resolve.run(context, input);
    const { reason } = input;
    return await runVerdict(context, "refute", input, (project, note, by) => refute(project, note, { by, reason }));
  },
  editor: { input: ["reason"], choose: { verb: "refute", fits: isOpen } },
  tool: {
    description: "Says that a note is false, or fixed. On a person's note it only raises a conflict for them.",
    input: { ...NOTE_FOR_TOOL, reason: { least: 1 }, fixed: { help: "It was true" } },
  },
});
