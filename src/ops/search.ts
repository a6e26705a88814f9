import { UserError } from "../errors.ts";
import { addProvenance } from "../notes/provenance.ts";
import { search } from "../search/search.ts";
import { manyNotes } from "./core/answer.ts";
import { LIMIT_FOR_TOOL } from "./core/input.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  about: "A query is plain text. Word endings, camelCase and snake_case make no difference.\n" +
    "After `shadow-ls setup search`, notes are found by their meaning too.",
  input: {
    query: { value: "QUERY", argument: "rest", required: true },
    limit: { value: "N", type: "number", help: "Show this many notes (20 by default)" },
    all: { help: "Take in refuted and expired notes" },
  },
  examples: [`search "retry after timeout"`, "search maxRetries --limit 5 --json"],
  async run(context, { query, ...options }) {
    if (query.trim() === "") throw new UserError("The query is empty; give some words, or use `shadow-ls list`.");
    const project = await context.project();
    const found = await search(project, query, options);
    await addProvenance(project, found.notes);
    return manyNotes(found, "No note matches.");
  },
  tool: {
    description: "Searches all notes by words or a symptom, best first.",
    input: { query: { least: 1 }, limit: LIMIT_FOR_TOOL, all: { help: "Include refuted and expired notes" } },
    readOnly: true,
  },
});
