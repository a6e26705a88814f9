import { UserError } from "../errors.ts";
import { printAnchor } from "../format/anchor.ts";
import { confirm } from "../notes/write/correct.ts";
import { pendingHomeOf } from "../upkeep/pending/find.ts";
import { placesOf } from "../notes/stored.ts";
import { oneNote } from "./core/answer.ts";
import { NOTE_FOR_TOOL } from "./core/input.ts";
import { isOpen, operation } from "./core/operation.ts";
import { failureOf, PROBE, runProbe } from "./core/probe.ts";
import { chooseNotes, NOTES, runVerdict, USAGE, VIA } from "./core/verdict.ts";

export default operation({
  actors: ["person", "agent"],
  usage: USAGE,
  about:
    "The note becomes verified, and fresh until its code changes again. One that was closed or accepted is reopened.",
  input: { ...NOTES, ...PROBE, via: VIA },
  examples: [
    "confirm k3x9qa7t2m4c",
    'confirm k3x9qa7t2m4c --probe "pytest tests/test_kiln.py -k restart"',
    "confirm --freshness changed --dry-run",
  ],
  async run(context, input) {
    const chosen = await chooseNotes(context, "confirm", input);
    const { project, notes: [note], isOne } = chosen;
    if (input.probe !== undefined && !isOne) throw new UserError("A probe shows one note; give --probe a single ID.");
    const home = input.probe !== undefined && (await pendingHomeOf(project, note) ?? placesOf(note)[0]);
    const probe = await runProbe(context, project, home ? printAnchor(home) : null, input);
    if (probe?.problem) return { ...oneNote("Not confirmed:", note), ...failureOf(probe) };
    return await runVerdict(
      context,
      "confirm",
      input,
      (project, note, by) => confirm(project, note, { by, probe }),
      chosen,
    );
  },
  editor: { choose: { verb: "confirm", fits: (note, isAtCursor) => !note.orphaned && (isOpen(note) || !isAtCursor) } },
  tool: { description: "Says that you checked a note, and it holds for today's code.", input: NOTE_FOR_TOOL },
});
