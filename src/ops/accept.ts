import { isActive } from "../notes/rank.ts";
import { accept } from "../notes/write/correct.ts";
import { operation } from "./core/operation.ts";
import { NOTES, REASON, runVerdict, USAGE, VIA } from "./core/verdict.ts";

export default operation({
  actors: ["person", "agent"],
  usage: USAGE,
  about: "The note stays in hover, and leaves diagnostics, guards and gates until its code changes.",
  input: { ...NOTES, reason: REASON, via: VIA },
  examples: ['accept k3x9qa7t2m4c --reason "No caller fires twice."', "accept --label tech-debt --dry-run"],
  run: (context, input) =>
    runVerdict(context, "accept", input, (project, note, by) => accept(project, note, { by, reason: input.reason })),
  editor: { input: ["reason"], choose: { verb: "accept", fits: (note) => isActive(note) && !note.orphaned } },
});
