import { symbolName } from "./anchor.ts";
import { BULLET, type Entry, fenceEnd, HEADING, MARKER, readEntry, RULE } from "./entry.ts";
import { conflictsIn, linesOf, type Problem, type Span } from "./lines.ts";
import { metadataProblems, readMetadataLine } from "./metadata.ts";

/** A heading and all up to the next one. What stands above the first heading is a section of the kind `header`. */
export interface Section extends Span {
  kind: "header" | "file-level" | "symbol" | "prose" | "cross-references";
  /** Null unless the kind is `symbol`. Notes under any other heading are about the whole file. */
  symbol: string | null;
  entries: Entry[];
  /** The line of `_No discoveries yet._` or its like. */
  placeholder: number | null;
  /** The line of `REMOVED`, or in the header of `ORPHANED`. */
  marker: number | null;
}

export interface BackPointer extends Span {
  slug: string;
  /** As written, so that its depth can be checked. */
  link: string;
}

/** The shadow of one source file. It only points into `lines`: edits are made to the text, so nothing is ever lost. */
export interface ShadowFile {
  lines: string[];
  /** They cover every line, in order. */
  sections: Section[];
  backPointers: BackPointer[];
  problems: Problem[];
}

const PLACEHOLDER = /^[_*]No [\w -]+ yet\.?[_*]$/i;
const POINTER = /\(<?((?:\.{1,2}\/)*_cross\/([^/()]+)\.md)>?\)/;

export function parseShadowFile(text: string): ShadowFile {
  const lines = linesOf(text);
  const open = (start: number, kind: Section["kind"], symbol: string | null = null): Section => (
    { kind, symbol, start, end: lines.length, entries: [], placeholder: null, marker: null }
  );
  let section = open(0, "header");
  const file: ShadowFile = { lines, sections: [section], backPointers: [], problems: conflictsIn(lines) };

  for (let at = 0; at < lines.length;) {
    const line = lines[at];
    const body = line.trim();
    let next = at + 1;
    if (body === "" || RULE.test(line)) {
      // Nothing to read.
    } else if (BULLET.test(line)) {
      const entry = readEntry(lines, at);
      const pointer = section.kind === "cross-references" && !entry.reading && POINTER.exec(entry.text);
      next = entry.end;
      if (pointer) file.backPointers.push({ start: at, end: next, link: pointer[1], slug: pointer[2] });
      else if (section.kind !== "cross-references" || entry.reading) addEntry(file, section, entry);
    } else if (HEADING.test(line)) {
      const [, hashes, title = ""] = HEADING.exec(line)!;
      const isTitle = hashes.length === 1 && (section.kind === "header" || /^shadow\b/i.test(title));
      if (!isTitle && (hashes.length <= 3 || title.startsWith("`"))) {
        section.end = at;
        file.sections.push(section = open(at, ...readHeading(title)));
      }
    } else if (PLACEHOLDER.test(body)) {
      section.placeholder = at;
    } else if (MARKER.test(line)) {
      section.marker = at;
    } else if (readMetadataLine(body)) {
      file.problems.push({ line: at, message: 'This metadata belongs to no note; start the note above with "- ".' });
    } else {
      next = fenceEnd(lines, at, body) ?? commentEnd(lines, at) ?? next;
    }
    at = next;
  }
  return file;
}

function addEntry(file: ShadowFile, section: Section, entry: Entry): void {
  const report = (line: number, message: string) => file.problems.push({ line, message });
  if (entry.text === "") return void report(entry.start, "This note has no text; write its claim, or remove it.");
  section.entries.push(entry);
  for (const message of metadataProblems(entry.reading)) report(entry.metadataLine ?? entry.start, message);
  if (entry.badRefs) {
    report(entry.refLines[0] ?? entry.start, '"Also involves" names no anchor; write each as `path::Symbol`.');
  }
}

function readHeading(title: string): [Section["kind"], string | null] {
  const quoted = /^(?:[a-z]+ )?[*_]{0,2}`([^`]+)`/.exec(title)?.[1];
  const words = quoted ?? title.trimEnd().replace(/ #+$/, "").replace(/\\(?=\W|_)/g, "");
  if (quoted === undefined && /^\W*cross[- ]references\b/i.test(words)) return ["cross-references", null];
  const symbol = symbolName(words);
  if (symbol === null) return ["file-level", null];
  const isProse = quoted === undefined && (/\s/.test(symbol) || /^(?:Notes|Metadata)$/.test(words));
  return isProse ? ["prose", null] : ["symbol", symbol];
}

function commentEnd(lines: string[], at: number): number | null {
  if (!lines[at].trimStart().startsWith("<!--")) return null;
  const length = lines.slice(at, at + 500).findIndex((line) => line.includes("-->"));
  return length < 0 ? null : at + length + 1;
}
