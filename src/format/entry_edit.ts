import { type Anchor, printRef } from "./anchor.ts";
import { escapeClaim, oneLine } from "./claim.ts";
import type { Content, Entry } from "./entry.ts";
import { linesOf, splice } from "./lines.ts";
import { printMetadata } from "./metadata.ts";

export function printEntry(content: Content): string[] {
  return [
    `- ${escapeClaim(oneLine(content.text))}`,
    `  ${printMetadata(content)}`,
    ...refsLines(content.refs),
    ...dreamLines(content.dream),
  ];
}

function refsLines(refs: Anchor[]): string[] {
  return refs.length > 0 ? [`  Also involves: ${refs.map((ref) => `\`${printRef(ref)}\``).join(", ")}`] : [];
}

function dreamLines(dream: string | null): string[] {
  return dream ? [`  Dream report: \`_dreams/${dream}/\``] : [];
}

/** An entry, what changes in it, and any lines to put after it. */
export type EntryRewrite = [Entry, Partial<Content>, string[]?];

/** Changes many entries in one pass over the text. They must be in order. */
export function rewriteEntries(text: string, rewrites: EntryRewrite[]): string {
  const lines: string[] = text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  for (const [entry, changes, after = []] of rewrites) {
    // Each is rewritten under the file's first line, whose ending new lines take.
    const lead = entry.start > 0 ? `-${/[\r\n]*$/.exec(lines[0])![0]}` : "";
    const shift = (line: number) => line - entry.start + (lead ? 1 : 0);
    const alone: Entry = {
      ...entry,
      start: shift(entry.start),
      end: shift(entry.end),
      metadataLine: entry.metadataLine === null ? null : shift(entry.metadataLine),
      dreamLine: entry.dreamLine === null ? null : shift(entry.dreamLine),
      refLines: entry.refLines.map(shift),
    };
    const own = splice(
      lead + lines.slice(entry.start, entry.end).join(""),
      { start: alone.end, end: alone.end },
      after,
    );
    lines.fill("", entry.start, entry.end)[entry.start] = rewriteEntry(own, alone, changes).slice(lead.length);
  }
  return lines.join("");
}

/** Changes an entry, touching only the lines whose meaning changes. */
export function rewriteEntry(text: string, entry: Entry, changes: Partial<Content>): string {
  const next = { ...entry, ...changes };
  const differs = (print: (content: Content) => string | string[]) => `${print(next)}` !== `${print(entry)}`;
  if (!differs(printEntry)) return text;
  if (entry.runOn || next.text !== entry.text) return splice(text, entry, printEntry(next));

  const old = linesOf(text);
  const slots = old.slice(entry.start, entry.end).map((line) => [line]);
  /** Puts new lines in place of old ones, whose indent and comment they keep; or else after the line `after`. */
  const put = (lines: string[], places: number[], after: number) => {
    if (places.length === 0) return void slots[after - entry.start].push(...lines);
    const indent = /^\s*/.exec(old[places[0]])![0];
    const comment = /\s<!--.*-->\s*$/.exec(old[places[0]])?.[0] ?? "";
    for (const place of places) slots[place - entry.start].shift();
    slots[places[0] - entry.start].unshift(...lines.map((line) => indent + line.trimStart() + comment));
  };
  const lineOrNone = (line: number | null) => line === null ? [] : [line];
  const textEnd = Math.min(entry.end, ...entry.refLines, ...lineOrNone(entry.dreamLine)) - 1;
  if (differs(printMetadata)) put([`  ${printMetadata(next)}`], lineOrNone(entry.metadataLine), textEnd);
  if (differs(({ refs }) => refsLines(refs))) put(refsLines(next.refs), entry.refLines, entry.metadataLine ?? textEnd);
  if (next.dream !== entry.dream) put(dreamLines(next.dream), lineOrNone(entry.dreamLine), entry.end - 1);
  return splice(text, entry, slots.flat());
}
