/** Findings that may have the cause of an earlier one. Shared words only raise the question; the agent settles it. */
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { claimKey, oneLine, shorten } from "../../format/claim.ts";
import { storedAbout } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { placesOf } from "../../notes/stored.ts";
import { termsOf } from "../../search/terms.ts";
import { listDreams } from "../archive/list.ts";
import { readManifest } from "../archive/read.ts";
import type { Claim } from "../types.ts";

type Finding = Pick<Claim, "anchor" | "text" | "alsoInvolves" | "cause"> & { status: string; labels: string[] };

export interface Repeat {
  /** Its place among the result's claims. */
  index: number;
  claim: Finding;
  earlier: Finding;
}

/** The share of the shorter finding's words that two must have in common. */
const ALIKE = { bugsOfOneSymbol: 0.3, ofOneSymbol: 0.5, elsewhere: 0.65 };
const LEAST_SHARED_WORDS = 3;

/** Each claim is held against those before it, the notes of its files, and the dreams that wait to be reconciled. */
export async function repeatsAmong(project: Project, claims: Claim[]): Promise<Repeat[]> {
  if (claims.length === 0) return [];
  const known = await knownAbout(project, claims);
  return claims.flatMap((claim, index) => {
    // The same words again confirm or refute a note, and make no second one.
    const isKnown = known.some(({ anchor, text }) =>
      anchor === claim.anchor && claimKey(text) === claimKey(claim.text)
    );
    if (isKnown || claim.status === "refuted") return [];
    const earlier = [...known, ...claims.slice(0, index)].find((each) =>
      each.status !== "refuted" && mayShareCause(claim, each)
    );
    return earlier ? [{ index, claim, earlier }] : [];
  });
}

/** Worded for the agent, which is asked once. */
export function askAbout(repeats: Repeat[]): string[] {
  return repeats.map(({ index, earlier }) =>
    `discoveries.${index}: it may repeat the cause of ${quoteFinding(earlier)}. If one change to the code would ` +
    "cure both, leave it out, or make the two one if both are yours. If not, send it again as it is."
  );
}

export function quoteFinding({ anchor, text }: Finding): string {
  return `the finding on ${oneLine(anchor)}, ${JSON.stringify(shorten(text, 600))}`;
}

async function knownAbout(project: Project, claims: Claim[]): Promise<Finding[]> {
  const places = claims.flatMap(({ anchor, alsoInvolves }) => [anchor, ...alsoInvolves]);
  const files = new Set(places.map((place) => parseAnchor(place).file));
  const stored = [...files].flatMap((file) => storedAbout(project, file)).map((note) => {
    const [anchor = "", ...alsoInvolves] = placesOf(note).map(printAnchor);
    return { anchor, alsoInvolves, text: note.text, status: note.status, labels: note.labels };
  });
  const waiting = (await listDreams(project)).filter(({ reconciled }) => !reconciled);
  const manifests = await Promise.all(waiting.map((dream) => readManifest(project, dream)));
  const spelt = (place: string) => printAnchor(parseAnchor(place));
  const unfiled = manifests.flatMap((manifest) => manifest?.discoveries ?? [])
    .map((note) => ({ ...note, anchor: spelt(note.anchor), alsoInvolves: note.also_involves.map(spelt) }));
  return [...stored, ...unfiled];
}

function mayShareCause(a: Finding, b: Finding): boolean {
  if (a.anchor === b.anchor && claimKey(a.text) === claimKey(b.text)) return false;
  if (a.cause && b.cause && claimKey(a.cause) === claimKey(b.cause)) return true;
  const [ours, theirs] = [a, b].map(({ text }) => new Set(termsOf(text)));
  const shared = ours.intersection(theirs).size;
  const isOneSymbol = a.anchor === b.anchor || a.alsoInvolves.includes(b.anchor) || b.alsoInvolves.includes(a.anchor);
  const areBugs = [a, b].every(({ labels }) => labels.includes("bug") || labels.includes("security"));
  const least = !isOneSymbol ? ALIKE.elsewhere : areBugs ? ALIKE.bugsOfOneSymbol : ALIKE.ofOneSymbol;
  return shared >= LEAST_SHARED_WORDS && shared / Math.min(ours.size, theirs.size) >= least;
}
