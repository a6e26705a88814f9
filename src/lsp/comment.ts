/** A note typed into the code as a comment, such as `# shadow: text` or `// shadow(bug): text`. */
import { isOneOf, LABELS } from "../format/vocabulary.ts";
import { symbolAt } from "../code/locate.ts";
import type { CodeSymbol, Outline, Range } from "../symbols/types.ts";

export interface NoteComment {
  text: string;
  labels: string[];
  /** The range to delete: the whole line, or only the comment and the space before it if it follows code. */
  range: Range;
}

const COMMENT = /(?<=^|\s)(#+|\/\/[/!]?|--|;+|%+|\/\*+|<!--|\(\*)\s*shadow\s*(?:[([]([\w\s,-]*)[)\]]\s*)?:(?!:)/i;
const CLOSERS: Record<string, string> = { "/*": "*/", "/**": "*/", "<!--": "-->", "(*": "*)" };
const LEADING_LABELS = /^\[([\w\s,-]+)\]\s*/;

export function commentOn(lines: string[], line: number): NoteComment | null {
  const source = lines[line] ?? "";
  const match = COMMENT.exec(source);
  if (!match) return null;
  const [opening, opener, named = ""] = match;
  const before = source.slice(0, match.index);
  const from = match.index + opening.length;
  const closer = CLOSERS[opener];
  const to = closer ? source.indexOf(closer, from) : source.length;
  // Deleting the first line of a longer comment, or the end of a string, would break the code.
  if (to < 0 || (before.replace(/\\.|"[^"]*"|'[^']*'|`[^`]*`/g, "").search(/["`]|(?<![&<])'/) >= 0)) return null;
  const end = to + (closer?.length ?? 0);
  const words = source.slice(from, to).trim();
  const leading = wordsIn(LEADING_LABELS.exec(words)?.[1] ?? "");
  const isLabelled = leading.length > 0 && leading.every((word) => isOneOf(LABELS, word));
  const text = isLabelled ? words.replace(LEADING_LABELS, "") : words;
  if (text === "") return null;
  const isAlone = before.trim() === "" && source.slice(end).trim() === "";
  const range = isAlone && line + 1 < lines.length
    ? { start: { line, character: 0 }, end: { line: line + 1, character: 0 } }
    : {
      start: { line, character: before.trim() || isAlone ? before.trimEnd().length : before.length },
      end: { line, character: end },
    };
  return { text, labels: [...wordsIn(named), ...isLabelled ? leading : []], range };
}

/** The definition that a comment stands directly above, else the one that it is in or indented under. */
export function symbolOfComment(outline: Outline, lines: string[], { range }: NoteComment): CodeSymbol | null {
  const { line } = range.start;
  const indentOf = (at: number) => lines[at].search(/\S/);
  if (lines[line].slice(0, range.start.character).trim() !== "") return symbolAt(outline, range.start);
  let next = line + 1;
  while (/^\s*(?:#(?!\[|define)|\/\/|\/?\*|--)/.test(lines[next] ?? "")) next++;
  const below = outline.symbols.find((symbol) => symbol.range.start.line === next && indentOf(next) >= indentOf(line));
  // In Python a comment after a function's last statement may be outside its range.
  const last = lines.findLastIndex((text, at) => at < line && text.trim() !== "");
  const above = outline.symbols.findLast(({ range: { start, end } }) =>
    end.line === last && indentOf(start.line) < indentOf(line)
  );
  return below ?? above ?? symbolAt(outline, { line, character: indentOf(line) });
}

function wordsIn(list: string): string[] {
  return list.toLowerCase().split(/[\s,]+/).filter(Boolean);
}
