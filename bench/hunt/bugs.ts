/** Bugs to seed: those of mutate's changes that leave no telltale, such as a `pass` or a `not (...)`. */
import type { Mutant } from "../../src/dream/mutate/mutants.ts";
import { readSource } from "../../src/dream/mutate/source.ts";

export interface Bug {
  file: string;
  symbol: string;
  kind: string;
  /** The offset of `from` in the original file. */
  at: number;
  from: string;
  to: string;
  /** The names of all the file's symbols, by which findings are read. */
  symbols: string[];
}

const OPPOSITES = [["==", "!="], ["===", "!=="], ["is", "is not"], ["in", "not in"]];
const SIMPLE_TEST = /^([\w$.]+) (===?|!==?|is not|is|not in|in) ([\w$.]+|"[^"]*"|'[^']*')$/;

export async function bugsIn(file: string, text: string): Promise<Bug[]> {
  const source = await readSource(file, text);
  const symbols = source.symbols.map(({ name }) => name);
  // A line of a nested function that has a name is that function's.
  const isOwn = ({ at, symbol }: Mutant) =>
    source.symbols.findLast((each) => each.at <= at && at < each.end)?.name === symbol;
  return source.routines.flatMap(({ mutants }) => mutants).filter(isOwn).flatMap((mutant) => {
    const edit = plainly(mutant, text);
    const { symbol, kind } = mutant;
    return edit ? [{ file, symbol, kind, ...edit, symbols }] : [];
  });
}

export function seeded(text: string, { at, from, to }: Bug): string {
  return text.slice(0, at) + to + text.slice(at + from.length);
}

function plainly({ kind, file, at, from, to }: Mutant, text: string): Pick<Bug, "at" | "from" | "to"> | null {
  if (kind === "boundary" || kind === "drop-operand") return { at, from, to };
  if (kind === "drop") return wholeLines(text, at, at + from.length);
  const opposite = kind === "flip" && oppositeOf(from, file.endsWith(".py"));
  return opposite ? { at, from, to: opposite } : null;
}

function oppositeOf(condition: string, isPython: boolean): string | undefined {
  const [, left, operator, right] = SIMPLE_TEST.exec(condition) ?? [];
  const pair = OPPOSITES.find((pair) => pair.includes(operator) && (isPython || operator.includes("=")));
  return pair ? `${left} ${pair[1 - pair.indexOf(operator)]} ${right}` : /^(?:not |!)([\w$.]+)$/.exec(condition)?.[1];
}

/** Takes a statement out with its lines, if it has them to itself and a line of its block follows. */
function wholeLines(text: string, start: number, end: number): Pick<Bug, "at" | "from" | "to"> | null {
  const at = text.lastIndexOf("\n", start) + 1;
  const indent = text.slice(at, start);
  const [, rest, next] = /^(;?\r?\n)([ \t]*)[\w$]/.exec(text.slice(end)) ?? [];
  return next === indent ? { at, from: text.slice(at, end) + rest, to: "" } : null;
}
