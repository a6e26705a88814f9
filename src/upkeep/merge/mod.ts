/** Merging two branches' versions of a shadow file: for git's merge driver, and for files that git left in conflict. */
import { parseCrossFile, rewriteCrossFile } from "../../format/cross.ts";
import { DREAM_INDEX_PATH } from "../../format/dream_index.ts";
import { conflictsIn, isConflictMarker, linesOf } from "../../format/lines.ts";
import { holdsNotes, INDEX_PATH, SHADOW_FOLDER, slugOfPath, STATE_PATH } from "../../format/paths.ts";
import { mergedByLines } from "../../git/merge_file.ts";
import { readBlobs } from "../../git/objects.ts";
import type { Shadow } from "../../store/shadow.ts";
import { decodeWithBom } from "../../text.ts";
import { mergeState, mergeTable } from "./derived.ts";
import { mergeContent } from "./notes.ts";
import { mergeShadowFile } from "./shadow_file.ts";
import { CLASH, mapSides, marked, pick, pickOr, same, type Sides } from "./three_way.ts";

export interface Merged {
  text: string;
  /** How many true clashes are left in it, between conflict markers. */
  clashes: number;
}

export interface Versions {
  /** Undefined where the ancestor is not known. */
  base?: string;
  ours: string;
  theirs: string;
}

/** `path` is a shadow path. Null for a file of no known kind. */
export function mergeVersions(path: string, sides: Versions): Merged | null {
  const merge = mergerOf(path);
  const { base, ours, theirs } = sides;
  if (!merge) return null;
  if (ours === theirs || base === theirs || base === ours) return { text: base === ours ? theirs : ours, clashes: 0 };
  const lines = merge({ base, ours, theirs });
  const ending = ours.includes("\r\n") ? "\r\n" : "\n";
  const text = (ours.startsWith("\uFEFF") ? "\uFEFF" : "") + lines.map((line) => line + ending).join("");
  return { text, clashes: conflictsIn(lines).length };
}

/**
 * Merges what it can in a file with conflict markers, and leaves markers round each real conflict. Without `known`
 * the versions are read from the markers, and unless those show the ancestor, nothing counts as deleted or reworded.
 */
export function settleConflicts(path: string, text: string, known: Versions | null = null): string {
  const sides = known ?? sidesOf(text);
  const merged = sides && mergeVersions(path, sides);
  const markers = (text: string) => conflictsIn(linesOf(text)).length;
  // Markers that are all true clashes stay as they are, with git's names for the branches.
  return merged && (merged.clashes === 0 || merged.clashes !== markers(text)) ? merged.text : text;
}

/**
 * The versions of a shadow file that git is in the middle of merging; null where someone has edited it since. A merge
 * by lines can tear a note from its metadata, so what stands between the markers is not what the branches had.
 */
export async function versionsInMerge(shadow: Shadow, path: string, text: string): Promise<Versions | null> {
  if (!shadow.git) return null;
  const names = [":1", ":2", ":3", "AUTO_MERGE"].map((version) => `${version}:./${SHADOW_FOLDER}/${path}`);
  const blobs = await readBlobs(shadow.root, names);
  const [base, ours, theirs, written] = names.map((name) => decodeWithBom(blobs.get(name)));
  if (!ours || !theirs) return null;
  // Before 2.34, git keeps no copy of what it wrote, so the merge is made again, with other names on its markers.
  const left = written || await mergedByLines(shadow.root, { base, ours, theirs });
  const unnamed = (text: string) => linesOf(text).map((line) => isConflictMarker(line) ? line[0] : line);
  return same(unnamed(left), unnamed(text)) ? { base, ours, theirs } : null;
}

function mergerOf(path: string): ((sides: Sides<string>) => string[]) | null {
  if (path === STATE_PATH) return mergeState;
  if (path === INDEX_PATH || path === DREAM_INDEX_PATH) return mergeTable;
  if (slugOfPath(path) !== null) return mergeCrossFile;
  return holdsNotes(path) ? mergeShadowFile : null;
}

function mergeCrossFile(sides: Sides<string>): string[] {
  const { base, ours, theirs } = mapSides(sides, (text) => text ? parseCrossFile(text) : undefined);
  const merged = mergeContent({ base, ours: ours!, theirs: theirs! });
  if (merged !== CLASH) {
    // With the same note in all three, what differs is the rest: title, category, and any lines of a person's own.
    const rests = mapSides(sides, (text) => text ? linesOf(rewriteCrossFile(text, merged)) : undefined);
    const rest = base ? pick(rests) : pickOr(rests);
    if (rest !== CLASH) return rest!;
  }
  return markedWhereDifferent(linesOf(sides.ours!), linesOf(sides.theirs!));
}

function markedWhereDifferent(ours: string[], theirs: string[]): string[] {
  const shorter = Math.min(ours.length, theirs.length);
  let start = 0;
  let end = 0;
  while (start < shorter && ours[start] === theirs[start]) start++;
  while (start + end < shorter && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const middle = (lines: string[]) => lines.slice(start, lines.length - end);
  return [...ours.slice(0, start), ...marked(middle(ours), middle(theirs)), ...ours.slice(ours.length - end)];
}

/** The versions that conflict markers stand for. Null where the markers are out of order, as after half a repair. */
function sidesOf(text: string): Versions | null {
  const NEXT: Record<string, string> = { ">": "<", "<": "|=", "|": "=", "=": ">" };
  const sides = { base: "", ours: "", theirs: "" };
  let last = ">";
  let conflicts = 0;
  let bases = 0;
  for (const line of text.split(/(?<=\n)/)) {
    // Outside a conflict, a row of equals signs underlines a heading.
    if (isConflictMarker(line.trimEnd()) && !(last === ">" && line[0] === "=")) {
      if (!NEXT[last].includes(line[0])) return null;
      last = line[0];
      conflicts += Number(last === "<");
      bases += Number(last === "|");
      continue;
    }
    if (last === ">" || last === "<") sides.ours += line;
    if (last === ">" || last === "|") sides.base += line;
    if (last === ">" || last === "=") sides.theirs += line;
  }
  return last === ">" && conflicts > 0 ? { ...sides, base: bases === conflicts ? sides.base : undefined } : null;
}
