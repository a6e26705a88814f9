import { FRESHNESSES, LABELS, SOURCES, STATUSES } from "../format/vocabulary.ts";
import { listNotes } from "../notes/list.ts";
import { addProvenance } from "../notes/provenance.ts";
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
  async run(context, filter) {
    const project = await context.project();
    const { notes, total } = await listNotes(project, filter, context.counting());
    return manyNotes({ notes: await addProvenance(project, notes), total });
  },
});
