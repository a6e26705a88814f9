/** What the page is given. It is private to the page, and no format to build on. */
import type { Freshness, NoteSource, Status } from "../format/vocabulary.ts";

/** Text, or an element's name with its children. The page builds elements from it, and never parses HTML. */
export type Markup = string | Element;
interface Element extends Array<Markup> {
  0: string;
}

/** What a note rests on, from the firmest to none. */
export type Basis = "person" | "receipt" | "word" | "uncertain" | "closed";

/** What is absent is left out, since there can be hundreds of thousands of these. */
export interface PageNote {
  id: string;
  text: string;
  place: string;
  /** Its own file, and those that it names. */
  files: string[];
  labels: string[];
  status: Status;
  source: NoteSource;
  freshness: Freshness;
  basis: Basis;
  /** `describeTrust`'s words. */
  trust: string;
  /** When it was learned, as `Date.now()` counts. */
  at: number;
  live: boolean;
  involves?: string[];
  dream?: string;
  /** Who recorded or last confirmed it, and what its latest replay saw, in words. */
  author?: string;
  replay?: string;
  /** The receipts that no dream holds: an attached probe's, and the latest replay's. */
  ownReceipt?: Markup[];
  lastReceipt?: Markup[];
  receipt?: { dream: string | null; index: number; command: string };
  conflict?: string;
  /** The ids of the notes that seem to say the opposite. */
  against?: string[];
  /** Why it was refuted, resolved or accepted. */
  reason?: string;
  /** What can be done with it, as typed after `shadow-ls`. */
  next: string[];
}

/** In the order of the tree of chains: each dream is followed by those that descend from it. */
export interface PageDream {
  id: string;
  title: string;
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
  security: boolean;
}

/** The bulky part of a dream, which the page parses only when it is opened. */
export interface DreamPapers {
  report: Markup[] | null;
  patch: string | null;
  /** By their place in the manifest. */
  receipts: Record<number, Markup[]>;
  /** Why a part could not be read. */
  problems: string[];
}

export interface Skip {
  target: string;
  reason: string;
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
}

/** An area's index, and its box in percent of the map. A frame is a folder that has its own tiles drawn in it. */
export type Tile = [area: number, left: number, top: number, width: number, height: number, isFrame: boolean];

export interface PageData {
  name: string;
  branch: string | null;
  at: number;
  notes: PageNote[];
  dreams: PageDream[];
  skipped: Skip[];
  /** The top folder first. */
  areas: Area[];
  categories: readonly string[];
  /** The shadow files that could not be read whole. */
  problems: string[];
}
