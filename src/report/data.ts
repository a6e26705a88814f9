/** What the page is given. It is private to the page, and no format to build on. */
import type { Freshness, NoteSource, Status } from "../format/vocabulary.ts";

/** Text, or an element's name with its children. The page builds elements from it, and never parses HTML. */
export type Markup = string | Element;
interface Element extends Array<Markup> {
  0: string;
}

/** Text and code spans by turns, text first. */
export type Prose = string[];

/** What a note rests on, from the firmest to none. */
export type Basis = "person" | "receipt" | "word" | "uncertain" | "fixed" | "refuted";

/** What is absent is left out, since there can be hundreds of thousands of these. */
export interface PageNote {
  id: string;
  text: Prose;
  place: string;
  /** Its own file, and those that it names. */
  files: string[];
  labels: string[];
  status: Status | "fixed";
  source: NoteSource;
  freshness: Freshness;
  basis: Basis;
  /** `describeTrust`'s words. */
  trust: string;
  /** When it was learned, as `Date.now()` counts. */
  at: number;
  /** It is live, and not accepted. */
  active: boolean;
  accepted?: true;
  regressed?: true;
  involves?: string[];
  dream?: string;
  /** Who recorded or last confirmed it, and what its latest replay saw, in words. */
  author?: string;
  replay?: Prose;
  /** The words that it was learned from. */
  quotation?: { text: Prose; document: string };
  /** The receipts that no dream holds: an attached probe's, and the latest replay's. */
  ownReceipt?: Markup[];
  lastReceipt?: Markup[];
  receipt?: { dream: string | null; index: number; command: string };
  conflict?: Prose;
  /** The ids of the notes that seem to say the opposite. */
  against?: string[];
  /** Why it was refuted, resolved or accepted. */
  reason?: Prose;
  /** What can be done with it, as an index of `PageData.steps`. */
  next: number;
}

export interface PageStep {
  /** Split where the note's id goes, so that many notes share one. */
  command: string[];
  effect: string;
}

/** A fix that is ready to merge. `id` is its note's. */
export interface PageFix {
  id: string;
  branch: string;
  title: Prose;
  message: string;
  patch: string;
  problems: string[];
}

/** The code of a symbol or a file, from `line`, which counts from 1. `left` lines did not fit. */
export interface Excerpt {
  file: string;
  line: number;
  text: string;
  left: number;
}

/** The page parses this only when a note is opened. */
export interface PageCode {
  excerpts: Excerpt[];
  /** By a note's id, the indexes of its excerpts. */
  shown: Record<string, number[]>;
  most: number;
  /** Some code was left out, since there were `most` excerpts already. */
  isFull: boolean;
}

/** In the order of the tree of chains: each dream is followed by those that descend from it. */
export interface PageDream {
  id: string;
  title: Prose;
  category: string;
  verdict: string;
  /** Null also where the parent is unknown, or would close a cycle. */
  parent: string | null;
  depth: number;
  /** Where its arc starts and ends, in turns. */
  arc: [number, number];
  at: number | null;
  agent: string | null;
  tokens: number;
  targets: string[];
  notes: number;
  reconciled: boolean;
  /** It has a `security` note, or a manifest that cannot be read and so may have one. */
  security: boolean;
}

/** The bulky part of a dream, which the page parses only when it is opened. */
export interface DreamPapers {
  report: Markup[] | null;
  patch: string | null;
  /** By their place in the manifest. */
  receipts: Record<number, Markup[]>;
  /** The ids that its notes had when it found them. Null where its manifest is missing or broken. */
  claims: string[] | null;
  /** Why a part could not be read. */
  problems: string[];
}

export interface Skip {
  target: string;
  reason: Prose;
  at: number | null;
  dream?: string;
}

/** A file or a folder. */
export interface Area {
  path: string;
  lines: number;
  files: number;
  /** The files that have a note, or that a dream was sent to. */
  seen: number;
  /** The lines of the other files. */
  unseenLines: number;
  notes: number;
  /** For a folder, the map of the two levels below it. */
  tiles?: Tile[];
  /** For a folder, the indexes of all that is directly in it, the largest first. */
  children?: number[];
}

/** An area's index, and its box in percent of the map. A frame is a folder that has its own tiles drawn in it. */
export type Tile = [area: number, left: number, top: number, width: number, height: number, isFrame: boolean];

export interface PageData {
  name: string;
  branch: string | null;
  at: number;
  notes: PageNote[];
  steps: PageStep[][];
  /** For each id that was given up, the one that took over; null where the note was forgotten. */
  laterIds: Record<string, string | null>;
  fixes: PageFix[];
  /** What on the page may be a working exploit, in words. */
  exploits: string | null;
  dreams: PageDream[];
  skipped: Skip[];
  /** The top folder first. */
  areas: Area[];
  categories: readonly string[];
  /** The shadow files that could not be read whole. */
  problems: string[];
}
