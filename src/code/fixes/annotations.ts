/**
 * Drops the annotations that do nothing when the code runs, so that a fix to them is none, and adding them hides none.
 * It goes by the look of the tokens, since parsing every past version would take too long.
 */
interface Word {
  text: string;
  row: number;
  indent: number;
  isJoined: boolean;
}

/** Gives the end of the annotation that starts at a token, or that token's own index where none does. */
type Skip = (words: Word[], at: number, brackets: Bracket[]) => number;

interface Bracket {
  /** Its index among the words; -1 for the file itself. */
  at: number;
  /** How many `?` in it wait for their `:`. */
  questions: number;
}

const SKIPS: Record<string, Skip> = { python: inPython, typescript: inTypeScript, tsx: inTypeScript };

export function withoutAnnotations<T extends Word>(grammar: string, words: T[]): T[] {
  const skip = SKIPS[grammar === "component" ? "typescript" : grammar];
  if (!skip) return words;
  const kept: T[] = [];
  const brackets: Bracket[] = [{ at: -1, questions: 0 }];
  for (let at = 0; at < words.length;) {
    const end = skip(words, at, brackets);
    if (end > at) {
      at = end;
      continue;
    }
    if (opens(words[at].text)) brackets.push({ at, questions: 0 });
    else if (closes(words[at].text) && brackets.length > 1) brackets.pop();
    kept.push(words[at++]);
  }
  return kept;
}

const opens = (text: string): boolean => text === "(" || text === "[" || text === "{";
const closes = (text: string): boolean => text === ")" || text === "]" || text === "}";
const isName = (word?: Word): boolean => /^[\p{L}_$]/u.test(word?.text ?? "");
const isFirst = (words: Word[], at: number): boolean => at === 0 || words[at].row > words[at - 1].row;

/** The first index from `at` on, outside any brackets, at which `isEnd` holds or a bracket from before closes. */
function endOf(words: Word[], at: number, isEnd: (at: number) => boolean, hasAngles = false): number {
  for (let depth = 0; at < words.length; at++) {
    const { text } = words[at];
    if (depth === 0 && isEnd(at)) break;
    if (opens(text) || (hasAngles && text === "<")) depth++;
    else if ((closes(text) || (hasAngles && text === ">" && words[at - 1].text !== "=")) && --depth < 0) break;
  }
  return at;
}

const PYTHON_KEYWORD = /^(?:else|try|except|finally|lambda)$/;

function inPython(words: Word[], at: number, brackets: Bracket[]): number {
  const { text } = words[at];
  const until = (ends: string) => endOf(words, at + 1, (end) => ends.includes(words[end].text));
  if (text === "-" && words[at + 1]?.text === ">") return until(":");
  if (text !== ":") return at;
  const open = brackets.at(-1)!.at;
  if (open >= 0) return words[open - 2]?.text === "def" ? until(",=") : at;
  let name = at - 1;
  while (words[name - 1]?.text === ".") name -= 2;
  const isVariable = isName(words[name]) && isFirst(words, name) && !PYTHON_KEYWORD.test(words[name].text);
  return isVariable ? endOf(words, at + 1, (end) => "=⇥⇤".includes(words[end].text) || isFirst(words, end)) : at;
}

function inTypeScript(words: Word[], at: number, brackets: Bracket[]): number {
  const { text, isJoined } = words[at];
  const before = words[at - 1];
  const after = words[at + 1];
  const bracket = brackets.at(-1)!;
  if (!after) return at;
  if (isFirst(words, at) && declaresType(words, at)) {
    const { indent } = words[at];
    const isNext = (end: number) =>
      isFirst(words, end) && words[end].indent <= indent && !">|&".includes(words[end].text);
    return endOf(words, at + 1, isNext);
  }
  const followsValue = before && (isName(before) || closes(before.text) || /^['"`\d]/.test(before.text));
  if ((text === "as" || text === "satisfies") && followsValue && !isFirst(words, at) && !":=(,.".includes(after.text)) {
    return endOfType(words, at + 1);
  }
  if (text === "!" && isJoined && followsValue && !(after.text === "=" && after.isJoined)) return at + 1;
  if (text === "<" && isJoined && isName(before)) {
    const end = endOf(words, at + 1, (end) => end > at + 200 || words[end].text === ";", true);
    return words[end]?.text === ">" && "({".includes(words[end + 1]?.text) ? end + 1 : at;
  }
  if (text === "?") {
    if (after.text === ":") return at + 1;
    if (before?.text !== "?" && !(after.isJoined && "?.".includes(after.text))) bracket.questions++;
  }
  if (text !== ":" || !before) return at;
  if (bracket.questions > 0 && before.text !== "?") {
    bracket.questions--;
    return at;
  }
  const isAnnotation = words[bracket.at]?.text === "(" || before.text === ")" || before.text === "?" ||
    /^(?:const|let|var)$/.test(words[at - 2]?.text) || opensClass(words, bracket.at);
  return isAnnotation ? endOfType(words, at + 1) : at;
}

function declaresType(words: Word[], at: number): boolean {
  const start = words[at].text === "export" ? at + 1 : at;
  return /^(?:type|interface|declare)$/.test(words[start].text) && isName(words[start + 1]) &&
    !isFirst(words, start + 1);
}

function opensClass(words: Word[], open: number): boolean {
  for (let at = open - 1; at >= 0 && words[at].row === words[open].row; at--) {
    if (words[at].text === "class") return true;
  }
  return false;
}

function endOfType(words: Word[], start: number): number {
  return endOf(words, start, (at) => {
    const { text } = words[at];
    const before = words[at - 1].text;
    const isOpenEnded = at === start || "|&".includes(before) || (before === ">" && words[at - 2].text === "=");
    if (text === "=") return !(before === ")" && words[at + 1]?.text === ">" && words[at + 2]?.text !== "{");
    if (text === "{" || isFirst(words, at)) return !isOpenEnded && !"|&".includes(text);
    return ",;?:".includes(text) || ("|&".includes(text) && words[at + 1]?.text === text);
  }, true);
}
