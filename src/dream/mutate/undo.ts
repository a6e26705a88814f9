/** A past fix, undone, as mutants. */
import { diffLines } from "diff";
import type { Splice } from "../../symbols/splice.ts";
import type { Mutant } from "./mutants.ts";
import { type ParsedSource, routineAt } from "./source.ts";

/** Stands for the block of code that lies in no function. */
export const OUTSIDE = -2;

const NO_CODE = /^\s*(?:$|\/\/|\/\*|\* |\*\/|\*$|#(?![[\w]))/;

/** The changes that turn a file into `without`, but for those to its comments, docstrings and own tests. */
export function undoing(source: ParsedSource, without: string): Mutant[] {
  const { file, text, prose } = source;
  const tests = file.endsWith(".rs") ? text.search(/^#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{/m) : -1;
  const edits = editsBetween(text, text.startsWith("\uFEFF") ? `\uFEFF${without}` : without).filter((
    { at, end, text: to },
  ) =>
    (tests < 0 || at < tests) && !prose.some((span) => span.at <= at && end <= span.end + 2) &&
    !`${text.slice(at, end)}\n${to}`.split("\n").every((line) => NO_CODE.test(line))
  );
  const mutants: Mutant[] = [];
  for (const edit of edits) {
    const [at, end] = uniqueAround(text, edit, mutants.map(({ at, from }) => at + from.length).at(-1) ?? 0);
    const from = text.slice(at, end);
    if (text.indexOf(from) !== text.lastIndexOf(from) || edits.some((next) => next.at > edit.at && next.at < end)) {
      return [];
    }
    const routine = routineAt(source, edit.at + Math.max(0, text.slice(edit.at, edit.end).search(/\S/)));
    const to = text.slice(at, edit.at) + edit.text + text.slice(edit.end, end);
    const block = routine?.abort.block ?? OUTSIDE;
    mutants.push({ kind: "undo", file, symbol: routine?.name ?? "", at, from, to, part: "", block });
  }
  return mutants;
}

function editsBetween(text: string, other: string): Required<Splice>[] {
  const edits: Required<Splice>[] = [];
  let at = 0;
  for (const { value, added, removed } of diffLines(text, other)) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ at, end: at, text: "" });
    if (added) edits.at(-1)!.text += value;
    else at += value.length;
    if (removed) edits.at(-1)!.end = at;
  }
  return edits;
}

/** Takes in the lines before an edit, or else after it, until a receipt can find it again by its text alone. */
function uniqueAround(text: string, { at, end }: Required<Splice>, least: number): [number, number] {
  const isUnique = (part: string) => part.trim() !== "" && text.indexOf(part) === text.lastIndexOf(part);
  while (!isUnique(text.slice(at, end)) && (at > least || end < text.length)) {
    if (at > least) at = at < 2 ? 0 : text.lastIndexOf("\n", at - 2) + 1;
    else end = text.indexOf("\n", end) + 1 || text.length;
  }
  return [at, end];
}
