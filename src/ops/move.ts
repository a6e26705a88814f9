import { UserError } from "../errors.ts";
import { printAnchor } from "../format/anchor.ts";
import { placeOf } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { columns } from "../text.ts";
import { candidatesFor, move } from "../upkeep/update/mod.ts";
import { type Answer, oneNote } from "./core/answer.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  about:
    "Without ANCHOR, lists the homes that an orphaned note may belong at, best first.\nThe old id goes on working.",
  input: {
    ...NOTE,
    anchor: { value: "ANCHOR", argument: true },
    from: { value: "ANCHOR", help: "For a cross-cutting note: the ref to replace" },
  },
  examples: ["move k3x9qa7t2m4c", "move k3x9qa7t2m4c oven/kiln.py::Kiln.ignite"],
  async run(context, { anchor, from, ...input }): Promise<Answer> {
    const { project, note } = await context.note(input);
    if (anchor === undefined) return await listHomes(project, note);
    const old = from ? context.anchorIn(project, from) : undefined;
    const moved = await move(project, note, context.anchorIn(project, anchor), old);
    const { message } = oneNote(`Moved to ${moved.symbol ?? placeOf(moved)}`, moved);
    return { ...oneNote("Moved to", moved), message };
  },
});

async function listHomes(project: Project, note: Note): Promise<Answer> {
  const { id } = note;
  const candidates = (await candidatesFor(project, note)).map(({ anchor, from, likeness }) => (
    { anchor: printAnchor(anchor), from: printAnchor(from), likeness }
  ));
  if (candidates.length === 0) {
    const cause = note.orphaned ? `Nothing looks like the code of note ${id}` : `Note ${id} has a home`;
    throw new UserError(`${cause}; name a new one, as in \`shadow-ls move ${id} FILE::SYMBOL\`.`);
  }
  const rows = candidates.map(({ anchor, from, likeness }) => [
    `  ${anchor}`,
    likeness === null ? "a similar name" : `${Math.round(likeness * 100)}% alike`,
    note.kind === "cross" ? `for ${from}` : "",
  ]);
  return {
    value: { id, candidates },
    text: ({ notes, command }) => [
      notes([note]),
      "\nIt may belong at:",
      columns(rows),
      `\nChoose with ${command(`move ${id} ANCHOR`)}.`,
    ],
  };
}
