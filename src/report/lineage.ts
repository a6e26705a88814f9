/** Lays out how dreams descend from each other. */
import { hierarchy, partition } from "d3-hierarchy";
import type { ListedDream } from "../dream/archive/mod.ts";
import type { PageDream } from "./data.ts";
import { proseOf } from "./markdown.ts";

export function pageDreams(dreams: ListedDream[]): PageDream[] {
  const parents = parentsOf(dreams);
  const children = Map.groupBy(dreams, ({ id }) => parents.get(id) ?? null);
  // Chains of one category lie together, so that the inner ring reads as a share. The newest come first.
  children.get(null)?.reverse().sort((a, b) => a.category.localeCompare(b.category, "en"));
  const tree = hierarchy(null, (dream: ListedDream | null) => children.get(dream?.id ?? null)).count();
  const placed: PageDream[] = [];
  partition<ListedDream | null>()(tree).eachBefore(({ data, depth, x0, x1 }) => {
    if (!data) return;
    const { id, title, category, verdict, agent, targets, notes, reconciled } = data;
    placed.push({
      id,
      title: proseOf(title || id),
      category,
      verdict,
      parent: parents.get(id) ?? null,
      depth: depth - 1,
      arc: [+x0.toFixed(6), +x1.toFixed(6)],
      at: timeOf(id),
      agent,
      tokens: data.spend?.tokens ?? 0,
      targets,
      notes,
      reconciled,
      security: data.hasSecurityNote,
    });
  });
  return placed;
}

/** Each dream's parent, where that is known. A cycle is cut above its oldest dream. */
function parentsOf(dreams: ListedDream[]): Map<string, string> {
  const known = new Set(dreams.map(({ id }) => id));
  const parents = new Map<string, string>();
  for (const { id, parent } of dreams.toReversed()) {
    if (parent === null || !known.has(parent)) continue;
    let first = parent;
    while (parents.has(first)) first = parents.get(first)!;
    if (first !== id) parents.set(id, parent);
  }
  return parents;
}

/** The time that a dream's id opens with. */
export function timeOf(id: string): number | null {
  const [, year, month, day, hour, minute, second] = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)Z/.exec(id) ?? [];
  return Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`) || null;
}
