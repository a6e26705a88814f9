import { describeProblems } from "../dream/agents/tools.ts";
import { finishDream } from "../dream/campaign/mod.ts";
import { describeNotes } from "../dream/campaign/summary.ts";
import { UserError } from "../errors.ts";
import { drivenBy } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

/** Takes a started dream's result, and has its probes judged. */
export default operation({
  actors: ["person", "agent"],
  input: { id: { value: "ID", required: true }, result: { value: "RESULT", type: "object", required: true } },
  async run(context, { id, result }) {
    const finished = await finishDream(await context.project(), id, result, drivenBy(context));
    if ("problems" in finished) {
      const list = finished.problems.map((problem) => `\n- ${problem}`).join("");
      const forPerson = `The result was not accepted; correct it, and finish the dream again.${list}`;
      throw new UserError(context.actor === "agent" ? describeProblems(finished.problems) : forPerson);
    }
    const { dream } = finished;
    return {
      value: dream,
      text: () => [
        `Finished dream ${dream.id}${dream.verdict === "dead_end" ? ", a dead end" : ""}.`,
        describeNotes(dream.discoveries).map((line) => `  ${line}`),
        "`shadow-ls reconcile` files it in the shadow.",
      ],
    };
  },
});
