import { FRESHNESSES, LABELS, SOURCES, STATUSES } from "../format/vocabulary.ts";
import { listNotes } from "../notes/list.ts";
import { manyNotes } from "./core/answer.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  about: "A note must pass every filter. A filter that is given twice takes either value.",
  input: {
    label: { value: "LABEL", multiple: true, choices: LABELS, help: "Only with this label" },
    status: { value: "STATUS", multiple: true, choices: STATUSES, help: "Only with this status" },
    source: { value: "SOURCE", multiple: true, choices: SOURCES, help: "Only from this source" },
    freshness: { value: "FRESHNESS", multiple: true, choices: FRESHNESSES, help: "Only so fresh" },
    recent: { value: "N", type: "number", help: "Only the N newest, newest first" },
  },
  examples: ["list --label bug,security", "list --freshness changed,orphaned", "list --recent 10 --json"],
  run: async (context, filter) => manyNotes(await listNotes(await context.project(), filter, context.counting())),
});
