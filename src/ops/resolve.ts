import { resolve } from "../notes/write/correct.ts";
import { isOpen, operation } from "./core/operation.ts";
import { NOTES, REASON, runVerdict, USAGE, VIA } from "./core/verdict.ts";

export default operation({
  actors: ["person", "agent"],
  usage: USAGE,
  about:
    "The Markdown then says refuted, and shadow-ls shows the note as fixed. If its code comes back, that is a regression.",
  input: { ...NOTES, reason: REASON, via: VIA },
  examples: ["resolve k3x9qa7t2m4c"],
  run: (context, input) =>
    runVerdict(context, "resolve", input, (project, note, by) => resolve(project, note, { by, reason: input.reason })),
  editor: { input: ["reason"], choose: { verb: "mark as fixed", fits: isOpen } },
});
