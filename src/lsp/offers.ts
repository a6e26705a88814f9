/** A note's next steps, as code actions. */
import { readyFixes } from "../dream/fix/ready.ts";
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { isGap } from "../notes/gap.ts";
import type { Project } from "../notes/project.ts";
import { isDisputed } from "../notes/describe.ts";
import { isAccepted, isAlarming, isRegressed } from "../notes/rank.ts";
import type { Followed } from "../upkeep/pending/notes.ts";
import { moveStep, nextSteps, type Step } from "../upkeep/steps.ts";
import { PREFIX } from "./commands/names.ts";
import { type Offer, RARE } from "./menu.ts";
import type { Stray } from "./strays.ts";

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
    const own = [...pendingMoveOf(note), ...stepsOnGap(note), ...steps.flatMap(withFix)];
    const fitting = operationsThatFit(note).flatMap((name) => own.filter(({ operation }) => operation === name));
    return own.map((step) => ({
      ...offerOf(note, step),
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
    ...isGap(note) ? ["openTest", "showChange"] : [],
    ...history.receipt ? ["receipt"] : [],
  ];
}

function stepsOnGap(note: Note): Step[] {
  if (!isGap(note) || note.origin || note.status === "refuted") return [];
  const input = { id: note.id };
  return [
    { operation: "openTest", title: "Open the nearest test", input },
    { operation: "showChange", title: "Show the change", input },
  ];
}

/** A note that is shown where `update` would put it can be put there alone. */
function pendingMoveOf({ id, anchor, refs, written, orphaned }: Followed<Note>): Step[] {
  if (!written || orphaned) return [];
  const [olds, news] = anchor ? [[written.anchor!], [anchor]] : [written.refs, refs];
  const without = (places: Anchor[], others: Anchor[]) =>
    places.filter((place) => !others.map(printAnchor).includes(printAnchor(place)));
  const [left, homes] = [without(olds, news), without(news, olds)];
  return left.length === homes.length ? homes.map((home, at) => moveStep({ id, anchor }, left[at], home)) : [];
}

/**
 * Offers to move to `home` the notes that may belong there: the strays that are shown on it, and those of `lost` for
 * which a search finds it.
 */
export async function movesTo(project: Project, home: Anchor, strays: Stray[], lost: Note[]): Promise<Offer[]> {
  const shown = strays.filter((stray) => printAnchor(stray.home) === printAnchor(home));
  const found = await offersFor(project, lost.filter(({ id }) => !shown.some(({ note }) => note.id === id)), []);
  return [
    ...shown.map(({ note, from }) => ({ ...offerOf(note, moveStep(note, from, home)), rank: 1 })),
    ...found.filter(({ argument }) => argument?.anchor === printAnchor(home)),
  ];
}

/** One action for all the notes that are shown where their code has gone. */
export function updateOffers(notes: Followed<Note>[]): Offer[] {
  const title = "Update the shadow, so that every note follows its code";
  return notes.some(({ written }) => written) ? [{ ...offer("update", title, {}), rank: 1 }] : [];
}

function offerOf(note: Note, { operation, title, input }: Step): Offer {
  return offer(operation, `${title}: ${shorten(oneLine(note.text), 50)}`, input);
}
