/** Edits that keep a file's shadow in step with its code. Like all edits, they change only their own lines. */
import { resolveSymbol } from "./anchor.ts";
import { contentEnd, insertBlock, isBlank, linesOf, removeBlock, type Span, splice } from "./lines.ts";
import { languageOf } from "./paths.ts";
import { addItem, addSection, backLink, findSection, type Heading, NO_NOTES, printHeading } from "./shadow_edit.ts";
import { parseShadowFile, type Section, type ShadowFile } from "./shadow_file.ts";

const REMOVED = "REMOVED: this symbol is no longer in the code.";
const ORPHANED = "ORPHANED: this file is no longer in the code.";
const REMOVED_REFS = "[REMOVED] No longer in the code:";
const TITLE = /^#\s+Shadow\b/i;
const FACTS = /^\*\*Language\*\*/;

const lineAt = (line: number): Span => ({ start: line, end: line + 1 });

/** The lines of a section that someone wrote: all but its heading, placeholder and marker. */
export function bodyOf({ lines }: ShadowFile, { start, end, kind, placeholder, marker }: Section): string[] {
  const isScaffold = (line: string, at: number) =>
    at === placeholder || at === marker || (kind === "header" ? TITLE.test(line) || FACTS.test(line) : at === start);
  const body = lines.slice(start, end).filter((line, index) => !isScaffold(line, start + index));
  return body.slice(
    Math.max(0, body.findIndex((line) => !isBlank(line))),
    contentEnd(body, { start: 0, end: body.length }),
  );
}

/** Whether a shadow holds nothing that could not be made again from the code. */
export function isScaffolding(text: string): boolean {
  const file = parseShadowFile(text);
  return file.sections.every((section) => section.kind !== "prose" && bodyOf(file, section).length === 0);
}

