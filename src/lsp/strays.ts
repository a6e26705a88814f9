/** A note whose code is gone, with no sure home, is shown on the symbols that it may belong to. */
import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import { relatedTo, severityOf } from "../notes/findings.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isActive } from "../notes/rank.ts";
import type { Finding } from "../plugin/api.ts";
import type { Outline } from "../symbols/types.ts";
import type { Doubts } from "../upkeep/pending/look.ts";
import { assessAfter, storedAfter } from "../upkeep/pending/notes.ts";
import type { Moves } from "../upkeep/update/moves.ts";

export interface Stray {
  note: Note;
  /** The place that is gone: the note's own, or a ref of a cross-cutting note. */
  from: Anchor;
  home: Anchor;
}

/** The notes that may belong to a symbol of a file. */
export async function straysIn(project: Project, moves: Moves, doubts: Doubts, file: string): Promise<Stray[]> {
  const strays: Stray[] = [];
  for (const [place, all] of doubts) {
    const homes = all.filter((home) => home.file === file);
    if (homes.length === 0) continue;
    const from = parseAnchor(place);
    const stored = storedAfter(project, moves, from.file)
      .filter(({ anchor, refs }) => (anchor ? [anchor] : refs).map(printAnchor).includes(place));
    for (const note of (await assessAfter(project, moves, stored)).filter(isActive)) {
      strays.push(...homes.map((home) => ({ note, from, home })));
    }
  }
  return strays;
}

export function strayFindings({ settings }: Project, strays: Stray[], outline: Outline): Finding[] {
  return strays.flatMap(({ note, from, home: { file, symbol } }) => {
    const severity = severityOf(settings, "orphaned", note);
    const range = resolveSymbol(outline.symbols, symbol!)[0]?.nameRange;
    if (severity === "off" || !range) return [];
    const { id, labels, text } = note;
    const message = `Was this ${
      from.file === file ? from.symbol : printAnchor(from)
    }? Then move its note here: ${text}`;
    const line = range.start.line + 1;
    return [{ file, line, range, code: "orphaned", severity, message, id, labels, related: relatedTo(note) }];
  });
}
