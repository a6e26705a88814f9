/** The parts of a three-way merge that know nothing of shadows. */

/** One thing as the common ancestor and the two branches have it; undefined where one does not. */
export interface Sides<T> {
  base: T | undefined;
  ours: T | undefined;
  theirs: T | undefined;
}

/** Both branches changed the same thing, in ways that only a person can settle. */
export const CLASH = Symbol("clash");

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function mapSides<T, U>({ base, ours, theirs }: Sides<T>, change: (value: T) => U | undefined): Sides<U> {
  const apply = (value: T | undefined) => value === undefined ? undefined : change(value);
  return { base: apply(base), ours: apply(ours), theirs: apply(theirs) };
}

/** The side that changed. */
export function pick<T>({ base, ours, theirs }: Sides<T>): T | undefined | typeof CLASH {
  if (same(base, theirs) || same(ours, theirs)) return ours;
  return same(base, ours) ? theirs : CLASH;
}

/** As `pick`, but it never reports a conflict. For details such as layout. */
export function pickOr<T>(sides: Sides<T>, settle = (): T | undefined => sides.ours ?? sides.theirs): T | undefined {
  const picked = pick(sides);
  return picked === CLASH ? settle() : picked;
}

/** All that either branch has, less what either took out. */
export function mergeSets<T>({ base = [], ours = [], theirs = [] }: Sides<T[]>): T[] {
  const has = (list: T[], item: T) => list.some((other) => same(other, item));
  return [...ours, ...theirs.filter((item) => !has(ours, item))]
    .filter((item) => !has(base, item) || (has(ours, item) && has(theirs, item)));
}

/** Names each item, with a count where a name repeats. */
export function keyed<T>(items: T[], nameOf: (item: T) => string): Map<string, T> {
  const counts = new Map<string, number>();
  return new Map(items.map((item) => {
    const name = nameOf(item);
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return [`${name}\n${count}`, item];
  }));
}

/** The three versions of each item, in our order. An item that only theirs has keeps its place before the next. */
export function align<T>(sides: Sides<Map<string, T>>): Sides<T>[] {
  const { ours = new Map<string, T>(), theirs = new Map<string, T>() } = sides;
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const key of theirs.keys()) {
    if (!ours.has(key)) waiting.push(key);
    else if (waiting.length > 0) before.set(key, waiting), waiting = [];
  }
  const order = [...[...ours.keys()].flatMap((key) => [...before.get(key) ?? [], key]), ...waiting];
  return order.map((key) => mapSides(sides, (items) => items.get(key)));
}

/** Git's conflict markers round two versions. */
export function marked(ours: string[] = [], theirs: string[] = []): string[] {
  return ["<<<<<<< ours", ...ours, "=======", ...theirs, ">>>>>>> theirs"];
}
