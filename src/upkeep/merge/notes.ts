/** Merges two versions of one note. */
import { claimKey } from "../../format/claim.ts";
import type { Content } from "../../format/entry.ts";
import { SOURCES, type Status } from "../../format/vocabulary.ts";
import { CLASH, mapSides, mergeSets, pick, pickOr, same, type Sides } from "./three_way.ts";

export function mergeContent(sides: Sides<Content> & { ours: Content; theirs: Content }): Content | typeof CLASH {
  const { base, ours, theirs } = sides;
  const field = <K extends keyof Content>(key: K) => mapSides(sides, (note) => note[key]);
  const isReworded = claimKey(ours.text) !== claimKey(theirs.text);
  const text = isReworded ? pick(field("text")) : pickOr(field("text"));
  if (text === CLASH) return CLASH;
  // A status set for the old text does not apply to a new text. A status set by `update` is not a judgement.
  const other = text === ours.text ? theirs : ours;
  if (isReworded && other.status !== base?.status && other.status !== "uncertain") return CLASH;
  const status = mergeStatus(field("status"));
  return status === CLASH ? CLASH : {
    text: text!,
    status,
    source: pickOr(field("source"), () => SOURCES.findLast((source) => [ours.source, theirs.source].includes(source)))!,
    labels: mergeSets(field("labels")),
    extra: pickOr(field("extra"))!,
    refs: mergeSets(field("refs")),
    dream: pickOr(field("dream")) ?? null,
  };
}

/** Where both branches changed the status, `uncertain` gives way, and `verified` conflicts with `refuted`. */
function mergeStatus(sides: Sides<Status>): Status | typeof CLASH {
  const picked = pick(sides);
  if (picked !== CLASH) return picked!;
  return sides.ours === "uncertain" ? sides.theirs! : sides.theirs === "uncertain" ? sides.ours! : CLASH;
}

/** Whether a note differs from its ancestor only as `update` makes it: in doubt, or with refs that followed their code. */
export function isOnlyUpdated(base: Content, note: Content): boolean {
  const said = ({ text, source, labels, dream }: Content) => [text, source, labels, dream];
  return same(said(base), said(note)) && (note.status === base.status || note.status === "uncertain");
}
