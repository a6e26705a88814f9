import { UserError } from "../errors.ts";
import { brief } from "../search/brief.ts";
import { plural } from "../text.ts";
import { manyNotes } from "./core/answer.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  usage: ["TEXT [options]", "- [options]"],
  about: "Paths, symbols and stack frames in the text count most, and then its words. With -, it is read from stdin.",
  input: {
    text: { value: "TEXT", argument: "rest", required: true, stdin: true },
    maxChars: { value: "N", type: "number", help: "Keep to this many characters (4000 by default)" },
  },
  examples: [`brief "Kiln.fire overshoots when called twice"`, "brief - < traceback.txt"],
  async run(context, { text: task, maxChars }) {
    if (task.trim() === "") throw new UserError("The text is empty; give the task or the bug report.");
    const { notes, total, text } = await brief(await context.project(), task, { maxChars });
    const left = total - notes.length;
    return {
      ...manyNotes({ notes, total }),
      text: () => text,
      remarks: total === 0 ? "No note bears on this." : left > 0 && `${plural(left, "more note")} left out.`,
    };
  },
  tool: {
    description: "The few notes that matter for a task, bug report or traceback.",
    input: { text: { least: 1 }, maxChars: {} },
    readOnly: true,
  },
});
