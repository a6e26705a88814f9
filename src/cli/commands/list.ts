import { FRESHNESSES, LABELS, SOURCES, STATUSES } from "../../format/vocabulary.ts";
import { listNotes } from "../../notes/list.ts";
import { wholeNumber } from "../arguments.ts";
import { command } from "../command.ts";
import { reportNotes } from "../notes.ts";
import { progress } from "../terminal.ts";

export default command({
  usage: ["[options]"],
  about: "A note must pass every filter. A filter that is given twice takes either value.",
  arity: [0, 0],
  options: {
    label: { value: "LABEL", multiple: true, choices: LABELS, help: "Only with this label" },
    status: { value: "STATUS", multiple: true, choices: STATUSES, help: "Only with this status" },
    source: { value: "SOURCE", multiple: true, choices: SOURCES, help: "Only from this source" },
    freshness: { value: "FRESHNESS", multiple: true, choices: FRESHNESSES, help: "Only so fresh" },
    recent: { value: "N", help: "Only the N newest, newest first" },
  },
  json: true,
  examples: ["list --label bug,security", "list --freshness changed,orphaned", "list --recent 10 --json"],
  async run(context, _args, flags) {
    const filter = { ...flags, recent: wholeNumber("recent", flags.recent) };
    const { notes, total } = await listNotes(await context.project(), filter, progress.bind(null, "Reading code"));
    reportNotes(context, notes, { total });
  },
});
