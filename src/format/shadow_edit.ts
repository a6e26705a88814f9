/** Edits to the shadow of one source file. Each takes the text, and gives it back with only its own lines changed. */
import { FILE_LEVEL } from "./anchor.ts";
import { contentEnd, insertBlock, removeBlock, type Span, splice } from "./lines.ts";
import { crossPath, languageOf } from "./paths.ts";
import { parseShadowFile, type Section, type ShadowFile } from "./shadow_file.ts";
import { packageOf } from "./packages.ts";

/** What a heading needs to know of a symbol. */
export interface Heading {
  name: string;
  kind: string;
  parent: string | null;
}

export const NO_NOTES = "_No discoveries yet._";
const NO_POINTERS = "_No cross-cutting discoveries yet._";
const CROSS_REFERENCES = "## Cross-References";
/** The kinds that ShadowFrog spells out in a heading. */
const KIND_WORDS = ["class", "struct", "interface", "trait", "protocol", "module", "enum"];

export function printHeading({ name, kind, parent }: Heading): string {
  if (KIND_WORDS.includes(kind)) return `## \`${kind} ${name}\``;
  return `${parent === null ? "##" : "###"} \`${name}\``;
}

/** A shadow with no notes. `facts` are left out of a sparse one, where they would conflict between branches. */
export function newShadowFile(
  file: string,
  symbols: Heading[] = [],
  facts?: { lines: number; modified: string },
): string {
  const header = `**Language**: ${languageOf(file) ?? "Unknown"}` +
    (facts ? ` | **Lines**: ${facts.lines} | **Last modified**: ${facts.modified}` : "");
  if (packageOf(file) !== null) return `# Shadow: ${file}\n\n## ${FILE_LEVEL}\n\n${NO_NOTES}\n`;
  const unique = [...Map.groupBy(symbols, ({ name }) => name).values()].map(([first]) => first);
  const sections = unique.flatMap((symbol, index) =>
    unique[index + 1]?.parent === symbol.name ? [printHeading(symbol)] : [printHeading(symbol), NO_NOTES]
  );
  const blocks = [
    `# Shadow: ${file}`,
    header,
    `## ${FILE_LEVEL}`,
    NO_NOTES,
    ...sections,
    CROSS_REFERENCES,
    NO_POINTERS,
  ];
  return `${blocks.join("\n\n")}\n`;
}

export function findSection(file: ShadowFile, symbol: string | null): Section | undefined {
  return file.sections.find((section) => symbol === null ? section.kind === "file-level" : section.symbol === symbol);
}

/** Adds an empty section, unless it is there. `order` lists the file's symbols, so that headings keep source order. */
export function addSection(text: string, heading: Heading | null, order: string[] = []): string {
  const file = parseShadowFile(text);
  if (findSection(file, heading?.name ?? null)) return text;
  const position = heading ? order.indexOf(heading.name) : -1;
  const later = new Set(position < 0 ? [] : order.slice(position + 1));
  const next = file.sections.slice(1).find(({ kind, symbol }) =>
    heading === null || kind === "cross-references" || later.has(symbol!)
  );
  const block = [heading ? printHeading(heading) : `## ${FILE_LEVEL}`, "", NO_NOTES];
  return insertBlock(text, next?.start ?? file.lines.length, block);
}

/** Adds an entry's lines at the end of a section, which is made if need be. */
export function addEntry(text: string, heading: Heading | null, lines: string[], order: string[] = []): string {
  const withSection = addSection(text, heading, order);
  const file = parseShadowFile(withSection);
  const section = findSection(file, heading?.name ?? null)!;
  return addItem(withSection, file, section, section.entries, lines);
}

/** Adds a bullet after a section's others, or in place of its placeholder. */
export function addItem(text: string, file: ShadowFile, section: Section, items: Span[], lines: string[]): string {
  const { placeholder } = section;
  const last = items.at(-1);
  if (last) return splice(text, { start: last.end, end: last.end }, lines);
  if (placeholder === null) return insertBlock(text, contentEnd(file.lines, section), lines);
  return insertBlock(splice(text, { start: placeholder, end: placeholder + 1 }, []), placeholder, lines);
}

export function removeEntry(text: string, entry: Span, placeholder = NO_NOTES): string {
  const section = parseShadowFile(text).sections.find(({ start, end }) => start <= entry.start && entry.start < end)!;
  const emptied = section.entries.length === 1 && section.placeholder === null && section.kind !== "cross-references";
  return emptied ? splice(text, entry, [placeholder]) : removeBlock(text, entry);
}

/** As `removeEntry` for each, in one pass over the text. They must be in order. */
export function removeEntries(text: string, entries: Span[]): string {
  const lines: string[] = text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const starts = new Set(entries.map(({ start }) => start));
  const lastLeft = new Set(
    parseShadowFile(text).sections.filter((section) =>
      section.placeholder === null && section.kind !== "cross-references" &&
      section.entries.every(({ start }) => starts.has(start))
    ).map((section) => section.entries[0]?.start),
  );
  for (const { start, end } of entries.toReversed()) {
    // Only the line on each side has a say.
    const from = Math.max(0, start - 1);
    const near = lines.slice(from, end + 1).join("");
    const span = { start: start - from, end: end - from };
    const left = lastLeft.has(start) ? splice(near, span, [NO_NOTES]) : removeBlock(near, span);
    lines.splice(from, end + 1 - from, ...left.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []);
  }
  return lines.join("");
}

/** How the shadow of `source` links to a cross-cutting note. */
export function backLink(source: string, slug: string): string {
  return "../".repeat(source.split("/").length - 1) + crossPath(slug);
}

export function addBackPointer(text: string, source: string, slug: string): string {
  const file = parseShadowFile(text);
  const line = `- [${slug}](${backLink(source, slug)})`;
  if (file.backPointers.some((pointer) => pointer.slug === slug)) return text;
  const section = file.sections.findLast(({ kind }) => kind === "cross-references");
  if (!section) return insertBlock(text, file.lines.length, [CROSS_REFERENCES, "", line]);
  return addItem(text, file, section, file.backPointers.filter(({ start }) => start > section.start), [line]);
}

export function removeBackPointer(text: string, slug: string): string {
  const { backPointers } = parseShadowFile(text);
  const pointer = backPointers.find((pointer) => pointer.slug === slug);
  if (!pointer) return text;
  return removeBackPointer(
    backPointers.length === 1 ? splice(text, pointer, [NO_POINTERS]) : removeBlock(text, pointer),
    slug,
  );
}
