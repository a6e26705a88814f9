/** What can be done to one note. */
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { type Pair, pairsAmong } from "../upkeep/meditate/pairs.ts";
import type { Project } from "../notes/project.ts";
import type { Candidate } from "../upkeep/update/candidates.ts";
import { lazy } from "../lazy.ts";
import type { CodeAction as Offer } from "../plugin/api.ts";
import { type CommandName, PREFIX } from "./commands/names.ts";

const MOST_HOMES = 3;

export function offer(name: CommandName, title: string, argument: Record<string, unknown>): Offer {
  return { title, command: PREFIX + name, argument };
}

/** `neighbours` are the notes that each may repeat or contradict. */
export async function offersFor(project: Project, notes: Note[], neighbours: Note[]): Promise<Offer[]> {
  const pairs = pairsAmong(neighbours);
  const offers = notes.map(async (
    note,
  ) => [...await movesOf(project, note), ...judgementsOf(note, pairs), ...evidenceOf(note)]);
  return (await Promise.all(offers)).flat();
}

/** Offers an orphan the homes that it may have; with `only`, just that one. */
export async function movesOf(project: Project, note: Note, only?: Anchor): Promise<Offer[]> {
  const homes = note.orphaned ? await homesOf(project, note) : [];
  return homes.filter(({ anchor }) => !only || printAnchor(anchor) === printAnchor(only)).map(({ anchor, from }) => {
    const place = anchor.file === from.file && anchor.symbol || printAnchor(anchor);
    return about(note, "move", `Move to ${place}`, { anchor: printAnchor(anchor), from: printAnchor(from) });
  });
}

function judgementsOf(note: Note, pairs: Pair<Note>[]): Offer[] {
  if (note.kind === "preference") return [about(note, "forget", "Forget")];
  const others = (wanted: Pair["kind"]) =>
    pairs.filter(({ kind, notes }) => kind === wanted && notes.includes(note))
      .map(({ notes: [a, b] }) => a === note ? b : a);
  const isOpen = note.status !== "refuted";
  const canBeFixed = note.labels.length > 0 || note.freshness !== "fresh";
  const refute = others("contradiction").length > 0 ? "Refute (another note disagrees)" : "Refute";
  return [
    ...note.orphaned ? [] : [about(note, "confirm", "Confirm")],
    ...isOpen ? [about(note, "refute", refute)] : [],
    ...isOpen && canBeFixed ? [about(note, "resolve", "Mark as fixed")] : [],
    ...note.orphaned ? [about(note, "forget", "Forget")] : [],
    ...others("near-duplicate").map(({ id }) =>
      about(note, "merge", "Merge its near-duplicate into", { id, into: note.id })
    ),
  ];
}

function evidenceOf(note: Note): Offer[] {
  if (note.history.receipt) {
    return [about(note, "receipt", "Open the receipt"), about(note, "verify", "Replay the receipt")];
  }
  return note.dream ? [about(note, "receipt", "Open the dream's report")] : [];
}

function about(note: Note, name: CommandName, verb: string, more = {}): Offer {
  return offer(name, `${verb}: ${shorten(oneLine(note.text), 50)}`, { id: note.id, ...more });
}

async function homesOf(project: Project, note: Note): Promise<Candidate[]> {
  const { candidatesFor } = await lazy<typeof import("../upkeep/update/candidates.ts")>(
    "../upkeep/update/candidates.ts",
    import.meta,
  );
  return await candidatesFor(project, note, MOST_HOMES);
}
