/** Chooses what to try on a target, so that it gets only a few notes, and the most useful ones. */
import { type Anchor, printAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import type { Background } from "../types.ts";
import { type Kind, overlaps } from "./mutants.ts";
import { type Finding, isMutationNote, neverRun, unchecked } from "./notes.ts";
import type { Reach } from "./reach.ts";
import { isUnder, type ParsedSource, type Routine } from "./source.ts";

/** Counted over all dreams. */
const NOTES_A_SYMBOL = 2;
/** For one target in one dream. */
export const MOST = { tries: 12, survivors: 4, neverRun: 2, branches: 2 };
/** A shorter function is not worth a note that nothing runs it, unless the dream is about it. */
const LEAST_LINES = 3;

/** The kinds that most often survive and say most come first. */
const ORDER: Kind[] = ["boundary", "drop-operand", "drop", "flip"];

/** Keeps count of a symbol's notes, old and new. */
export class Quota {
  readonly #texts = new Map<string, Set<string>>();
  readonly #taken: Finding[] = [];

  /** Refuted notes count too, so that they are not claimed again. */
  know({ notes }: Background): void {
    for (const { anchor, text } of notes) if (isMutationNote(text)) this.#textsAt(anchor).add(claimKey(text));
  }

  allows({ anchor, text, mutants }: Finding): boolean {
    const texts = this.#textsAt(printAnchor(anchor));
    const clashes = ({ mutants: others }: Finding) => others.some((a) => mutants.some((b) => overlaps(a, b)));
    return texts.size < NOTES_A_SYMBOL && !texts.has(claimKey(text)) && !this.#taken.some(clashes);
  }

  take(finding: Finding): void {
    this.#taken.push(finding);
    this.#textsAt(printAnchor(finding.anchor)).add(claimKey(finding.text));
  }

  #textsAt(anchor: string): Set<string> {
    if (!this.#texts.has(anchor)) this.#texts.set(anchor, new Set());
    return this.#texts.get(anchor)!;
  }
}

export interface Candidates {
  /** Changes to code that runs, to be screened. */
  changes: Finding[];
  /** Code that the traced run never reached. An abort there confirms it. */
  neverRun: Finding[];
  branches: Finding[];
}

/** Each list has its best first. */
export function candidatesFor({ symbol }: Anchor, source: ParsedSource, reach: Reach): Candidates {
  const routines = source.routines.filter(({ name }) => isUnder(symbol, name)).sort((a, b) =>
    weightOf(b) - weightOf(a)
  );
  const running = routines.filter(({ abort }) => reach.ran(source.file, abort.block));
  const sees = reach.sees(source.file);
  return {
    changes: inTurns(running.map((routine) => changesTo(routine, source, reach))),
    neverRun: sees ? neverRunIn(source, symbol, routines, reach) : [],
    branches: sees ? inTurns(running.map((routine) => untakenBranches(routine, source, reach).slice(0, 1))) : [],
  };
}

/** Public functions with much logic matter most. */
function weightOf({ name, mutants, lines }: Routine): number {
  return (mutants.length + lines / 4) / (/(?:^|\.)[_#](?!_)/.test(name) ? 2 : 1);
}

function changesTo(routine: Routine, source: ParsedSource, reach: Reach): Finding[] {
  const ran = (block: number) => reach.ran(source.file, block);
  // Where a branch is never taken, that is the only note worth making on its condition.
  const untaken = routine.mutants.filter(({ kind, block }) => kind === "abort-branch" && !ran(block));
  const live = routine.mutants.filter((mutant) =>
    ran(mutant.block) && !untaken.some((branch) => overlaps(branch, mutant))
  );
  return inTurns(ORDER.map((kind) => live.filter((mutant) => mutant.kind === kind)))
    .map((mutant) => unchecked(source, routine, mutant));
}

function untakenBranches(routine: Routine, source: ParsedSource, reach: Reach): Finding[] {
  if (routine.hasDoctest) return [];
  return routine.mutants
    .filter(({ kind, file, block, outer }) =>
      kind === "abort-branch" && !reach.ran(file, block) && reach.ran(file, outer!)
    )
    .map((mutant) => unchecked(source, routine, mutant));
}

/** One note for the widest part of the target of which nothing runs: the file, a type or a function. */
function neverRunIn(source: ParsedSource, target: string | null, routines: Routine[], reach: Reach): Finding[] {
  const under = (symbol: string | null) => source.routines.filter(({ name }) => isUnder(symbol, name));
  const isIdle = (symbol: string | null) =>
    under(symbol).every(({ abort, hasDoctest }) => !hasDoctest && !reach.ran(source.file, abort.block));
  const scopes = routines.flatMap(({ name }) => {
    const around = [null, ...source.symbols.map((each) => each.name).filter((each) => isUnder(each, name))];
    const wide = around.filter((symbol) => symbol === name || under(symbol).length > 1)
      .filter((symbol) => symbol === null ? target === null : isUnder(target, symbol));
    return wide.filter(isIdle).slice(0, 1);
  });
  const size = ({ routines }: Finding) => routines.reduce((sum, routine) => sum + weightOf(routine), 0);
  return [...new Set(scopes)].map((symbol) => neverRun(source, symbol, under(symbol)))
    .filter(({ anchor, routines }) =>
      (target !== null && anchor.symbol === target) || routines.some(({ lines }) => lines >= LEAST_LINES)
    )
    .sort((a, b) => size(b) - size(a));
}

/** The first of each list, then the second of each, and so on. */
export function inTurns<T>(lists: T[][]): T[] {
  return lists.flatMap((list) => list.map((item, turn) => ({ item, turn }))).sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
