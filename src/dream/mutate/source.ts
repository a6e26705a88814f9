/** Reads a file into plain data: its functions, the places where a run can be noticed, and the changes to try. */
import type { LineRange } from "../../git/changed_lines.ts";
import { type Definition, type Node, withTree } from "../../symbols/mod.ts";
import { type Dialect, isProse, statementsOf } from "../../symbols/splice.ts";
import { dialectOf } from "./dialects.ts";
import { abortOnEntry, type Mutant, mutantsIn } from "./mutants.ts";
import { isDeprecated, isUncared } from "./purpose.ts";

interface Offsets {
  at: number;
  end: number;
}

export interface Routine extends Offsets {
  name: string;
  /** It is deprecated, or in a file that nobody tends. */
  isLeftAlone: boolean;
  /** Of code, without its docstring. */
  lines: number;
  /** It holds examples, which some other command may run as tests. */
  hasDoctest: boolean;
  abort: Mutant;
  /** In source order. */
  mutants: Mutant[];
}

export interface ParsedSource {
  file: string;
  text: string;
  symbols: (Offsets & { name: string })[];
  /** Its docstrings. */
  prose: Offsets[];
  /** The offset at which each line starts. */
  starts: number[];
  routines: Routine[];
}

const GENERATED = /Code generated .* DO NOT EDIT|@generated/;

export async function readSource(file: string, text: string): Promise<ParsedSource> {
  const dialect = await dialectOf(file);
  const offsetsOf = (node: Node): Offsets => ({ at: node.startIndex, end: node.endIndex });
  return await withTree(file, text, (root, definitions) => {
    const retired = (isUncared(text) ? [{ node: root }] : definitions.filter(({ node, body }) =>
      isDeprecated(node, body)
    ))
      .map(({ node }) => offsetsOf(node));
    return {
      file,
      text,
      symbols: definitions.map(({ symbol, node }) => ({ name: symbol.name, ...offsetsOf(node) })),
      prose: root.descendantsOfType("expression_statement").filter(isProse).map(offsetsOf),
      starts: [0, ...text.matchAll(/\n/g).map(({ index }) => index + 1)],
      routines: functionsAmong(definitions, text, dialect).map(({ symbol, node, body }) => {
        const place = { file, symbol: symbol.name, source: text, dialect };
        return {
          name: symbol.name,
          ...offsetsOf(node),
          isLeftAlone: retired.some(({ at, end }) => at <= node.startIndex && node.endIndex <= end),
          lines: linesOf(body!),
          hasDoctest: /^\s*>>> /m.test(body!.text),
          abort: abortOnEntry(body!, place),
          mutants: mutantsIn(body!, place),
        };
      }),
    };
  });
}

export function routineAt({ routines }: ParsedSource, offset: number): Routine | undefined {
  return routines.findLast(({ at, end }) => at <= offset && offset < end);
}

export function linesAt({ starts }: ParsedSource, at: number, end: number): LineRange {
  const lineOf = (offset: number) => starts.findLastIndex((start) => start <= offset) + 1;
  return [lineOf(at), lineOf(Math.max(at, end - 1))];
}

/** For the abort of a branch, those of its condition. */
export function linesOfMutant(source: ParsedSource, { kind, at, from, part }: Mutant): LineRange {
  return linesAt(source, at, at + (kind === "abort-branch" ? from.indexOf(part) + part.length : from.length));
}

/** The functions that can be traced and changed. */
export function functionsAmong(definitions: Definition[], text: string, dialect: Dialect): Definition[] {
  if (GENERATED.test(text.slice(0, 1000))) return [];
  const functions = definitions.filter(({ symbol, node, body }) =>
    body && /^(?:function|method|constructor|property)$/.test(symbol.kind) && !node.hasError &&
    !dialect.skips?.(node)
  );
  // `a = b = lambda: 1` is two symbols with one body.
  return [...new Map(functions.map((each) => [each.body!.startIndex, each])).values()];
}

function linesOf(body: Node): number {
  const code = body.type.endsWith("block") ? statementsOf(body).filter((each) => !isProse(each)) : [body];
  return code.reduce((sum, { text }) => sum + text.trim().split("\n").length, 0);
}

/** Whether a name is this symbol or one of its members. Null stands for the whole file. */
export function isUnder(symbol: string | null, name: string): boolean {
  return symbol === null || name === symbol || name.startsWith(`${symbol}.`);
}

/** Which match of its own text a mutant is within a symbol, counted from 0. */
export function occurrenceOf({ at, from }: Mutant, { text, symbols }: ParsedSource, symbol: string | null): number {
  const start = symbol === null ? 0 : symbols.find(({ name }) => isUnder(symbol, name))!.at;
  let count = 0;
  for (let i = text.indexOf(from, start); i >= 0 && i < at; i = text.indexOf(from, i + 1)) count++;
  return count;
}
