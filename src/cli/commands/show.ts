import { printAnchor } from "../../format/anchor.ts";
import { locate } from "../../code/locate.ts";
import { notesAt } from "../../notes/find.ts";
import { command } from "../command.ts";
import { reportNotes } from "../notes.ts";

export default command({
  usage: ["FILE[::SYMBOL]"],
  about: "Cross-cutting notes, and notes elsewhere that involve it, are shown too. The most trusted come first.",
  arity: [1, 1],
  options: {},
  json: true,
  examples: ["show oven/kiln.py", "show oven/kiln.py::Kiln.fire --json"],
  async run(context, [target]) {
    const { project, anchor } = await context.anchor(target);
    const notes = await notesAt(project, anchor);
    // Code that is gone may still have notes; with none, the name was most likely mistyped.
    if (notes.length === 0) await locate(project, anchor);
    reportNotes(context, notes, { none: `No notes on ${printAnchor(anchor)}.` });
  },
});
