/** Chooses what to try on a target, so that it gets only a few notes, and the most useful ones. */
import { printAnchor } from "../../format/anchor.ts";
import { touches } from "../../git/changed_lines.ts";
import type { Background, Mend, Target } from "../types.ts";
import { type Kind, type Mutant, overlaps } from "./mutants.ts";
import { code, type Finding, gistOf, isMutationNote, neverRun, sentenceOf, unchecked, undone } from "./notes.ts";
import type { Reach } from "./reach.ts";
import { isUnder, linesAt, linesOfMutant, type ParsedSource, type Routine } from "./source.ts";
import { OUTSIDE, undoing } from "./undo.ts";
import { isPrivate, type Standing, weigh, type Weighed } from "./worth.ts";

/** Counted over all dreams. */
const NOTES_A_SYMBOL = 2;
/** A shorter function is not worth a note that nothing runs it, unless the dream is about it. */
const LEAST_LINES = 3;
/** A fix that brought no test, and changes more places in its file, is most likely a rearrangement. */
const MOST_PLACES = 3;

/** The kinds that most often survive and say most come first. */
const ORDER: Kind[] = ["boundary", "drop-operand", "drop", "flip"];

/** Keeps count of a campaign's notes, and of those that were there before. */
export class Quota {
  readonly #known = new Map<string, Set<string>>();
  readonly #taken = new Set<Weighed>();

  /** Refuted notes count too, so that they are not claimed again. */
  know({ notes }: Background): void {
    for (const { anchor, text } of notes.filter(({ text }) => isMutationNote(text))) {
      this.#known.set(anchor, (this.#known.get(anchor) ?? new Set<string>()).add(gistOf(text)));
    }
  }

  get total(): number {
    return this.#known.values().reduce((sum, { size }) => sum + size, this.#taken.size);
  }

  /** A change gets one new note for a symbol. Where nothing was aimed at, a gap that many places share is told once. */
  allows(finding: Weighed, { aimed, change }: Pick<Target, "aimed" | "change">): boolean {
    const anchor = printAnchor(finding.anchor);
    const gist = gistOf(sentenceOf(finding));
    const known = this.#known.get(anchor) ?? new Set();
    const taken = [...this.#taken];
    const beside = taken.filter((other) => printAnchor(other.anchor) === anchor).length;
    const repeats = (other: Weighed) =>
      other.mutants.some((a) => finding.mutants.some((b) => overlaps(a, b))) ||
      (!aimed && (gistOf(sentenceOf(other)) === gist || tellsOfFix(other, finding)));
    const hasRoom = change ? beside === 0 : beside + known.size < NOTES_A_SYMBOL;
    return hasRoom && !known.has(gist) && !taken.some(repeats);
  }

  take(finding: Weighed): void {
    this.#taken.add(finding);
  }

  giveBack(finding: Weighed): void {
    this.#taken.delete(finding);
  }
}

function tellsOfFix(told: Weighed, { why }: Weighed): boolean {
  const fix = gistOf(why ?? "");
  return fix !== "" && `${told.words.what} ${told.why}`.includes(fix);
}

export interface Candidates {
  /** The best first. */
  findings: Weighed[];
  /** Code that the traced run did not come to, in words that claim no more than that. */
  unreached: { anchor: string; text: string }[];
  /** Functions that were not changed, since their own tests may be among those that had no say. */
  spared: string[];
}

export function candidatesFor(subject: Target, source: ParsedSource, reach: Reach, standing: Standing): Candidates {
  const { target: { symbol }, aimed, change } = subject;
  const routines = source.routines.filter(({ name, at, end, isLeftAlone }) =>
    isUnder(symbol, name) && !isLeftAlone && (!change || touches(change.lines, linesAt(source, at, end)))
  ).sort((a, b) => weightOf(b) - weightOf(a));
  const isWanted = ({ mutants: [mutant] }: Finding) =>
    !mutant.isFutile && (!change || touches(change.lines, linesOfMutant(source, mutant)));
  const reached = routines.filter(({ abort }) => reach.ran(source.file, abort.block));
  const spared = aimed ? [] : reached.filter(({ name }) => reach.hasSilentTest(name));
  const running = reached.filter((routine) => !spared.includes(routine));
  const sees = reach.sees(source.file);
  const idle = sees ? neverRunIn(source, subject, routines, reach) : [];
  const branches = sees ? inTurns(running.map((each) => untakenBranches(each, source, reach).filter(isWanted))) : [];
  const findings = [
    ...change ? [] : standing.fixes.flatMap((fix) => withoutFix(fix, source, running, symbol) ?? []),
    ...aimed ? idle : [],
    ...branches.filter(({ mutants }) => aimed || mutants[0].guard),
    ...inTurns(running.map((routine) => changesTo(routine, source, reach).filter(isWanted))),
  ];
  return {
    findings: findings.map((finding) => weigh(finding, standing)).sort((a, b) => b.worth - a.worth),
    unreached: [...idle, ...branches].map(({ anchor, mutants: [{ kind, part }] }) => ({
      anchor: printAnchor(anchor),
      text: kind === "abort" ? "It did not run." : `The branch for ${code(part)} did not run.`,
    })),
    spared: spared.map(({ name }) => printAnchor({ file: source.file, symbol: name })),
  };
}

/** Public functions with much logic matter most. */
function weightOf({ name, mutants, lines }: Routine): number {
  return (mutants.length + lines / 4) / (isPrivate(name) ? 2 : 1);
}

/** Null unless the fix lies in code that the tests run, and so is surely built. */
function withoutFix(fix: Mend, source: ParsedSource, running: Routine[], target: string | null): Finding | null {
  if (fix.without === null) return null;
  const mutants = undoing(source, fix.without);
  const inside = mutants.filter(({ block }) => block !== OUTSIDE);
  const routines = running.filter(({ abort }) => inside.some(({ block }) => block === abort.block));
  const runs = ({ block }: Mutant) => routines.some(({ abort }) => abort.block === block);
  const isBuilt = source.file.endsWith(".rs")
    ? inside.length > 0 && !routines.some(({ at, end }) => source.text.slice(at, end).includes("#[cfg("))
    : inside.length > 0 || (running.length > 0 && target === null);
  if (!fix.hasTest && mutants.length > MOST_PLACES) return null;
  if (mutants.length === 0 || !isBuilt || !inside.every(runs)) return null;
  const outside = mutants.filter((mutant) => !inside.includes(mutant));
  return undone(source, routines.length > 0 ? routines : running, [...inside, ...outside], fix);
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
function neverRunIn(source: ParsedSource, subject: Target, routines: Routine[], reach: Reach): Finding[] {
  const target = subject.target.symbol;
  const under = (symbol: string | null) => source.routines.filter(({ name }) => isUnder(symbol, name));
  const isIdle = (symbol: string | null) =>
    under(symbol).every((routine) =>
      routines.includes(routine) && !routine.hasDoctest && !reach.ran(source.file, routine.abort.block)
    );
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
