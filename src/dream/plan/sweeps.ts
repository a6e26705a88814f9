/** Widens tasks into sweeps: the promising functions of a target's file, and of a few files beside it. Pure. */
import { printAnchor } from "../../format/anchor.ts";
import type { DreamCategory } from "../../format/vocabulary.ts";
import type { Attempt, Choice, FileFacts, FunctionFacts } from "./types.ts";
import { folderOf, isSaturated, isSideFile, promiseOf, rankFunctions } from "./weigh.ts";

/** The kinds of dream that read and probe. The others build one thing. */
const SWEEPING: DreamCategory[] = ["bug hunting", "investigation", "security audit"];
/** What one dream can read and try in its time. */
const MOST = { functions: 15, files: 3, bytes: 40_000 };
/** Only the project's best functions are swept: so many for each task, and at least so many. */
const BEST = { forEachTask: 6, least: 40 };

/** No function is in two sweeps, and a file that has a task or has had a visit joins no other file's. */
export function widen(
  choices: Choice[],
  ranked: FileFacts[],
  parsed: Map<string, FunctionFacts[]>,
  attemptsIn: (file: string) => Attempt[],
): void {
  const functionsOf = ({ file }: FileFacts) => parsed.get(file) ?? [];
  const promises = ranked.filter(({ file }) => !isSideFile(file))
    .flatMap((facts) => functionsOf(facts).map((each) => promiseOf(each, facts))).sort((a, b) => b - a);
  const bar = promises[Math.max(BEST.least, BEST.forEachTask * choices.length)] ?? 0;
  const used = new Set(choices.map(({ target }) => printAnchor(target)));
  const busy = new Set(choices.map(({ target }) => target.file));
  const suspectsIn = (facts: FileFacts) =>
    rankFunctions(functionsOf(facts).filter((each) => promiseOf(each, facts) >= bar), facts, attemptsIn(facts.file))
      .map((symbol) => printAnchor({ file: facts.file, symbol })).filter((anchor) => !used.has(anchor));

  for (const choice of choices.filter(({ category, parent }) => !parent && SWEEPING.includes(category))) {
    const home = ranked.find(({ file }) => file === choice.target.file)!;
    const sweep = [printAnchor(choice.target), ...suspectsIn(home)];
    const read = [home];
    for (const facts of ranked) {
      const { file } = facts;
      if (read.length === MOST.files || sweep.length >= MOST.functions) break;
      const isFree = !busy.has(file) && attemptsIn(file).length === 0 && !isSaturated(facts, 0);
      const fits = read.reduce((sum, { bytes }) => sum + bytes, facts.bytes) <= MOST.bytes;
      const more = isFree && fits && folderOf(file) === folderOf(home.file) ? suspectsIn(facts) : [];
      if (more.length === 0) continue;
      sweep.push(...more);
      read.push(facts);
      busy.add(file);
    }
    choice.sweep = sweep.slice(0, MOST.functions);
    for (const anchor of choice.sweep) used.add(anchor);
  }
}
