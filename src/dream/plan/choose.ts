/** Turns facts into a list of targets and categories. It reads nothing but through `functionsOf`. */
import { type Anchor, printAnchor } from "../../format/anchor.ts";
import type { DreamCategory } from "../../format/vocabulary.ts";
import { widen } from "./sweeps.ts";
import type { Attempt, Choice, FileFacts, FunctionFacts, Skipped } from "./types.ts";
import { explain, isSaturated, rankCategories, rankFiles, rankFunctions, SATURATED_NOTES } from "./weigh.ts";

export interface PlanInput {
  files: FileFacts[];
  /** Newest first. */
  attempts: Attempt[];
  /** Null where the file's language has no outline. */
  functionsOf(file: string): Promise<FunctionFacts[] | null>;
  /** The one file or symbol that the user named. It is taken even where it is saturated. */
  aim: Anchor | null;
  /** The files and functions are those of a change. Each is taken, however many notes it has. */
  isChange?: boolean;
  category?: DreamCategory;
  /** The tasks start together, so none can build on another of them. */
  allAtOnce?: boolean;
}

export interface Chosen {
  choices: Choice[];
  skipped: Skipped[];
}

const TASKS_A_FILE = 2;
/** One task in this many builds on an earlier dream. */
const CHILD_EVERY = 4;
const LONGEST_CHAIN = 4;
/** A larger campaign has covered enough ground to build on its own dreams too. */
const BROAD_COUNT = 12;
/** A file of shorter functions, such as one of types and abstract methods, waits until the others have a task. */
const SUBSTANTIAL_LINES = 2;

/** So many files more than there are tasks are parsed, to find the best functions. */
const SPARE_FILES = 30;

/** Up to `count` tasks. Every file gets one before any gets a second, but for those that build on a dream. */
export async function chooseTasks(input: PlanInput, count: number): Promise<Chosen> {
  const picker = new Picker(input);
  await picker.lookCloser(count + SPARE_FILES);
  const share = Math.floor((count + 1) / CHILD_EVERY);
  const children = picker.childrenOfPastDreams(share);
  const ownChildren = count > BROAD_COUNT && !input.allAtOnce ? share - children.length : 0;
  const firsts = await picker.round(count - children.length - ownChildren, SUBSTANTIAL_LINES);
  const followers = picker.childrenOf(firsts, ownChildren);
  const rest = [...await picker.round(count - picker.taken.length), ...await picker.round(count - picker.taken.length)];
  const choices = [...firsts, ...followers, ...rest];
  // Spread among the others, so that a campaign that runs out of time has still had its share.
  children.forEach((child, index) => choices.splice((index + 1) * CHILD_EVERY - 1, 0, child));
  if (!input.aim?.symbol) widen(choices, picker.ranked, picker.parsed, (file) => picker.attemptsIn(file));
  return { choices, skipped: [...picker.skipped.values()] };
}

/**
 * Every file once, the best first, for `mutate`, which finds its own way through a file. Files that it has tried come
 * last, and are not left out: other tests, or more time, may give another answer.
 */
export async function chooseFiles(input: PlanInput): Promise<Chosen> {
  const { aim, category = "investigation" } = input;
  const picker = new Picker(input);
  const choices: Choice[] = [];
  const tries = ({ file }: FileFacts) => picker.attemptsIn(file).length;
  for (const facts of picker.ranked.toSorted((a, b) => tries(a) - tries(b))) {
    const target = aim ?? { file: facts.file, symbol: null };
    if (await picker.isPassedOver(facts)) continue;
    choices.push({ target, category, reason: picker.explain(facts, target.symbol), parent: null });
  }
  return { choices, skipped: [...picker.skipped.values()] };
}

/** Tasks that all start from one dream. The first goes on in its category. */
export function chooseChildren(
  parent: Pick<Attempt, "id" | "target" | "category">,
  count: number,
  category?: DreamCategory,
): Choice[] {
  const { id, target } = parent;
  const others = rankCategories(printAnchor(target), [parent.category], []);
  return [parent.category, ...others].slice(0, Math.min(count, TASKS_A_FILE))
    .map((each) => ({ target, category: category ?? each, reason: `You asked to build on dream ${id}.`, parent: id }));
}

class Picker {
  readonly taken: Choice[] = [];
  readonly skipped = new Map<string, Skipped>();
  readonly ranked: FileFacts[];
  /** The functions of the best files, without their stubs. */
  readonly parsed = new Map<string, FunctionFacts[]>();
  #attempts: Map<string, Attempt[]>;

