/** What cutting a file into statements without its grammar needs to know of a language. */
export interface Layout {
  /** How blocks are written. The default is braces. */
  blocks?: "indent" | "end";
  /** Matches a comment or a here-document. The default is C's comments. */
  comment?: RegExp;
  /** The quotes of strings that may span lines. */
  strings?: string[];
  /** A declaration goes on until a semicolon or a brace, however its lines are indented. */
  terminated?: boolean;
  /** Preprocessor lines and labels such as `public:` stand at any indentation. */
  directives?: boolean;
  /** What must stand before code. */
  prologue?: string;
}

/** A line that starts with code. It takes along the lines after it that start inside a string or a comment. */
export interface Line {
  row: number;
  /** Offsets of the line's start, of its first character of code, and of the end of its code. */
  start: number;
  code: number;
  end: number;
}

const C_COMMENT = /\/\/.*|\/\*[^]*?\*\//;
const SHORT_STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CONTINUATION =
  /[)\]}{.,|&?=>+]|:(?!:)|(?:end|else|elif|elsif|elseif|except|finally|catch|rescue|ensure|fi|done|esac|where|extends|implements)\b(?![.(=]| =)/y;
const PREFIX = /@(?!interface)|#\[|\[[A-Z[]|template\b/y;
const DIRECTIVE = /#|(?:public|private|protected|signals)[ \w]*:(?!:)|\w+:[ \t]*\r?\n/y;

/** A text seen only through its lines' indentation, its comments and its strings. No syntax error can confuse that. */
export class Page {
  readonly lines: Line[];
  readonly #comment: string;
  #skipped = "";

  constructor(readonly text: string, readonly layout: Layout) {
    this.#comment = (layout.comment ?? C_COMMENT).source;
    // With a quote left open, there is no telling which text is inside strings.
    this.lines = this.#scan(layout.strings ?? []) ?? this.#scan([])!;
  }

  #scan(quotes: string[]): Line[] | null {
    const { text } = this, lines: Line[] = [];
    const strings = quotes.map((quote) => String.raw`${quote}(?:\\[^]|[^\\])*?${quote}|${quote}`);
    this.#skipped = [...strings, SHORT_STRING].join("|");
    const skip = new RegExp(String.raw`(${this.#comment})|${this.#skipped}|\\\r?\n`, "gm");
    let next = skip.exec(text), row = 0;
    for (let start = 0; start < text.length; row++) {
      const line = { row, start, code: -1, end: -1 };
      let at = start, stop = lineEnd(text, start);
      for (; next && next.index < stop; next = skip.exec(text)) {
        if (quotes.includes(next[0])) return null;
        extend(line, text, at, next[1] === undefined ? skip.lastIndex : next.index);
        at = skip.lastIndex;
        for (; stop < at; row++) stop = lineEnd(text, stop + 1);
      }
      extend(line, text, at, stop);
      if (line.code >= 0) lines.push(line);
      start = stop + 1;
    }
    return lines;
  }

  /** Cuts a block's lines into runs that each hold one statement or more. */
  split(lines: Line[]): Line[][] {
    const runs: Line[][] = [];
    let level = Infinity, start = 0, head: Line | undefined, last = -1;
    const cut = (at: number) => {
      if (at > start) runs.push(lines.slice(start, at));
      start = at;
    };
    lines.forEach((line, i) => {
      if (this.layout.directives && this.#starts(line, DIRECTIVE)) return;
      if (indentOf(line) <= level && !(head && this.#continues(head, lines[last], line))) {
        // Directives between two statements stand alone.
        for (let at = last + 1; at <= i; at++) cut(at);
      }
      level = Math.min(level, indentOf(line));
      if (indentOf(line) === level && (start === i || !this.#starts(line, CONTINUATION))) head = line;
      last = i;
    });
    for (let at = last + 1; at <= lines.length; at++) cut(at);
    return runs;
  }

  #continues(head: Line, before: Line, line: Line): boolean {
    const ended = ";}".includes(this.text[before.end - 1]);
    // The brace of a namespace whose content is not indented.
    if (this.text[line.code] === "}") return !(ended && indentOf(before) <= indentOf(line));
    if (this.#starts(line, CONTINUATION)) return true;
    if (ended) return false;
    if (this.isPrefix(head)) return true;
    const adjacent = before.row === line.row - 1 && indentOf(before) === indentOf(line);
    return !!this.layout.terminated && adjacent && !"{(".includes(this.text[before.end - 1]) &&
      !this.#starts(before, /<\?/y);
  }

  /** A decorator, an attribute or the like, with no declaration after it on its line. */
  isPrefix(line: Line): boolean {
    return this.#starts(line, PREFIX) && !/\b(?:fun|func|def|va[lr]|let) /.test(this.text.slice(line.code, line.end));
  }

  isCloser(line: Line): boolean {
    return this.#starts(line, /[)\]}]|(?:end|fi|esac)\b/y);
  }

  #starts(line: Line, pattern: RegExp): boolean {
    pattern.lastIndex = line.code;
    return pattern.test(this.text);
  }

  /** The words, strings and signs of a piece of the text, without its comments. */
  tokens(text: string): { text: string; index: number }[] {
    const pattern = new RegExp(String.raw`(${this.#comment})|${this.#skipped}|[\p{L}\p{N}_$]+|[^\s\\]`, "gmu");
    return [...text.matchAll(pattern)].flatMap((match) => match[1] ? [] : [{ text: match[0], index: match.index }]);
  }
}

export function indentOf({ start, code }: Line): number {
  return code - start;
}

function lineEnd(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? text.length : at;
}

/** Adds a stretch of code to a line, without the blank space round it. */
function extend(line: Line, text: string, from: number, to: number): void {
  while (to > from && text.charCodeAt(to - 1) <= 32) to--;
  if (to === from) return;
  line.end = to;
  if (line.code >= 0) return;
  while (text.charCodeAt(from) <= 32) from++;
  line.code = from;
}
