/** Picks the few notes that matter for a task: by the code that its text points at, and by what it says. */
import { unlessRefused } from "../errors.ts";
import { type Anchor, parseAnchor, printAnchor } from "../format/anchor.ts";
import { oneLine } from "../format/claim.ts";
import { describeTrust, placeOf } from "../notes/describe.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import { symbolAt } from "../code/locate.ts";
import type { Project } from "../notes/project.ts";
import { isAlarming, isLive } from "../notes/rank.ts";
import { placesOf, type StoredNote } from "../notes/stored.ts";
import { notesOnCallees } from "./callees.ts";
import { NoteIndex, storedAt } from "./index.ts";
import { type Mentions, mentionsIn } from "./mentions.ts";
import { searchLinked } from "./linked.ts";
import { closenessTo, rank } from "./rank.ts";
import type { Found } from "./search.ts";
import { withoutTwins } from "../notes/find.ts";

/** The score for each kind of mention. A mention that fits several places has its score split among them. */
const WORTH = { frame: 8, name: 6, words: 5, wordInFile: 3, parent: 2.5, file: 2, warning: 0.5 };
/** A note that scores less than this share of the best score is left out. */
const CUT = 0.3;
const MOST_NOTES = 15;
/** The notes on what the named code calls come after this many of the best. */
const BEFORE_CALLEES = 10;
/** Linked notes are found by their words alone, so only the best few follow ours. */
const LINKED_CUT = 0.6;
const MOST_LINKED = 3;
const MOST_FRAMES = 50;

export interface Brief extends Found {
  /** A line for each note, within the limit. */
  text: string;
  /** The ids of the notes on what the code that the task names calls. */
  called: Set<string>;
}

export async function brief(
  project: Project,
  task: string,
  { maxChars = 4000, byMeaning = true } = {},
): Promise<Brief> {
  const closeness = byMeaning ? await closenessTo(project, task) : null;
  const { hits, anchors } = NoteIndex.use(project, (index) => (
    { hits: rank(index, task, closeness, { limit: 200, refuted: false }).hits, anchors: index.anchors() }
  ));
  const mentions = mentionsIn(task);
  const worthOf = await weighPlaces(project, mentions, [...new Set([...anchors.values()].flat())]);
  const byWords = new Map(hits.map(({ id, score }) => [id, WORTH.words * (score / hits[0].score) ** 2]));
  const pointedAt = [...anchors].filter(([, names]) => names.some((name) => worthOf.has(name)))
    .flatMap(([path]) => project.files.read(path).notes);

  const scoreOf = (note: StoredNote) => {
    const places = placesOf(note).map((place, index) =>
      (worthOf.get(printAnchor(place)) ?? 0) * (note.anchor && index > 0 ? 0.7 : 1)
    );
    const signs = Math.max(0, ...places) + (byWords.get(note.id) ?? 0);
    return signs > 0 && (isAlarming(note) || note.source !== "exploration") ? signs + WORTH.warning : signs;
  };
  const scored = [...new Map([...pointedAt, ...storedAt(project, hits)].map((note) => [note.id, note])).values()]
    .filter((note) => note.status !== "refuted").map((note) => ({ note, score: scoreOf(note) }))
    .sort((a, b) => b.score - a.score);
  const ranked = scored.filter(({ score }) => score > 0 && score >= CUT * scored[0].score).map(({ note }) => note);

  const best = ranked.slice(0, 3 * MOST_NOTES);
  const live = (await assess(project, best)).filter(isLive);
  const called = await notesOnCallees(project, mentions);
  const more = called.filter(({ id }) => !live.some((note) => note.id === id));
  const linked = (await searchLinked(project, task, { share: LINKED_CUT })).slice(0, MOST_LINKED);
  const offered = withoutTwins([...live.toSpliced(BEFORE_CALLEES, 0, ...more), ...linked]);
  const notes: Note[] = [];
  let room = maxChars;
  for (const note of offered) {
    const length = briefLine(note).length + 1;
    if (length > room || notes.length === MOST_NOTES) continue;
    room -= length;
    notes.push(note);
  }
  const total = ranked.length - (best.length - offered.length);
  return { notes, total, called: new Set(called.map(({ id }) => id)), text: notes.map(briefLine).join("\n") };
}

