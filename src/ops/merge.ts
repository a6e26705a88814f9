import { mergeNotes } from "../upkeep/meditate/merge.ts";
import { oneNote } from "./core/answer.ts";
import { NOTE } from "./core/input.ts";
import { operation } from "./core/operation.ts";

/** Merges the note `id` into the note `into`, whose text stays. */
export default operation({
  actors: ["person"],
  input: { ...NOTE, into: NOTE.id },
  async run(context, { id, into }) {
    const { project, note: keep } = await context.note({ id: into });
    const { note: drop } = await context.note({ id });
    return oneNote("Merged into", await mergeNotes(project, keep, drop, { by: "person" }));
  },
});
