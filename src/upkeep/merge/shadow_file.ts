/** Merges a per-file shadow or the preferences, heading by heading and note by note. */
import { claimKey } from "../../format/claim.ts";
import type { Entry } from "../../format/entry.ts";
import { rewriteEntry } from "../../format/entry_edit.ts";
import { isBlank, linesOf } from "../../format/lines.ts";
import { NO_NOTES } from "../../format/shadow_edit.ts";
import { parseShadowFile, type Section, type ShadowFile } from "../../format/shadow_file.ts";
import { nameLikeness } from "../update/likeness.ts";
import { isOnlyUpdated, mergeContent } from "./notes.ts";
import { align, CLASH, keyed, mapSides, marked, pick, pickOr, type Sides } from "./three_way.ts";

/** A note, a back-pointer, or one other line. */
interface Item {
  kind: "heading" | "title" | "facts" | "placeholder" | "marker" | "note" | "pointer" | "text";
  name: string;
  lines: string[];
  /** How many blank lines stand before it. */
  gap: number;
  entry?: Entry;
}

type Items = Map<string, Item>;
type Sections = Map<string, Items>;

/** With no `base`, the ancestor is not known, and nothing counts as deleted. */
export function mergeShadowFile(sides: Sides<string>): string[] {
  const { base, ours, theirs } = mapSides(sides, sectionsOf);
  const paired = base
    ? { base, ours: pairRenames(base, ours!, theirs!), theirs: pairRenames(base, theirs!, ours!) }
    : { base, ours, theirs };
  const sections = align(paired).map((section) => mergeSection(section, base !== undefined));
  // Cross-References stays last, whichever branch added the headings above it.
  const isLast = ([first]: Item[]) => Number(first?.name === "cross-references");
  const items = sections.sort((a, b) => isLast(a) - isLast(b)).flat();
  return items.flatMap(({ gap, lines }) => [...Array<string>(gap).fill(""), ...lines]);
}

function sectionsOf(text: string): Sections {
  const file = parseShadowFile(text);
  const nameOf = ({ kind, symbol, start }: Section) => kind === "prose" ? file.lines[start] : `${kind} ${symbol}`;
  return new Map([...keyed(file.sections, nameOf)].map(([key, section]) => [key, itemsOf(file, section)]));
}

/** Finds the sections that a branch renamed, by their notes, and gives each its key from the ancestor. */
function pairRenames(base: Sections, side: Sections, other: Sections): Sections {
  const added = [...side].filter(([key]) => !base.has(key));
  const keys = new Map<string, string>();
  for (const [key, items] of [...base].filter(([key]) => !side.has(key))) {
    const notes = [...items].filter(([, { entry }]) => entry).map(([note]) => note);
    const heirs = added.filter(([name, items]) => !keys.has(name) && notes.some((note) => items.has(note)));
    // Where the other branch has both headings, they are two symbols.
    if (heirs.length === 1 && !(other.has(key) && other.has(heirs[0][0]))) keys.set(heirs[0][0], key);
  }
  return new Map([...side].map(([key, items]) => [keys.get(key) ?? key, items]));
}

function itemsOf({ lines, backPointers }: ShadowFile, section: Section): Items {
  const entries = new Map(section.entries.map((entry) => [entry.start, entry]));
  const items: Item[] = [];
  for (let at = section.start; at < section.end; at++) {
    if (isBlank(lines[at])) continue;
    const entry = entries.get(at);
    const pointer = backPointers.find(({ start }) => start === at);
    const kind = entry ? "note" : pointer ? "pointer" : kindOfLine(section, at, lines[at]);
    const name = entry
      ? claimKey(entry.text)
      : pointer?.slug ?? (kind === "heading" ? section.kind : kind === "text" ? lines[at] : "");
    const end = (entry ?? pointer)?.end ?? at + 1;
    let gap = 0;
    while (at - gap > 0 && isBlank(lines[at - gap - 1])) gap++;
    items.push({ kind, name, lines: lines.slice(at, end), gap, entry });
    at = end - 1;
  }
  return keyed(items, ({ kind, name }) => `${kind} ${name}`);
}

function kindOfLine({ kind, start, placeholder, marker }: Section, at: number, line: string): Item["kind"] {
  if (at === placeholder) return "placeholder";
  if (at === marker) return "marker";
  if (kind !== "header") return at === start ? "heading" : "text";
  return line.startsWith("# ") ? "title" : line.startsWith("**Language**") ? "facts" : "text";
}

