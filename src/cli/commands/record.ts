import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { LABELS, SOURCES, STATUSES } from "../../format/vocabulary.ts";
import { record } from "../../notes/write/record.ts";
import { command } from "../command.ts";
import { anchorIn } from "../context.ts";
import { reportNote } from "../notes.ts";

const OUTCOMES = {
  added: "Recorded",
  merged: "Merged into the same note on",
  refuted: "Refuted the same note on",
  kept: "Already known, and left as it is:",
  disputed: "Raised a conflict with",
};

export default command({
  usage: ["ANCHOR TEXT [options]", "--pref TEXT"],
  about:
    "An anchor is FILE::SYMBOL, or FILE for a note on the whole file.\nA note that names three or more files becomes cross-cutting.",
  arity: [0, 2],
  options: {
    label: { value: "LABEL", multiple: true, choices: LABELS, help: "Label the note" },
    also: { value: "ANCHOR", multiple: true, help: "Name other code that the note involves" },
    source: { value: "SOURCE", choices: SOURCES, help: "Where it comes from (user by default)" },
    status: { value: "STATUS", choices: STATUSES, help: "How sure it is (verified by default)" },
    via: { value: "WHO", choices: ["agent"], help: "Mark it as written in a person's name by" },
    pref: { value: "TEXT", help: "Add a preference for the whole project" },
  },
  json: true,
  examples: [
    `record oven/kiln.py::Kiln.fire "A second call restarts the ramp." --label bug --also oven/ramp.py::plan`,
    `record --pref "Temperatures are integer tenths of a degree."`,
  ],
  async run(context, args, { label: labels, also, source, status, via, pref }) {
    if (args.length !== (pref === undefined ? 2 : 0)) {
      throw new UserError("record needs either ANCHOR TEXT or --pref TEXT; see `shadow-ls record --help`.");
    }
    const { project, anchor } = pref === undefined
      ? await context.anchor(args[0])
      : { project: await context.project(), anchor: null };
    const alsoInvolves = also.map((text) => printAnchor(anchorIn(project, text)));
    const draft = {
      anchor: anchor && printAnchor(anchor),
      text: pref ?? args[1],
      labels,
      alsoInvolves,
      source,
      status,
      via,
    };
    const note = await record(project, draft);
    reportNote(context, OUTCOMES[note.outcome], note);
  },
});
