/** How alike two pieces of code, or two names, are: from 0 to 1. */

/** Code as a weighted set of its words and of its pairs of neighbouring tokens. */
export interface Bag {
  weights: Map<string, number>;
  total: number;
  /** How many different words it has that are its own, and not its language's. */
  substance: number;
}

/** Words that code of any purpose is full of. */
const COMMON = new Set(
  `abstract and any as async await bool boolean break case catch class cls const continue def default do elif else end
  enum err except export extends false False final finally fn for from fun func function if impl implements import in
  instanceof int interface is let local mut new nil None not NotImplementedError null number of or override pass private
  protected pub public raise readonly return Self self static str string String struct switch then this throw true True
  try type typeof undefined unknown val var void while with yield`.split(/\s+/),
);
const WEIGHTS = { word: 1, pair: 0.5, syntax: 0.15 };

const isOwnWord = (token: string): boolean => /[\p{L}\p{N}]/u.test(token) && !COMMON.has(token);

export function bagOf(tokens: string[]): Bag {
  const bag: Bag = { weights: new Map(), total: 0, substance: 0 };
  const add = (feature: string, weight: number) => {
    const held = bag.weights.get(feature) ?? 0;
    // Each repeat counts for less, so that one renamed local does not outweigh the rest.
    const added = weight * weight / (weight + held);
    bag.weights.set(feature, held + added);
    bag.total += added;
  };
  let previous = "";
  let wasOwn = false;
  for (const token of tokens) {
    const isOwn = isOwnWord(token);
    if (isOwn && !bag.weights.has(token)) bag.substance++;
    if (isOwn) add(token, WEIGHTS.word);
    add(`${previous}\0${token}`, isOwn || wasOwn ? WEIGHTS.pair : WEIGHTS.syntax);
    [previous, wasOwn] = [token, isOwn];
  }
  return bag;
}

/** Mostly the share that two bags have in common, and partly how much of the smaller is in the larger: code grows. */
export function likeness(a: Bag, b: Bag): number {
  const [small, large] = a.total <= b.total ? [a, b] : [b, a];
  if (small.total === 0) return large.total === 0 ? 1 : 0;
  if (small.total * 10 < large.total) return 0;
  let shared = 0;
  for (const [feature, weight] of small.weights) shared += Math.min(weight, large.weights.get(feature) ?? 0);
  return Math.round(1000 * (0.7 * 2 * shared / (a.total + b.total) + 0.3 * shared / small.total)) / 1000;
}

/** What a bag has and none of `others` has. */
export function ownPart({ weights }: Bag, others: Bag[]): Map<string, number> {
  return new Map([...weights].filter(([feature]) => !others.some((other) => other.weights.has(feature))));
}

/** The share of such a part that a bag has too. */
export function keptOf(part: Map<string, number>, { weights }: Bag): number {
  let total = 0;
  let kept = 0;
  for (const [feature, weight] of part) {
    total += weight;
    kept += Math.min(weight, weights.get(feature) ?? 0);
  }
  return total === 0 ? 1 : kept / total;
}

/** The share of their words that two names or paths have in common, however they are joined. */
export function nameLikeness(a: string, b: string): number {
  const wordsOf = (name: string) =>
    new Set(name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{N}+/gu)?.map((word) => word.toLowerCase()));
  const first = wordsOf(a);
  const second = wordsOf(b);
  return 2 * first.intersection(second).size / (first.size + second.size || 1);
}