function mergeSection(sides: Sides<Items>, hasBase: boolean): Item[] {
  const { base, ours, theirs } = sides;
  const paired = base
    ? { base, ours: ours && pairRewordings(base, ours, theirs), theirs: theirs && pairRewordings(base, theirs, ours) }
    : { base, ours, theirs: !hasBase && ours && theirs ? pairSuspects(ours, theirs) : theirs };
  const aligned = align(paired);
  const items = aligned.flatMap((item) => mergeItem(item) ?? []);
  const isBullet = ({ kind }: Item) => kind === "note" || kind === "pointer";
  if (items.some(isBullet)) {
    // One branch may have dropped a heading under which the other wrote.
    const heading = [...(ours ?? theirs)!.values()].find(({ kind }) => kind === "heading");
    const kept = items.filter(({ kind }) => kind !== "placeholder");
    const whole = heading && kept[0].kind !== "heading" ? [heading, ...kept] : kept;
    return whole.map((item, index) => ({ ...item, gap: gapBetween(whole[index - 1], item, aligned) }));
  }
  const wasEmptied = items.length === 1 && items[0].kind === "heading" &&
    [...base?.values() ?? []].some(({ entry }) => entry);
  return wasEmptied ? [...items, { kind: "placeholder", name: "", lines: [NO_NOTES], gap: 1 }] : items;
}

/** An item keeps the blank lines before it if the item above is the same. Otherwise only bullets go without one. */
function gapBetween(previous: Item | undefined, item: Item, aligned: Sides<Item>[]): number {
  if (!previous) return item.gap;
  const isNeighbour = (side: "ours" | "theirs") => {
    const list = aligned.flatMap((sides) => sides[side] ?? []);
    const at = list.findIndex(({ name, kind }) => name === item.name && kind === item.kind);
    return at > 0 && list[at - 1].name === previous.name && list[at - 1].kind === previous.kind;
  };
  if (isNeighbour("ours") || isNeighbour("theirs")) return item.gap;
  return previous.kind === item.kind && (item.kind === "note" || item.kind === "pointer") ? 0 : 1;
}

/** Gives a note that a branch reworded the key that it has in the ancestor. */
function pairRewordings(base: Items, side: Items, opposite?: Items): Items {
  const lost = [...base].filter(([key, { entry }]) => entry && !side.has(key));
  const keys = new Map<string, string>();
  const added = [...side].filter(([key, { entry }]) => entry && !base.has(key) && !opposite?.has(key));
  const previous = (items: Items, key: string) => [...items.keys()][[...items.keys()].indexOf(key) - 1];
  for (const [key, { name }] of lost) {
    const free = added.filter(([other]) => !keys.has(other));
    const alike = free.map(([other, item]) => ({ other, score: nameLikeness(name, item.name) }))
      .filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score)[0]?.other;
    // New words in the old place may be a rewording too, which matters only if the opposite branch has kept the note.
    const inPlace = opposite?.has(key) && free.find(([other]) => previous(side, other) === previous(base, key))?.[0];
    const match = alike ?? inPlace;
    if (match) keys.set(match, key);
  }
  return new Map([...side].map(([key, item]) => [keys.get(key) ?? key, item]));
}

/** With no ancestor, a refuted note that only one side has may be what the other side reworded. They are shown together. */
function pairSuspects(ours: Items, theirs: Items): Items {
  const only = (items: Items, others: Items) => [...items].filter(([key, { entry }]) => entry && !others.has(key));
  const mine = only(ours, theirs);
  const keys = new Map<string, string>();
  for (const [key, { entry }] of only(theirs, ours)) {
    const at = mine.findIndex(([, other]) => (other.entry!.status === "refuted") !== (entry!.status === "refuted"));
    if (at >= 0) keys.set(key, mine.splice(at, 1)[0][0]);
  }
  return new Map([...theirs].map(([key, item]) => [keys.get(key) ?? key, item]));
}

function mergeItem(sides: Sides<Item>): Item | undefined {
  const { base, ours, theirs } = sides;
  const item = (ours ?? theirs)!;
  const written = mapSides(sides, ({ lines }) => lines);
  const picked = item.kind === "note" ? pick(written) : pickOr(written);
  if (picked !== CLASH) return picked && (picked === ours?.lines ? ours : theirs);
  // One branch forgot or moved a note that the other only put in doubt.
  if ((!ours || !theirs) && isOnlyUpdated(base!.entry!, item.entry!)) return undefined;
  const merged = ours && theirs ? mergeContent({ base: base?.entry, ours: ours.entry!, theirs: theirs.entry! }) : CLASH;
  if (merged === CLASH) return { ...item, lines: marked(ours?.lines, theirs?.lines) };
  // The version whose words won is edited, so that its own layout stays.
  const winner = merged.text === ours!.entry!.text && merged.source === ours!.entry!.source ? ours! : theirs!;
  const text = `${winner.lines.join("\n")}\n`;
  const [entry] = parseShadowFile(text).sections[0].entries;
  return { ...winner, lines: linesOf(rewriteEntry(text, entry, merged)) };
}
