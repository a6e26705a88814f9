import { forget } from "../notes/write/correct.ts";
import { oneNote } from "./core/answer.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  about: "To keep a false claim from coming back, refute it instead.",
  input: NOTE,
  examples: ["forget k3x9qa7t2m4c"],
  async run(context, input) {
    const { project, note } = await context.note(input);
    return oneNote("Forgot", await forget(project, note));
  },
  editor: { choose: { verb: "forget" } },
});
