import { finishFix } from "../dream/fix/driven.ts";
import { UserError } from "../errors.ts";
import type { Style } from "./core/answer.ts";
import { drivenBy } from "./core/campaign.ts";
import { describeOutcome, howToTake } from "./core/fixing.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

/** Has a started fix judged. */
export default operation({
  actors: ["person", "agent"],
  input: {
    id: NOTE.id,
    title: { value: "TEXT", required: true, help: "finish: the commit's subject" },
    report: { value: "TEXT", help: "finish: the commit's body" },
  },
  async run(context, { id, title, report = "" }) {
    if (!title?.trim()) throw new UserError("A fix needs a title, which is its commit's subject; give one.");
    const options = { ...drivenBy(context), signal: context.signal };
    const { fix, again } = await finishFix(await context.project(), id, { title, report }, options);
    return {
      value: { fixes: [fix], again },
      failed: fix.outcome !== "accepted",
      text: (style: Style) => again ?? [describeOutcome(fix, style), fix.branch && howToTake(style, fix)],
    };
  },
  tool: {
    description: "Has a started fix judged, and commits it to a branch. A refusal allows one more try.",
    input: { id: {}, title: { help: "The commit's subject" }, report: { help: "Its body" } },
  },
});
