/** Something wrong in a shadow file. The rest of the file is still read. */
export interface Problem {
  /** Counted from 0. */
  line: number;
  message: string;
}

/** Lines from `start` up to, but without, `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

/** The lines of a text, without a BOM or line ends. */
export function linesOf(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Replaces some lines. Every other byte stays, and new lines end as the file's first line does. */
export function splice(text: string, { start, end }: Span, lines: string[]): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const old = text.slice(bom.length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const endingOf = (line = "") => line.endsWith("\r\n") ? "\r\n" : /[\r\n]/.exec(line.slice(-1))?.[0];
  const usual = endingOf(old[0]) ?? "\n";
  const before = old.slice(0, start);
  const replaced = old.slice(start, end);
  const after = old.slice(end);
  const added = lines.map((line, index) => line + (endingOf(replaced[index]) ?? usual));
  const unfinished = old.length > 0 && !endingOf(old.at(-1)) && after.length === 0;
  if (unfinished && added.length > 0) {
    if (replaced.length === 0) before[before.length - 1] += usual;
    else added[added.length - 1] = lines.at(-1)!;
  }
  return bom + before.join("") + added.join("") + after.join("");
}

/** Puts a block before line `at`, with a blank line on each side where there is none. */
export function insertBlock(text: string, at: number, block: string[]): string {
  const lines = linesOf(text);
  const gap = (line?: string) => line === undefined || isBlank(line) ? [] : [""];
  return splice(text, { start: at, end: at }, [...gap(lines[at - 1]), ...block, ...gap(lines[at])]);
}

/** Takes lines out, with one of the blank lines round them, so that no double gap is left. */
export function removeBlock(text: string, { start, end }: Span): string {
  const lines = linesOf(text);
  const spare = start > 0 && isBlank(lines[start - 1]) && (end >= lines.length || isBlank(lines[end]));
  // Prose straight after the block would become the next line of a note straight before it.
  const joins = start > 0 && !isBlank(lines[start - 1]) && /^\s*(?!#+ |[-*+] |\d+\. )\S/.test(lines[end] ?? "");
  return splice(text, { start: spare ? start - 1 : start, end }, joins ? [""] : []);
}

/** The line after the last one of a span that is not blank. */
export function contentEnd(lines: string[], { start, end }: Span): number {
  while (end > start && isBlank(lines[end - 1])) end--;
  return end;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function isConflictMarker(line: string): boolean {
  return /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/.test(line);
}

export const UNSETTLED = "A merge conflict is unsettled here; settle it, or run `shadow-ls check --fix`.";

/** One problem for each unsettled merge conflict. */
export function conflictsIn(lines: string[]): Problem[] {
  const problems: Problem[] = [];
  for (let line = 0; line < lines.length; line++) {
    if (!/^(?:<{7}|>{7})(?: |$)/.test(lines[line])) continue;
    const closesTheLast = lines[line][0] === ">" && lines[problems.at(-1)?.line ?? -1]?.[0] === "<";
    if (closesTheLast) continue;
    problems.push({ line, message: UNSETTLED });
  }
  return problems;
}
