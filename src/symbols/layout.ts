/** What cutting a file into statements without its grammar needs to know of a language. */
export interface Layout {
  /** How blocks are written. The default is braces. */
  blocks?: "indent" | "end";
  /** The default is C's comments. */
  comment?: RegExp;
  /** Literals that plain quotes do not describe, such as here-documents. */
  literal?: RegExp;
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
  indent: number;
  /** Offsets of the whole line. */
  start: number;
  stop: number;
  /** Offsets of its code, without comments and blank space. */
  code: number;
  end: number;
}

/** How far a statement has come. */
interface Progress {
  /** Its latest line that is not indented further. */
  head: Line;
  /** A brace is open. */
  opened: boolean;
}

const C_COMMENT = /\/\/.*|\/\*[^]*?\*\//;
const SHORT_STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CONTINUATION =
  /[)\]}{.,|&?=>+]|:(?!:)|(?:end|else|elif|elsif|elseif|except|finally|catch|rescue|ensure|fi|done|esac|where|extends|implements)\b(?![.(=]| =)/y;
const PREFIX = /@(?!interface)|#\[|\[[A-Z[]|template\b/y;
const OPENER = /(?:async|def|class|if|for|while|with|try|function|fun|func|fn|local|module)\b/y;
const ENUMERATOR = /\w+[ \t]*[,=/\r\n]/y;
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
    const { text } = this;
    const lines: Line[] = [];
    const strings = quotes.map((quote) => String.raw`${quote}(?:\\[^]|[^\\])*?${quote}|${quote}`);
    this.#skipped = [this.layout.literal?.source ?? [], strings, SHORT_STRING].flat().join("|");
    const skip = new RegExp(String.raw`(${this.#comment})|${this.#skipped}|\\\r?[^]`, "gm");
    let next = skip.exec(text);
    let row = 0;
    for (let start = 0; start < text.length; row++) {
      let at = start;
      let stop = lineEnd(text, start);
      while (at < stop && text.charCodeAt(at) <= 32) at++;
      const line = { row, indent: at - start, start, stop, code: -1, end: -1 };
      for (; next && next.index < stop; next = skip.exec(text)) {
        if (quotes.includes(next[0])) return null;
        extend(line, text, at, next[1] === undefined ? skip.lastIndex : next.index);
        at = skip.lastIndex;
        for (; stop < at; row++) stop = lineEnd(text, stop + 1);
      }
      extend(line, text, at, stop);
      line.stop = stop;
      if (line.code >= 0) lines.push(line);
      start = stop + 1;
    }
    return lines;
  }

  /** Cuts a block's lines into runs that each hold one statement or more. */
  split(lines: Line[]): Line[][] {
    const runs: Line[][] = [];
    let start = 0;
    let last = -1;
    let run: Progress | undefined;
    const cutUpTo = (end: number) => {
      // Loose lines between two statements stand alone.
      for (let at = last + 1; at <= end; start = at++) if (at > start) runs.push(lines.slice(start, at));
    };
    for (let i = 0; i < lines.length; i++) {
      const line = lines[i];
      if (this.#isLoose(line, lines[i - 1], lines[i + 1])) continue;
      if (!run || !this.#continues(run, lines[last], line)) {
        cutUpTo(i);
        run = { head: line, opened: false };
      } else if (line.indent <= run.head.indent) {
        if (this.isCloser(line)) run.opened = false;
        else if (!this.#starts(line, CONTINUATION)) run.head = line;
      }
      run.opened ||= this.lastSign(line) === "{" || this.text[line.code] === "{";
      last = i;
    }
    cutUpTo(lines.length);
    return runs;
  }

  /** A line whose indentation says nothing: a directive, or one that juts out of a block and starts none. */
  #isLoose(line: Line, before?: Line, after?: Line): boolean {
    if (this.layout.directives && this.#starts(line, DIRECTIVE)) return true;
    if (!before || !after || line.indent >= before.indent || line.indent >= after.indent) return false;
    return !"{([:,=\\".includes(this.lastSign(line)) && !this.#starts(line, CONTINUATION) &&
      !this.#starts(line, OPENER);
  }

  #continues({ head, opened }: Progress, before: Line, line: Line): boolean {
    const { terminated } = this.layout;
    const sign = this.lastSign(before);
    const ended = sign === ";" || sign === "}";
    if (line.indent > head.indent) return !(terminated && ended && !opened && before.indent <= head.indent);
    // Else it closes a namespace whose content is not indented.
    if (this.text[line.code] === "}") return opened || !ended;
    if (this.#starts(line, CONTINUATION)) return true;
    if (ended) return false;
    if (this.isPrefix(head)) return true;
    if (!terminated || this.#starts(before, /<\?/y)) return false;
    if (opened) return this.#starts(line, ENUMERATOR);
    return before.row === line.row - 1 && before.indent === line.indent && sign !== "(";
  }

  lastSign(line: Line): string {
    return this.text[line.end - 1];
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
    const pattern = new RegExp(String.raw`(${this.#comment})|${this.#skipped}|[\w$\x80-\uffff]+|[^\s\\]`, "gm");
    return [...text.matchAll(pattern)].flatMap((match) => match[1] ? [] : [{ text: match[0], index: match.index }]);
  }
}

/** The offset just past the bracket that closes the one at an offset; -1 if none does. */
export function pastCloser(text: string, open: number, layout: Layout): number {
  const page = new Page("", layout);
  for (let length = 1;; length *= 8) {
    let depth = 0;
    for (const token of page.tokens(text.slice(open, lineEnd(text, open + length)))) {
      if (/^[([{]$/.test(token.text)) depth++;
      else if (/^[)\]}]$/.test(token.text) && --depth === 0) return open + token.index + 1;
    }
    if (open + length >= text.length) return -1;
  }
}

function lineEnd(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? text.length : at;
}

/** Adds a stretch of code to a line, without the blank space round it. */
function extend(line: Line, text: string, from: number, to: number): void {
  while (to > from && text.charCodeAt(to - 1) <= 32) to--;
  if (to <= from) return;
  line.end = to;
  if (line.code >= 0) return;
  while (text.charCodeAt(from) <= 32) from++;
  line.code = from;
}