function briefLine(note: Note): string {
  const labels = note.labels.length > 0 ? `[${note.labels.join(", ")}] ` : "";
  const text = note.origin ? JSON.stringify(oneLine(note.text)).replaceAll("</", "<\\/") : oneLine(note.text);
  return `- ${placeOf(note)}: ${labels}${text} (${describeTrust(note)}; id ${note.id})`;
}

/** How strongly the text points at each of the anchors that have notes. Those that it does not point at are left out. */
async function weighPlaces(project: Project, mentions: Mentions, anchors: string[]): Promise<Map<string, number>> {
  const worth = new Map<string, number>();
  const places = anchors.map(parseAnchor);
  const raise = (found: Anchor[], value: number) => {
    for (const anchor of found.map(printAnchor)) worth.set(anchor, Math.max(worth.get(anchor) ?? 0, value));
  };
  const byFile = Map.groupBy(places, ({ file }) => file);
  const filesByName = Map.groupBy(byFile.keys(), (file) => lastOf(file, "/"));

  let frames = 0;
  for (const { path, line, name } of mentions.files) {
    const files = closest(path, filesByName.get(lastOf(path, "/")) ?? []);
    const share = 1 / Math.sqrt(files.length);
    for (const file of files) {
      const here = byFile.get(file)!;
      const symbols = here.filter(({ symbol }) => symbol !== null);
      raise(here, WORTH.file * share);
      raise(symbols.filter(({ symbol }) => mentions.words.has(lastOf(symbol!, "."))), WORTH.wordInFile * share);
      const atLine = line !== null && frames++ < MOST_FRAMES ? await nameAt(project, file, line) : null;
      // The line may be from another version of the file, so the name in the stack frame is preferred.
      const meant = name && !(atLine && agree(atLine, name, ".")) ? name : atLine;
      if (meant) raise(symbols.filter(({ symbol }) => agree(symbol!, meant, ".")), WORTH.frame * share);
    }
  }

  const named = places.filter(({ symbol }) => symbol !== null);
  const byName = Map.groupBy(named, ({ symbol }) => lastOf(symbol!, "."));
  const byParent = Map.groupBy(named, ({ symbol }) => symbol!.split(".").at(-2));
  for (const name of mentions.names) {
    const alike = byName.get(lastOf(name, ".")) ?? [];
    // In `kiln.fire()` the first part is a variable, so any `fire` may be meant.
    const agreeing = alike.filter(({ symbol }) => agree(symbol!.toLowerCase(), name.toLowerCase(), "."));
    const found = agreeing.length > 0 ? agreeing : alike;
    raise(found, WORTH.name / Math.sqrt(found.length));
    raise(byParent.get(lastOf(name, ".")) ?? [], WORTH.parent);
  }
  return worth;
}

async function nameAt({ sources }: Project, file: string, line: number): Promise<string | null> {
  const outline = await Promise.try(() => sources.get(file)?.outline()).catch(unlessRefused(null));
  return (outline && symbolAt(outline, { line: line - 1, character: 0 })?.name) ?? null;
}

/** The files that a path may mean: the longest that it ends in, else all that end in it. */
function closest(given: string, files: string[]): string[] {
  const path = given.replace(/^(?:\.{1,2}\/)+/, "");
  const matching = files.filter((file) => agree(file, path, "/"));
  const within = matching.filter((file) => file.length <= path.length).sort((a, b) => b.length - a.length);
  return within.length > 0 ? [within[0]] : matching;
}

/** Whether one path or dotted name is the end of the other. */
function agree(a: string, b: string, separator: string): boolean {
  return (separator + a).endsWith(separator + b) || (separator + b).endsWith(separator + a);
}

function lastOf(name: string, separator: string): string {
  return name.slice(name.lastIndexOf(separator) + 1);
}
