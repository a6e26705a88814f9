/** A note's next steps as the page gives them: a command, and what it does. */
import { printAnchor } from "../format/anchor.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { isAccepted } from "../notes/rank.ts";
import { commandsOf, quoted, type Step } from "../upkeep/steps.ts";
import { destinations, hasMoved, type Moves } from "../upkeep/update/moves.ts";
import type { PageFix, PageStep } from "./data.ts";

const EFFECTS: Record<string, string> = {
  move: "Moves the note there, and holds it against that code from now on.",
  confirm: "Says that it holds for today's code.",
  refute: "Says that it is false. It is kept, so that nobody claims it again.",
  resolve: "Says that it was true, and that the code is fixed.",
  accept: "Says that it is true and will be lived with. It is quiet until its code changes.",
  fix: "Has an agent fix the code on a branch, which spends tokens.",
  forget: "Deletes it.",
  merge: "Merges a near-duplicate into it.",
  verify: "Runs its probe again, on today's code.",
};

type Advice = [command: string, effect: string];

export function pageSteps(note: Note, steps: Step[], moves: Moves, fix?: PageFix): PageStep[] {
  const homes = note.anchor ? [note.anchor] : note.refs;
  const advise = (step: Step): Advice[] => {
    const { operation, input, title } = step;
    if (operation === "fix" && fix) return [];
    // No home was looked for, and `move` fails where it finds none.
    if (operation === "move" && !input.anchor) {
      return [[
        `shadow-ls show ${quoted(printAnchor(homes[0]))}`,
        "Looks for its code, and says what can be done then.",
      ]];
    }
    const more = operation === "confirm" && isAccepted(note) ? " It is then no longer accepted." : "";
    return commandsOf([step]).map((command) => [`shadow-ls ${command}`, (EFFECTS[operation] ?? `${title}.`) + more]);
  };
  const moved = homes.filter((home) => hasMoved(moves, home));
  const places = destinations(moves, moved).map(printAnchor).join(", ");
  // Nothing else is worth doing to an orphan that `update` will bring home.
  const rest = moved.length > 0 && note.orphaned ? [] : steps.flatMap(advise);
  const advice: (Advice | false | undefined)[] = [
    moved.length > 0 && ["shadow-ls update", `Moves it to ${places}, where its code has gone.`],
    fix && [`shadow-ls fix apply ${note.id}`, "Puts the fix into your files, and marks the note as fixed."],
    fix && [`git merge ${quoted(fix.branch)}`, "Merges it instead, if the note was committed before the fix was made."],
    ...rest,
  ];
  return advice.flatMap((each) => each ? [{ command: each[0].split(note.id), effect: each[1] }] : []);
}
