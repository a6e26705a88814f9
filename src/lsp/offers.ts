/** A note's next steps, as code actions. */
import { readyFixes } from "../dream/fix/ready.ts";
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isDisputed } from "../notes/describe.ts";
import { isAccepted, isAlarming, isRegressed } from "../notes/rank.ts";
import type { Followed } from "../upkeep/pending/notes.ts";
import { nextSteps, type Step } from "../upkeep/steps.ts";
import { PREFIX } from "./commands/names.ts";
import { type Offer, RARE } from "./menu.ts";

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
  return all.flatMap(([note, steps]) => {
    const own = [...pendingMoveOf(note), ...steps.flatMap(withFix)];
    const fitting = operationsThatFit(note).flatMap((name) => own.filter(({ operation }) => operation === name));
    return own.map((step) => ({
      ...offer(step.operation, `${step.title}: ${shorten(oneLine(note.text), 50)}`, step.input),
      rank: fitting.indexOf(step) + 1 || RARE,
    }));
  });
}

/** What a note's state calls for, the likeliest first. */
function operationsThatFit(note: Note): string[] {
  const { freshness, status, history } = note;
  if (note.orphaned) return ["move", "forget", "resolve"];
  if (isRegressed(note) || status === "refuted") return ["move", "confirm", "resolve"];
  if (isAccepted(note)) return ["move"];
  const isInDoubt = status === "uncertain" || freshness === "changed" || freshness === "expired" ||
    isDisputed(note, history);
  const isFault = isAlarming(note);
  return [
    "move",
    "applyFix",
    "merge",
    ...isInDoubt ? ["confirm", ...isFault ? ["resolve"] : [], "refute"] : isFault ? ["resolve", "fix"] : [],
    ...history.receipt ? ["receipt"] : [],
  ];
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
