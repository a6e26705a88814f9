import { forget } from "../notes/write/correct.ts";
import { operation } from "./core/operation.ts";
import { NOTES, runVerdict, USAGE } from "./core/verdict.ts";

export default operation({
  actors: ["person"],
  usage: USAGE,
  about: "To keep a false claim from coming back, refute it instead.",
  input: NOTES,
  examples: ["forget k3x9qa7t2m4c", "forget --freshness expired --dry-run"],
  run: (context, input) => runVerdict(context, "forget", input, forget),
  editor: { choose: { verb: "forget" } },
});
