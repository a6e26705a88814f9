import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { findNote } from "../../notes/find.ts";
import { candidatesFor, move } from "../../upkeep/update/mod.ts";
import { command } from "../command.ts";
import { anchorIn } from "../context.ts";
import { formatNote, reportNote } from "../notes.ts";
import { columns, plain } from "../terminal.ts";

export default command({
  usage: ["ID [ANCHOR] [options]"],
  about:
    "Without ANCHOR, lists the homes that an orphaned note may belong at, best first.\nThe old id goes on working.",
  arity: [1, 2],
  options: { from: { value: "ANCHOR", help: "For a cross-cutting note: the ref to replace" } },
  json: true,
  examples: ["move k3x9qa7t2m4c", "move k3x9qa7t2m4c oven/kiln.py::Kiln.ignite"],
  async run(context, [id, to], { from }) {
    const project = await context.project();
    const note = await findNote(project, id);
    if (to !== undefined) {
      const moved = await move(project, note, anchorIn(project, to), from ? anchorIn(project, from) : undefined);
      return reportNote(context, "Moved to", moved);
    }
    const candidates = (await candidatesFor(project, note)).map(({ anchor, from, likeness }) => (
      { anchor: printAnchor(anchor), from: printAnchor(from), likeness }
    ));
    if (candidates.length === 0) {
      const cause = note.orphaned ? `Nothing looks like the code of note ${id}` : `Note ${id} has a home`;
      throw new UserError(`${cause}; name a new one, as in \`shadow-ls move ${id} FILE::SYMBOL\`.`);
    }
    const rows = candidates.map(({ anchor, from, likeness }) => [
      `  ${plain(anchor)}`,
      likeness === null ? "a similar name" : `${Math.round(likeness * 100)}% alike`,
      note.kind === "cross" ? `for ${plain(from)}` : "",
    ]);
    context.report({ id: note.id, candidates }, () => [
      formatNote(note),
      "\nIt may belong at:",
      ...columns(rows),
      `\nChoose with \`shadow-ls move ${note.id} ANCHOR\`.`,
    ]);
  },
});
