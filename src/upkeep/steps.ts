/** What can be done with a note now. Code actions, the report and `show` all offer these. */
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { lazy } from "../lazy.ts";
import { lacksHome, type Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isAccepted, isRegressed } from "../notes/rank.ts";
import { singleQuoted } from "../text.ts";
import type { Pair } from "./meditate/pairs.ts";
import type { Candidate } from "./update/candidates.ts";

/** An operation to call, and its input. */
export interface Step {
  operation: string;
  title: string;
  input: { id: string; anchor?: string; from?: string; into?: string };
}

const MOST_HOMES = 3;
/** Finding an orphan's home reads history, so past this many of them `move` is offered with no home. */
const MOST_SEARCHES = 25;

/** `neighbours` are the notes that each may repeat or contradict. */
export async function nextSteps(project: Project, notes: Note[], neighbours = notes): Promise<Map<Note, Step[]>> {
  const pairs = new Map<Note, Pair<Note>[]>();
  for (const pair of await pairsOf(neighbours.filter(({ origin }) => !origin))) {
    for (const note of pair.notes) pairs.set(note, [...pairs.get(note) ?? [], pair]);
  }
  const steps = new Map<Note, Step[]>();
  let searches = 0;
  for (const note of notes) {
    const homes = !lacksHome(note)
      ? []
      : searches++ < MOST_SEARCHES
      ? await homesOf(project, note).catch(project.warnOfGit)
      : null;
    const all = stepsOf(note, homes, pairs.get(note) ?? []);
    steps.set(note, all.filter(({ operation }) => project.shadow.git || operation !== "fix"));
  }
  return steps;
}

function stepsOf(note: Note, homes: Candidate[] | null, pairs: Pair<Note>[]): Step[] {
  const step = (operation: string, title: string, more = {}) => ({ operation, title, input: { id: note.id, ...more } });
  if (note.origin) return [];
  if (note.kind === "preference") return [step("forget", "Forget")];
  const isOpen = note.status !== "refuted";
  const isOpposed = pairs.some(({ kind }) => kind === "contradiction");
  const twins = pairs.filter(({ kind }) => kind === "near-duplicate").map(({ notes: [a, b] }) => a === note ? b : a);
  const { receipt } = note.history;
  return [
    ...homes?.map(({ anchor, from }) => moveStep(note, from, anchor)) ?? [step("move", "Move")],
    !note.orphaned && step("confirm", isAccepted(note) ? "Confirm, and stop accepting" : "Confirm"),
    isOpen && step("refute", isOpposed ? "Refute (another note disagrees)" : "Refute"),
    (isRegressed(note) || (isOpen && (note.labels.length > 0 || note.freshness !== "fresh"))) &&
    step("resolve", "Mark as fixed"),
    isOpen && !note.orphaned && !isAccepted(note) && step("accept", "Accept"),
    isOpen && !note.orphaned && note.labels.length > 0 && !note.anchor?.file.startsWith("pkg:") &&
    step("fix", "Fix with an agent"),
    // Code that seems to live on under another name still needs its note.
    note.orphaned && homes?.length === 0 && step("forget", "Forget"),
    ...twins.map(({ id }) => step("merge", "Merge its near-duplicate into", { id, into: note.id })),
    (receipt || note.dream) && step("receipt", receipt ? "Open the receipt" : "Open the dream's report"),
    receipt && step("verify", "Replay the receipt"),
  ].filter((each): each is Step => Boolean(each));
}

/** `from` is the note's own place, or a ref of a cross-cutting note. */
export function moveStep(note: Pick<Note, "id" | "anchor">, from: Anchor, to: Anchor): Step {
  const input = { id: note.id, anchor: printAnchor(to), from: note.anchor ? undefined : printAnchor(from) };
  return { operation: "move", title: `Move to ${to.file === from.file && to.symbol || input.anchor}`, input };
}

/** Comparing words takes a package, which notes that share no place can do without. */
async function pairsOf(notes: Note[]): Promise<Pair<Note>[]> {
  const places = notes.flatMap((note) => (note.anchor ? [note.anchor] : note.refs).map(printAnchor));
  if (new Set(places).size === places.length) return [];
  return (await lazy<typeof import("./meditate/pairs.ts")>("./meditate/pairs.ts", import.meta)).pairsAmong(notes);
}

async function homesOf(project: Project, note: Note): Promise<Candidate[]> {
  const { candidatesFor } = await lazy<typeof import("./update/candidates.ts")>("./update/candidates.ts", import.meta);
  return await candidatesFor(project, note, MOST_HOMES);
}

/** The steps as they are typed after `shadow-ls`. Only an editor opens a receipt. */
export function commandsOf(steps: Step[]): string[] {
  return steps.filter(({ operation }) => operation !== "receipt").map(({ operation, input }) => {
    const { id, anchor, from, into } = input;
    if (into) return `meditate --merge ${into},${id}`;
    return [operation, id, anchor && quoted(anchor), from && `--from ${quoted(from)}`].filter(Boolean).join(" ");
  });
}

/** As one word for a shell. */
export function quoted(word: string): string {
  return /^\w[\w./:-]*$/.test(word) ? word : singleQuoted(word);
}
