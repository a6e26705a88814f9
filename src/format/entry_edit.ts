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
