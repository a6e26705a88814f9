import { toDiscovery } from "../../knowledge/describe.ts";
import { meditate, type Meditation, mergeNotes } from "../../knowledge/meditate/mod.ts";
import { findNote } from "../../knowledge/notes.ts";
import { UserError } from "../../errors.ts";
import { command } from "../command.ts";
import { formatNote, reportNote } from "../notes.ts";
import { paint, plain, plural } from "../terminal.ts";

const QUESTIONS = {
  "contradiction": "These may contradict each other; `shadow-ls refute ID` the false one:",
  "near-duplicate": "These may say the same; `shadow-ls meditate --merge KEEP,DROP` makes them one:",
};

export default command({
  usage: ["[options]"],
  about: "Only what is mechanical is changed. Notes that are merely alike, or that disagree, are listed for you.",
  arity: [0, 0],
  options: {
    "dry-run": { help: "Say what would change, and change nothing" },
    "merge": { value: "KEEP,DROP", help: "Make two notes one, by their ids, with the text of the first" },
  },
  json: true,
  examples: ["meditate --dry-run", "meditate --merge k3x9qa7t2m4c,k3x9qap81zwe"],
  async run(context, _args, flags) {
    const project = await context.project(), dryRun = flags["dry-run"];
    if (flags.merge !== undefined) {
      const ids = flags.merge.split(",");
      if (ids.length !== 2 || dryRun) {
        throw new UserError("--merge takes two ids with a comma between, and no --dry-run.");
      }
      const [keep, drop] = await Promise.all(ids.map((id) => findNote(project, id.trim())));
      return reportNote(context, "Merged into", await mergeNotes(project, keep, drop));
    }
    const meditation = await meditate(project, { dryRun }), { changes, pairs, disputed } = meditation;
    const listed = pairs.map(({ kind, notes }) => ({ kind, discoveries: notes.map(toDiscovery) }));
    context.report(
      { dryRun, changes, pairs: listed, disputed: disputed.map(toDiscovery) },
      () => describe(meditation, dryRun),
    );
  },
});

function describe({ changes, pairs, disputed }: Meditation, dryRun: boolean): string[] {
  const questions = pairs.length + disputed.length;
  return [
    ...changes.map(({ file, message }) => plain(`${file}: ${message}`)),
    ...pairs.flatMap(({ kind, notes }) => ["", paint("yellow", QUESTIONS[kind]), ...notes.map(formatNote)]),
    ...disputed.flatMap((note) => ["", paint("yellow", "This is disputed; confirm or refute it:"), formatNote(note)]),
    `${changes.length + questions > 0 ? "\n" : ""}${plural(changes.length, "change")} ${dryRun ? "to make" : "made"}, ${
      plural(questions, "question")
    } for you.`,
  ];
}