/** Adds the headings that are missing, in source order. `isGone` names headings that no longer stand for a symbol. */
export function addHeadings(text: string, symbols: Heading[], isGone = (_name: string) => false): string {
  const { sections, lines } = parseShadowFile(text);
  const starts = new Map<string, number>();
  for (const { symbol, start } of sections.toReversed()) {
    const name = symbol !== null && !isGone(symbol) && resolveSymbol(symbols, symbol)[0]?.name;
    if (name) starts.set(name, start);
  }
  const unique = [...Map.groupBy(symbols, ({ name }) => name).values()].map(([first]) => first)
    .filter(({ name }) => !/[`\p{Cc}]/u.test(name));
  const written = new Set(sections.map(({ symbol }) => symbol));
  const blocks = new Map<number, string[]>();
  let at = sections.find(({ kind }) => kind === "cross-references")?.start ?? lines.length;
  for (const [index, symbol] of [...unique.entries()].reverse()) {
    if (starts.has(symbol.name)) at = starts.get(symbol.name)!;
    else if (!written.has(parseShadowFile(printHeading(symbol)).sections[1]?.symbol)) {
      const placeholder = unique[index + 1]?.parent === symbol.name ? [] : ["", NO_NOTES];
      blocks.set(at, [printHeading(symbol), ...placeholder, ...blocks.has(at) ? ["", ...blocks.get(at)!] : []]);
    }
  }
  return [...blocks].sort(([a], [b]) => b - a).reduce((result, [at, block]) => insertBlock(result, at, block), text);
}

/** Takes out whole sections. */
export function removeSections(text: string, isUnwanted: (section: Section, file: ShadowFile) => boolean): string {
  const file = parseShadowFile(text);
  return file.sections.filter((section) => isUnwanted(section, file)).reduceRight((result, section) => {
    return removeBlock(result, { start: section.start, end: contentEnd(file.lines, section) });
  }, text);
}

/** Marks the sections for which `isRemoved` is true, unmarks those for which it is false, and leaves the others. */
export function markSections(text: string, isRemoved: (symbol: string) => boolean | null): string {
  return parseShadowFile(text).sections.reduceRight((result, { symbol, start, marker }) => {
    const wanted = symbol === null ? null : isRemoved(symbol);
    if (wanted === true && marker === null) return insertBlock(result, start + 1, [REMOVED]);
    return wanted === false && marker !== null ? removeBlock(result, lineAt(marker)) : result;
  }, text);
}

/** Says in the header that the file is gone, or takes that back. */
export function markFile(text: string, isGone: boolean): string {
  const { lines, sections: [header] } = parseShadowFile(text);
  if (isGone === (header.marker !== null)) return text;
  if (!isGone) return removeBlock(text, lineAt(header.marker!));
  const top = lines.slice(0, header.end);
  return insertBlock(text, top.findLastIndex((line) => TITLE.test(line) || FACTS.test(line)) + 1, [ORPHANED]);
}

/** Lists the refs of a cross-cutting note that are gone, on a last line: ShadowFrog misreads a mark in the list itself. */
export function markRefs(text: string, refs: string[]): string {
  const lines = linesOf(text);
  const at = lines.findIndex((line) => line.startsWith(REMOVED_REFS));
  const line = `${REMOVED_REFS} ${refs.map((ref) => `\`${ref}\``).join(", ")}`;
  if (at < 0) return refs.length > 0 ? insertBlock(text, lines.length, [line]) : text;
  return refs.length > 0 ? splice(text, lineAt(at), [line]) : removeBlock(text, lineAt(at));
}

/** Brings up to date those facts that the header has. A date that is not known stays as it is. */
export function withFacts(text: string, count: number, modified?: string): string {
  const lines = linesOf(text);
  const at = lines.slice(0, 10).findIndex((line) => FACTS.test(line));
  if (at < 0) return text;
  const line = lines[at].replace(/(?<=\*\*Lines\*\*: )\d+/, `${count}`)
    .replace(/(?<=\*\*Last modified\*\*: )[\w-]+/, (old) => modified ?? old);
  return line === lines[at] ? text : splice(text, lineAt(at), [line]);
}

/** A shadow as it must read once its source file has another path. */
export function retitle(text: string, source: string): string {
  const { lines, sections: [header], backPointers } = parseShadowFile(text);
  for (const [at, line] of lines.slice(0, header.end).entries()) {
    const next = TITLE.test(line)
      ? `# Shadow: ${source}`
      : line.replace(/(?<=^\*\*Language\*\*: )[^\s|]+/, languageOf(source) ?? "Unknown");
    if (next !== line) text = splice(text, lineAt(at), [next]);
  }
  for (const pointer of backPointers) {
    const relink = (line: string) => line.replace(pointer.link, () => backLink(source, pointer.slug));
    text = splice(text, pointer, lines.slice(pointer.start, pointer.end).map(relink));
  }
  return text;
}

/** Respells the refs that the back-pointers to one note quote, as in "(involves `a.py::f`)". */
export function respellPointers(text: string, slug: string, respell: (ref: string) => string): string {
  const { lines, backPointers } = parseShadowFile(text);
  const edit = (line: string) => line.replace(/`([^`]+::[^`]+)`/g, (_, ref) => `\`${respell(ref)}\``);
  return backPointers.filter((pointer) => pointer.slug === slug)
    .reduce((result, pointer) => splice(result, pointer, lines.slice(pointer.start, pointer.end).map(edit)), text);
}

/** Gives a section another heading, where it stands. */
export function renameSection(text: string, from: string, heading: Heading): string {
  return parseShadowFile(text).sections.filter(({ symbol }) => symbol === from)
    .reduce((result, { start }) => splice(result, lineAt(start), [printHeading(heading)]), text);
}

/** Adds lines, just as they were written, to a section that is made if need be. */
export function addBody(text: string, heading: Heading | null, body: string[], order: string[]): string {
  const withSection = addSection(text, heading, order);
  const file = parseShadowFile(withSection);
  return addItem(withSection, file, findSection(file, heading?.name ?? null)!, [], body);
}
