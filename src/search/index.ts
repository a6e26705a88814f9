/** The full-text index of a shadow. It is a cache: each use first brings it up to the files that have changed. */
import { DatabaseSync } from "node:sqlite";
import { statOf } from "../files.ts";
import { printAnchor } from "../format/anchor.ts";
import { hash } from "../hash.ts";
import type { Project } from "../notes/project.ts";
import { placesOf, type StoredNote } from "../notes/stored.ts";
import type { Address } from "../notes/write/edits.ts";
import { conceptsOf, termsOf } from "./terms.ts";
import { THESAURUS } from "./thesaurus.ts";

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, names TEXT);
  CREATE TABLE IF NOT EXISTS notes (row INTEGER PRIMARY KEY, path TEXT, id TEXT, folded TEXT, weight REAL, refuted INTEGER);
  CREATE INDEX IF NOT EXISTS notes_by_path ON notes (path);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
  );`;
/** Raise the number when terms or weights are worked out another way. */
const VERSION = hash(`2 ${SCHEMA} ${THESAURUS}`);
/** The weight of a match through the thesaurus or a prefix, where an exact match weighs 1. */
const OTHER_WORD = 0.95;
/** Trust, length and the exact phrase reorder only this many of the best matches, and those that tie with them. */
const SHORTLIST = 500;
/** A marker token, spelled so that it cannot match a real word. */
const REFUTED = "_refuted";
/** A pasted log has thousands of words, and the first ones say what it is about. */
const MOST_TERMS = 120;

export interface Hit extends Address {
  /** Higher is better. */
  score: number;
}

export interface Listed extends Address {
  refuted: boolean;
}

export interface Hits {
  hits: Hit[];
  total: number;
}

export class NoteIndex {
  private constructor(private db: DatabaseSync) {}

  /** Where the file is damaged or cannot be written, as is usual in CI, the index is built in memory. */
  static use<T>(project: Pick<Project, "shadow" | "files">, read: (index: NoteIndex) => T): T {
    const { cache } = project.shadow;
    const path = `${cache.folder}/search-${VERSION}.sqlite`;
    const attempt = (location: string) => {
      using db = new DatabaseSync(location);
      db.exec(`PRAGMA busy_timeout = 60000; PRAGMA synchronous = OFF; ${SCHEMA}`);
      const index = new NoteIndex(db);
      index.#refresh(project);
      return read(index);
    };
    if (!project.shadow.exists()) return attempt(":memory:");
    try {
      Deno.mkdirSync(cache.folder, { recursive: true });
      return attempt(path);
    } catch (error) {
      if (/not a database|malformed/.test(`${error}`) && statOf(path)) Deno.removeSync(path);
      return attempt(":memory:");
    }
  }

  /** The notes that share words or ideas with a text, best first. Failing that, those that hold it as it is. */
  find(text: string, { limit, refuted }: { limit: number; refuted: boolean }): Hits {
    const ask = (rows: string, score: string, values: Record<string, string | number>) =>
      this.db.prepare(`
        SELECT notes.path, notes.id, ${score} AS score, count(*) OVER () AS total FROM ${rows}
        ORDER BY score DESC, notes.path, notes.id LIMIT :limit
      `).all({ ...values, text: fold(text), limit }) as unknown as (Hit & Hits)[];
    const scores = this.#scores(text);
    if (!refuted) { for (const row of this.#rowsWith(REFUTED)) scores[row] = 0; }
    const sorted = scores.filter((score) => score > 0).sort();
    if (sorted.length === 0) {
      const hits = ask("notes WHERE instr(folded, :text) AND refuted <= :refuted", "weight", { refuted: +refuted });
      return { hits, total: hits[0]?.total ?? 0 };
    }
    const least = sorted.at(-Math.min(sorted.length, Math.max(SHORTLIST, limit)))!;
    const shortlist: Record<number, number> = {};
    for (const [row, score] of scores.entries()) if (score >= least) shortlist[row] = score;
    const hits = ask(
      "json_each(:shortlist) AS scores CROSS JOIN notes WHERE notes.row = 0 + scores.key",
      "scores.value * weight * iif(instr(folded, :text), 2, 1)",
      { shortlist: JSON.stringify(shortlist) },
    );
    return { hits, total: sorted.length };
  }

  /**
   * By row. A word of the text counts once for a note, by the rarest way in which it matches. BM25 would add up the word
   * and each idea that it stands for, so that one shared word outweighs three that are said another way.
   */
  #scores(text: string): Float64Array {
    const terms = [...new Set(termsOf(text))].slice(0, MOST_TERMS);
    const { count, last } = this.db.prepare(
      "SELECT (SELECT count(*) FROM notes) AS count, (SELECT ifnull(max(row), 0) FROM notes) AS last",
    ).get() as Record<string, number>;
    const scores = new Float64Array(last + 1);
    const best = new Float64Array(last + 1);
    for (const term of terms) {
      const ways = [`"${term}"`, ...conceptsOf([term]).map((concept) => `"${concept}"`)];
      if (terms.length === 1 && term.length >= 3) ways.push(`"${term}"*`);
      best.fill(0);
      for (const way of ways) {
        const rows = this.#rowsWith(way);
        const worth = Math.log(1 + count / (rows.length + 0.5)) * (way === ways[0] ? 1 : OTHER_WORD);
        for (const row of rows) {
          if (worth <= best[row]) continue;
          scores[row] += worth - best[row];
          best[row] = worth;
        }
      }
    }
    return scores;
  }

  #rowsWith(match: string): number[] {
    const { rows } = this.db.prepare("SELECT json_group_array(rowid) AS rows FROM words WHERE words MATCH ?").get(
      match,
    )!;
    return JSON.parse(rows as string);
  }

  /** Every note. One JSON value is read several times faster than as many rows. */
  list(): Listed[] {
    const { rows } = this.db.prepare("SELECT json_group_array(json_array(path, id, refuted)) AS rows FROM notes")
      .get()!;
    return JSON.parse(rows as string).map(([path, id, refuted]: [string, string, number]) => (
      { path, id, refuted: refuted === 1 }
    ));
  }

  /** The ids of the notes whose text or place holds a text as it is. */
  holding(text: string): string[] {
    return this.db.prepare("SELECT id FROM notes WHERE instr(folded, ?)").all(fold(text)).map(({ id }) => id as string);
  }

  /** For each shadow file, the anchors that its notes are on or involve. */
  anchors(): Map<string, string[]> {
    const rows = this.db.prepare("SELECT path, names FROM files WHERE names != ''").all();
    return new Map(rows.map(({ path, names }) => [path as string, (names as string).split("\n")]));
  }

  #refresh({ shadow, files }: Pick<Project, "shadow" | "files">): void {
    const { db } = this;
    const stamps = shadow.stamps();
    const outdated = () => {
      const rows = db.prepare("SELECT path, stamp FROM files").all();
      const kept = new Map(rows.map(({ path, stamp }) => [path as string, stamp]));
      return [...new Set([...stamps.keys(), ...kept.keys()])].filter((path) => stamps.get(path) !== kept.get(path));
    };
    if (outdated().length === 0) return;

    db.exec("BEGIN IMMEDIATE");
    const removals = [
      "DELETE FROM words WHERE rowid IN (SELECT row FROM notes WHERE path = ?)",
      "DELETE FROM notes WHERE path = ?",
      "DELETE FROM files WHERE path = ?",
    ].map((sql) => db.prepare(sql));
    const addFile = db.prepare("INSERT INTO files VALUES (?, ?, ?)");
    const addNote = db.prepare("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?)");
    const addWords = db.prepare("INSERT INTO words (rowid, terms) VALUES (?, ?)");
    // Another process may have done the work while this one waited for the lock.
    const paths = outdated();
    for (const path of paths) for (const removal of removals) removal.run(path);
    for (const path of paths.filter((path) => stamps.has(path))) {
      const { notes } = files.read(path);
      addFile.run(path, stamps.get(path)!, [...new Set(notes.flatMap(placesOf).map(printAnchor))].join("\n"));
      for (const note of new Map(notes.map((note) => [note.id, note])).values()) {
        const place = placesOf(note).map(printAnchor).join(" ");
        const isRefuted = Number(note.status === "refuted");
        const terms = termsOf(`${note.text} ${place} ${note.labels.join(" ")}`);
        const weight = trustOf(note) * brevityOf(terms);
        const row = addNote.run(path, note.id, fold(`${note.text} ${place}`), weight, isRefuted).lastInsertRowid;
        addWords.run(row, [...terms, ...conceptsOf(terms), isRefuted ? REFUTED : ""].join(" "));
      }
    }
    db.exec("COMMIT");
  }
}

export function storedAt({ files }: Project, addresses: Address[]): StoredNote[] {
  return addresses.flatMap(({ path, id }) => files.read(path).notes.find((note) => note.id === id) ?? []);
}

function fold(text: string): string {
  return text.trim().replace(/[\s\0]+/g, " ").normalize().toLowerCase();
}

/** The weight of trust is small, so it only reorders matches that are nearly equal. */
function trustOf({ source, status }: StoredNote): number {
  return status === "refuted" ? 0.9 : source !== "exploration" ? 1.04 : status === "verified" ? 1 : 0.97;
}

/** Long notes are marked down, since they share words with any query. */
function brevityOf(terms: string[]): number {
  return 1 / (1 + terms.length / 120);
}
