/** A note typed into the code as a comment, such as `# shadow: text` or `// shadow(bug): text`. */
import { isOneOf, LABELS } from "../format/vocabulary.ts";
import { symbolAt } from "../code/locate.ts";
import { linesOf, type SourceFile } from "../code/sources.ts";
import type { Project } from "../notes/project.ts";
import type { CodeSymbol, Outline, Position, Range } from "../symbols/types.ts";
import { symbolDocumentedAt } from "./symbol_under.ts";

export interface NoteComment {
  text: string;
  labels: string[];
  lineCount: number;
  /** The range to delete: its whole lines, or only the comment and the space before it if it follows code. */
  range: Range;
}

const COMMENT = /(?<=^|\s)(#+|\/\/[/!]?|--|;+|%+|\/\*+|<!--|\(\*)\s*shadow\s*(?:[([]([\w\s,-]*)[)\]]\s*)?:(?!:)/i;
const CLOSERS: Record<string, string> = { "/*": "*/", "/**": "*/", "<!--": "-->", "(*": "*)" };
const LEADING_LABELS = /^\[([\w\s,-]+)\]\s*/;
/** A comment that is for a tool, or begins something else. */
const APART =
  /^(?:@|(?:TODO|FIXME|NOLINT|noqa|shellcheck)|[\w-]+-(?:disable|ignore)|(?:type|pylint|fmt|go|nolint|rubocop):)/;
const MOST_LINES = 20;

/** The comment that a line is part of. */
export async function commentAt(project: Project, source: SourceFile, line: number): Promise<NoteComment | null> {
  const lines = linesOf(source);
  const first = lines.findLastIndex((text, at) => at <= line && at > line - MOST_LINES && COMMENT.test(text));
  let comment = first < 0 ? null : commentFrom(lines, first, new Set());
  if (comment && comment.lineCount > 1) {
    const committed = await committedLines(project, source.file);
    if (!committed.has(lines[first].trim())) comment = commentFrom(lines, first, committed);
  }
  return comment && line < first + comment.lineCount ? comment : null;
}

async function committedLines({ past, sources, warnOfGit }: Project, file: string): Promise<Set<string>> {
  const head = await past.head().catch(warnOfGit);
  const blob = head && await past.idAt(head, file);
  const source = blob && await sources.at(file, blob);
  return new Set(source ? linesOf(source).map((line) => line.trim()) : []);
}

/** A comment that is typed above one of the `older` lines does not take that in. */
function commentFrom(lines: string[], line: number, older: Set<string>): NoteComment | null {
  const { 0: opening, 1: opener, 2: named = "", index } = COMMENT.exec(lines[line])!;
  const before = lines[line].slice(0, index);
  // Deleting the end of a string would break the code.
  if (before.replace(/\\.|"[^"]*"|'[^']*'|`[^`]*`/g, "").search(/["`]|(?<![&<])'/) >= 0) return null;
  const rest = [lines[line].slice(index + opening.length), ...lines.slice(line + 1, line + MOST_LINES)];
  const closer = CLOSERS[opener];
  const { parts, after } = closer ? upToCloser(rest, closer) : continued(rest, opener, index, older);
  const words = parts.map((part) => part.trim()).filter(Boolean).join(" ");
  const leading = wordsIn(LEADING_LABELS.exec(words)?.[1] ?? "");
  const isLabelled = leading.length > 0 && leading.every((word) => isOneOf(LABELS, word));
  const text = isLabelled ? words.replace(LEADING_LABELS, "") : words;
  if (text === "") return null;
  const last = line + parts.length - 1;
  const isAlone = before.trim() === "" && after.trim() === "";
  const range = isAlone && last + 1 < lines.length
    ? { start: { line, character: 0 }, end: { line: last + 1, character: 0 } }
    : {
      start: { line, character: before.trim() || isAlone ? before.trimEnd().length : before.length },
      end: { line: last, character: lines[last].length - after.length },
    };
  return { text, labels: [...wordsIn(named), ...isLabelled ? leading : []], lineCount: parts.length, range };
}

/** A comment's words on each of its lines, and the code that follows on the last. */
interface Body {
  parts: string[];
  after: string;
}

/** One that is not closed yet has no words: the next closer is then another comment's. */
function upToCloser(rest: string[], closer: string): Body {
  const last = rest.findIndex((text) => text.includes(closer));
  const to = rest[last]?.indexOf(closer);
  const parts = last < 0 ? [] : [...rest.slice(0, last), rest[last].slice(0, to)];
  const opener = Object.keys(CLOSERS).find((each) => CLOSERS[each] === closer)!;
  if (last < 0 || parts.slice(1).some((part) => part.includes(opener))) return { parts: [], after: "" };
  return {
    parts: parts.map((part, at) => at > 0 ? part.replace(/^\s*\*(?!\S)/, "") : part),
    after: rest[last].slice(to + closer.length),
  };
}

/** The lines below go on with it while they have the same opener in the same column, and words. */
function continued([first, ...below]: string[], opener: string, column: number, older: Set<string>): Body {
  const parts = [first];
  for (const text of below) {
    const words = text.slice(column + opener.length);
    const isAlike = text.search(/\S/) === column && text.startsWith(opener, column) &&
      (/^\s+\S/.test(words) || (opener !== "#" && /^\p{L}/u.test(words)));
    if (!isAlike || APART.test(words.trim()) || COMMENT.test(text) || older.has(text.trim())) break;
    parts.push(words);
  }
  return { parts, after: "" };
}

/** The definition that a comment stands directly above, else the one that it is in or indented under. */
export function symbolOfComment(outline: Outline, lines: string[], comment: NoteComment): CodeSymbol | null {
  const { range: { start }, lineCount } = comment;
  const indentOf = (at: number) => lines[at].search(/\S/);
  if (lines[start.line].slice(0, start.character).trim() !== "") return symbolAt(outline, start);
  const place: Position = { line: start.line, character: indentOf(start.line) };
  // In Python a comment after a function's last statement may be outside its range.
  const last = lines.findLastIndex((text, at) => at < start.line && text.trim() !== "");
  const above = outline.symbols.findLast(({ range }) =>
    range.end.line === last && indentOf(range.start.line) < place.character
  );
  return symbolDocumentedAt(outline, lines, start.line, lineCount) ?? above ?? symbolAt(outline, place);
}

function wordsIn(list: string): string[] {
  return list.toLowerCase().split(/[\s,]+/).filter(Boolean);
}
