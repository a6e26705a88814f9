/** The code that notes are on, as it is today. The page gets passed on, so it takes only source, with secrets redacted. */
import { linesOf } from "../code/sources.ts";
import { redactText } from "../dream/archive/redact.ts";
import { unlessRefused } from "../errors.ts";
import { type Anchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isActive, isAlarming, isLive } from "../notes/rank.ts";
import { hasGrammar } from "../symbols/registry.ts";
import { destinations, type Moves } from "../upkeep/update/moves.ts";
import type { Excerpt, PageCode } from "./data.ts";

const MOST_EXCERPTS = 2000;
const MOST_CHARACTERS = 3000;
const MOST_FOR_A_NOTE = 3;

/** `files` are those that may be shown. Where there is no room for all, the order of `notes` decides among equals. */
export async function codeOf(project: Project, notes: Note[], files: string[], moves: Moves): Promise<PageCode> {
  const allowed = new Set(files);
  const urgency = (note: Note) => isActive(note) && isAlarming(note) ? 0 : isLive(note) ? 1 : 2;
  const code: PageCode = { excerpts: [], shown: {}, most: MOST_EXCERPTS, isFull: false };
  const indexes = new Map<string, number | null>();
  for (const note of notes.toSorted((a, b) => urgency(a) - urgency(b))) {
    const places = destinations(moves, note.anchor ? [note.anchor] : note.refs).filter(({ file }) => allowed.has(file));
    for (const place of places.slice(0, MOST_FOR_A_NOTE)) {
      const name = printAnchor(place);
      if (!indexes.has(name)) {
        code.isFull = code.excerpts.length === MOST_EXCERPTS;
        const excerpt = !code.isFull && await excerptOf(project, place).catch(unlessRefused(null));
        indexes.set(name, excerpt ? code.excerpts.push(excerpt) - 1 : null);
      }
      const index = indexes.get(name)!;
      if (index !== null) (code.shown[note.id] ??= []).push(index);
    }
  }
  return code;
}

async function excerptOf(project: Project, { file, symbol }: Anchor): Promise<Excerpt | null> {
  // A folder above it may have become a symlink. Files of data and settings hold passwords that no scanner knows.
  const isPlainCode = project.shadow.relative(`${project.shadow.root}/${file}`) === file && hasGrammar(file);
  const source = isPlainCode && project.sources.get(file);
  if (!source) return null;
  const found = symbol === null ? [] : resolveSymbol((await source.outline()).symbols, symbol);
  if (symbol !== null && found.length === 0) return null;
  // Of overloads, the longest is the one with the body.
  const [range] = found.map(({ range }) => range).sort((a, b) => b.end.line - b.start.line - a.end.line + a.start.line);
  const all = linesOf(source);
  const from = range?.start.line ?? 0;
  const lines = all.slice(from, range ? range.end.line + 1 : all.findLastIndex((line) => line.trim()) + 1);
  // Whole lines only, since a secret that is cut in two is no longer recognised.
  let room = MOST_CHARACTERS;
  const kept = lines.filter((line) => (room -= line.length + 1) >= 0);
  if (kept.length === 0) return null;
  return { file, line: from + 1, text: await redactText(project, kept.join("\n")), left: lines.length - kept.length };
}
