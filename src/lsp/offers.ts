/** A note's next steps, as code actions. */
import { readyFixes } from "../dream/fix/ready.ts";
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import type { CodeAction as Offer } from "../plugin/api.ts";
import type { Followed } from "../upkeep/pending/notes.ts";
import { nextSteps, type Step } from "../upkeep/steps.ts";
import { PREFIX } from "./commands/names.ts";

export function offer(name: string, title: string, argument: Record<string, unknown>): Offer {
  return { title, command: PREFIX + name, argument };
}

/** `neighbours` are the notes that each may repeat or contradict. */
export async function offersFor(project: Project, notes: Note[], neighbours: Note[]): Promise<Offer[]> {
  const all = [...await nextSteps(project, notes, neighbours)];
  const fixable = all.filter(([, steps]) => steps.some(({ operation }) => operation === "fix")).map(([{ id }]) => id);
  const waiting = fixable.length > 0 && await readyFixes(project, fixable).catch(project.warnOfGit) || [];
  const withFix = (step: Step): Step[] =>
    step.operation === "fix" && waiting.some(({ id }) => id === step.input.id)
      ? [{ ...step, title: "Show the fix" }, { ...step, operation: "applyFix", title: "Apply the fix" }]
      : [step];
  return all.flatMap(([note, steps]) =>
    [...pendingMoveOf(note), ...steps.flatMap(withFix)].map(({ operation, title, input }) =>
      offer(operation, `${title}: ${shorten(oneLine(note.text), 50)}`, input)
    )
  );
}

/** A note that is shown where `update` would put it can be put there alone. */
function pendingMoveOf({ id, anchor, written, orphaned }: Followed<Note>): Step[] {
  if (!anchor || !written?.anchor || orphaned || printAnchor(anchor) === printAnchor(written.anchor)) return [];
  const title = `Move to ${anchor.file === written.anchor.file && anchor.symbol || printAnchor(anchor)}`;
  return [{ operation: "move", title, input: { id, anchor: printAnchor(anchor) } }];
}

/** Offers to move those orphans that may belong at `home`. */
export async function movesTo(project: Project, orphans: Note[], home: Anchor): Promise<Offer[]> {
  return (await offersFor(project, orphans, [])).filter(({ argument }) => argument?.anchor === printAnchor(home));
}
