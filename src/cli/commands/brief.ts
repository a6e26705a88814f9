import { UserError } from "../../errors.ts";
import { toDiscovery } from "../../notes/describe.ts";
import { brief } from "../../search/brief.ts";
import { wholeNumber } from "../arguments.ts";
import { command } from "../command.ts";
import { plain, tell } from "../terminal.ts";
import { plural } from "../../text.ts";

export default command({
  usage: ["TEXT [options]", "- [options]"],
  about: "Paths, symbols and stack frames in the text count most, and then its words. With -, it is read from stdin.",
  arity: [1, Infinity],
  options: { "max-chars": { value: "N", help: "Keep to this many characters (4000 by default)" } },
  json: true,
  examples: [`brief "Kiln.fire overshoots when called twice"`, "brief - < traceback.txt"],
  async run(context, words, flags) {
    const maxChars = wholeNumber("max-chars", flags["max-chars"]);
    const task = words.join(" ") === "-" ? await new Response(Deno.stdin.readable).text() : words.join(" ");
    if (task.trim() === "") throw new UserError("The text is empty; give the task or the bug report.");
    const { notes, total, text } = await brief(await context.project(), task, { maxChars });
    context.report({ discoveries: notes.map(toDiscovery), total }, () => plain(text));
    if (context.json) return;
    if (total === 0) tell("No note bears on this.");
    else if (total > notes.length) tell(`${plural(total - notes.length, "more note")} left out.`);
  },
});
