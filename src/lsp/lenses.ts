import type { CodeLens } from "vscode-languageserver";
import { resolveSymbol } from "../format/anchor.ts";
import { lineRange } from "../notes/findings.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { isLive } from "../notes/rank.ts";
import { PREFIX } from "./commands/names.ts";
import type { Document } from "./document.ts";
import { notesBySymbol } from "./view.ts";

/** A count above each symbol that has live notes, which opens them. */
export async function codeLenses(document: Document): Promise<CodeLens[]> {
  const view = await document.fullView();
  if (!view) return [];
  const lenses = [...notesBySymbol(view)].flatMap(([symbol, notes]) => {
    const live = notes.filter(isLive);
    const range = symbol === null ? null : resolveSymbol(view.outline!.symbols, symbol)[0].nameRange;
    if (live.length === 0) return [];
    const argument = { uri: document.uri, position: range?.start };
    const command = { title: titleOf(live, symbol === null), command: `${PREFIX}open`, arguments: [argument] };
    return [{ range: range ?? lineRange(0), command }];
  });
  return lenses.sort((a, b) => a.range.start.line - b.range.start.line);
}

/** Such as `3 notes: 1 bug, 2 changed`. */
function titleOf(notes: Note[], isFile: boolean): string {
  const counts = ["security", "bug", "changed", "orphaned"].flatMap((word) => {
    const { length } = notes.filter(({ labels, freshness }) => freshness === word || labels.includes(word));
    return length > 0 ? `${length} ${word}${word === "bug" && length > 1 ? "s" : ""}` : [];
  });
  const total = `${notes.length} note${notes.length > 1 ? "s" : ""}${isFile ? " on this file" : ""}`;
  return counts.length > 0 ? `${total}: ${counts.join(", ")}` : total;
}
