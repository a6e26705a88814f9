/** The code that a task or a bug report points at. */

/** A path, and where a stack frame or a compiler's message gives them, the line and the function. */
export interface FileMention {
  path: string;
  /** Counted from 1. */
  line: number | null;
  name: string | null;
}

export interface Mentions {
  files: FileMention[];
  /** Words that are written as code is: `Kiln.fire`, `max_retries`, `fire()`, or in backticks. Joined by dots. */
  names: Set<string>;
  /** Every word. */
  words: Set<string>;
}

const PYTHON_FRAME = /File "([^"\n]+)", line (\d+)(?:, in (\w+))?/g;
const PATH_WORD = /[^\s"'`()<>[\]{},;=]+/g;
const PATH = /^(?:[a-z]:)?([^:#]*[^:#.]\.\w+|[^:#]*\/[\w-]+)(?:(?::|#L)(\d+)|::([\w.:]*\w))?/i;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
/** A longer word is pasted data, and not a path or a name. */
const LONGEST = 500;

export function mentionsIn(text: string): Mentions {
  const files: FileMention[] = [];
  const names = new Set<string>();
  const words = new Set<string>();
  const addFile = (path: string, line?: string, name?: string) =>
    files.push({
      path: path.replaceAll("\\", "/"),
      line: line ? Number(line) : null,
      name: name ? dotted(name) : null,
    });
  for (const [, path, line, name] of text.matchAll(PYTHON_FRAME)) addFile(path, line, name);
  for (const [word] of text.matchAll(PATH_WORD)) {
    const [, path, line, name] = word.length < LONGEST && PATH.exec(word.replace(/^\w+:\/\//, "")) || [];
    if (path) addFile(path, line, name);
  }
  for (const { 0: spelling, index } of text.matchAll(NAME)) {
    if (spelling.length > LONGEST) continue;
    const name = dotted(spelling);
    const isMarked = /[(`]/.test(text[index + spelling.length] ?? "");
    if (isMarked || /[._]|.\p{Lu}/u.test(name)) names.add(name);
    for (const word of name.split(".")) words.add(word);
  }
  return { files, names, words };
}

function dotted(name: string): string {
  return name.replace(/::|#|->/g, ".");
}