  constructor(private input: PlanInput) {
    this.#attempts = Map.groupBy(input.attempts, ({ target }) => target.file);
    this.ranked = rankFiles(input.files, this.#attempts);
  }

  /** One more task in each of the best files that have the fewest, and a function of `leastLines`. */
  async round(count: number, leastLines = 0): Promise<Choice[]> {
    const made: Choice[] = [];
    for (const facts of this.ranked.toSorted((a, b) => this.#in(a.file).length - this.#in(b.file).length)) {
      if (made.length >= count) break;
      if (!this.#hasRoom(facts.file) || await this.isPassedOver(facts)) continue;
      const functions = await this.input.functionsOf(facts.file);
      const isThin = functions?.every(({ lines, isStub }) => isStub || lines < leastLines);
      const choice = !(leastLines > 0 && isThin) && await this.#bestIn(facts);
      if (choice) made.push(this.#take(choice));
    }
    return made;
  }

  /** Parses the best files, and ranks them again by their functions. */
  async lookCloser(count: number): Promise<void> {
    const best = this.ranked.slice(0, count);
    for (const { file } of best) {
      this.parsed.set(file, (await this.input.functionsOf(file) ?? []).filter(({ isStub }) => !isStub));
    }
    this.ranked.splice(0, best.length, ...rankFiles(best, this.#attempts, this.parsed));
  }

  childrenOfPastDreams(count: number): Choice[] {
    const { attempts, files, aim, category } = this.input;
    const made: Choice[] = [];
    const inScope = new Set(files.map(({ file }) => file));
    for (const { id, target, fertile, depth, category: theirs } of attempts) {
      const fits = inScope.has(target.file) && (!aim?.symbol || aim.symbol === target.symbol) &&
        (category ?? theirs) === theirs;
      if (made.length >= count || !fertile || depth + 1 >= LONGEST_CHAIN || !fits) continue;
      if (this.#in(target.file).length > 0 || this.#isDeadEnd(target, theirs)) continue;
      const reason = `Dream ${id} was useful here, and nothing has built on it yet.`;
      made.push(this.#take({ target, category: theirs, reason, parent: id }));
    }
    return made;
  }

  childrenOf(parents: Choice[], count: number): Choice[] {
    const reason = "It takes an earlier dream of this campaign further.";
    return parents.filter(({ target }) => this.#hasRoom(target.file)).slice(0, count).flatMap((parent) => {
      const category = this.#categoryFor(parent.target);
      return category ? [this.#take({ target: parent.target, category, reason, parent })] : [];
    });
  }

  async isPassedOver(facts: FileFacts): Promise<boolean> {
    const { file, notes } = facts;
    // Outlining is left out where the answer cannot depend on it.
    if (this.input.aim || this.input.isChange || notes.length < SATURATED_NOTES || !isSaturated(facts, 0)) return false;
    if (!isSaturated(facts, (await this.input.functionsOf(file))?.length ?? 0)) return false;
    this.skipped.set(file, { target: file, reason: "Saturated: it has many notes, and none is in doubt." });
    return true;
  }

  #isDeadEnd(target: Anchor, category: DreamCategory): boolean {
    const name = printAnchor(target);
    const found = this.attemptsIn(target.file).some((attempt) =>
      attempt.verdict === "dead_end" && !attempt.swept && attempt.category === category &&
      attempt.target.symbol === target.symbol
    );
    const reason = `A dead end for ${category} before, and unchanged since.`;
    if (found) this.skipped.set(`${name} ${category}`, { target: name, reason });
    return found;
  }

  attemptsIn(file: string): Attempt[] {
    return this.#attempts.get(file) ?? [];
  }

  explain(facts: FileFacts, symbol: string | null): string {
    const { aim, isChange } = this.input;
    return `${isChange ? "You changed it. " : aim ? "You asked for it. " : ""}${explain(facts, symbol)}`;
  }

  async #bestIn(facts: FileFacts): Promise<Choice | null> {
    const { file } = facts;
    const mine = this.#in(file).map(({ target }) => target.symbol);
    const symbols = (await this.#symbolsIn(facts)).sort((a, b) => Number(mine.includes(a)) - Number(mine.includes(b)));
    for (const symbol of symbols) {
      const target = { file, symbol };
      const category = this.#categoryFor(target);
      if (category) return { target, category, reason: this.explain(facts, symbol), parent: null };
    }
    return null;
  }

  async #symbolsIn(facts: FileFacts): Promise<(string | null)[]> {
    const { aim, isChange, functionsOf } = this.input;
    if (aim?.symbol) return [aim.symbol];
    const functions = await functionsOf(facts.file);
    const real = functions?.filter(({ isStub }) => !isStub);
    if (!real || ((aim || isChange) && real.length === 0)) return [null];
    return rankFunctions(real, facts, this.attemptsIn(facts.file));
  }

  #categoryFor(target: Anchor): DreamCategory | undefined {
    const { category, attempts } = this.input;
    const of = (list: { category: DreamCategory }[]) => list.map((each) => each.category);
    const here = of(this.#in(target.file).filter((choice) => choice.target.symbol === target.symbol));
    const wasFixed = this.ranked.find(({ file }) => file === target.file)!.fixes.length > 0;
    const past = of(attempts.filter(({ swept }) => !swept));
    const ranked = category ? [category] : rankCategories(printAnchor(target), of(this.taken), past, wasFixed);
    return ranked.find((each) => !here.includes(each) && !this.#isDeadEnd(target, each));
  }

  #take(choice: Choice): Choice {
    this.taken.push(choice);
    return choice;
  }

  #in(file: string): Choice[] {
    return this.taken.filter(({ target }) => target.file === file);
  }

  #hasRoom(file: string): boolean {
    // One sweep takes in all that a change did to a file.
    return this.#in(file).length < (this.input.isChange ? 1 : TASKS_A_FILE);
  }
}
