import { UserError } from "../../errors.ts";
import { search } from "../../search/search.ts";
import { wholeNumber } from "../arguments.ts";
import { command } from "../command.ts";
import { reportNotes } from "../notes.ts";

export default command({
  usage: ["QUERY [options]"],
  about: "A query is plain text. Word endings, camelCase and snake_case make no difference.",
  arity: [1, Infinity],
  options: {
    limit: { value: "N", help: "Show this many notes (20 by default)" },
    all: { help: "Take in refuted and expired notes" },
  },
  json: true,
  examples: [`search "retry after timeout"`, "search maxRetries --limit 5 --json"],
  async run(context, words, { limit, all }) {
    const query = words.join(" ");
    if (query.trim() === "") throw new UserError("The query is empty; give some words, or use `shadow-ls list`.");
    const { notes, total } = await search(await context.project(), query, { limit: wholeNumber("limit", limit), all });
    reportNotes(context, notes, { total, none: "No note matches." });
  },
});
