/** What speaks for a new symbol being one that has vanished, and how much each sign weighs. */
import { lastPart, wordPattern, wordsOf } from "../../code/renames/words.ts";
import { keptOf, likeness, nameLikeness, ownPart } from "./likeness.ts";
import type { Piece } from "./pieces.ts";
import type { Scene } from "./scene.ts";

/** Where a symbol's type is after the change, or for one at the top, its file. */
export interface Scope {
  file: string | undefined;
  parent: string | null;
}

/** Log-odds, fitted to the histories that docs/internals/benchmarks.md names for tuning. Each sign is from 0 to 1. */
const WEIGHTS = {
  /** How alike the code is, for as much as it has to say: `pass` is like much other code. */
  code: 3,
  /** It is token for token the same. */
  copy: 1.9,
  /** How much of the gap it closes between the likest neighbour and a copy. Tests and accessors are often alike. */
  standsOut: 2.8,
  /** How much it has of what no neighbour had. */
  keepsOwn: 1.5,
  /** The line that names it is the same, but for the name. */
  signature: 0.2,
  fullName: 9.1,
  shortName: 3.7,
  /** It has the same short name, and nothing else in the changed files has, as `run` or `toString` might. */
  rareName: 2.1,
  /** It is elsewhere, and its new name has this share of words in common with the old. */
  alikeName: 1.1,
  /** By how much its new name is liker the old one than any neighbour's is. */
  tellingName: 1.5,
  /** It is in the same type, or at the top of the same file. */
  scope: 2.5,
  /** It comes after the same symbol. */
  position: 0.4,
  /** Several symbols in a row gave way to as many, and it has the same rank among them. */
  rank: 2,
  /** A line that used the old name reads the same with the new one. */
  sameCall: 1.9,
  /** A symbol that stayed has dropped the old name and taken up the new one. */
  caller: 2.2,
  /** It is elsewhere under another name, and its code both says much and stands out. */
  travelled: 0.4,
  /** The old file names its new type, as it does a superclass or a delegate. */
  kin: 1.6,
  /** Short code, which says too little for `code`, stands in the same place and is mostly what it was. Not fitted. */
  shortInPlace: 2,
};
const BIAS = -8.2;
/** Below this, two symbols have only their language in common. */
const UNRELATED = 0.2;
/** With this many words of its own, code says all that it can. */
const AMPLE = 8;
/** From this likeness on, a name that is kept counts in full. */
const HALF = 0.5;

export interface Pairing {
  piece: Piece;
  likeness: number;
  /** From 0 up, it is the vanished symbol unless another has as good a claim. */
  score: number;
}

/** Weighs each new symbol as the heir of one that has vanished. */
export function pairingsOf(scene: Scene, old: Piece, scope: Scope): Pairing[] {
  const neighbours = scene.stayed.get(old.file)!.filter((other) => !isInside(old, other) && !isInside(other, old));
  const usual = neighbours.filter(({ group }) => group === old.group)
    .reduce((most, { bag }) => Math.max(most, likeness(old.bag, bag)), 0);
  const own = ownPart(old.bag, neighbours.map(({ bag }) => bag));
  const word = wordPattern(old.short);
  const calls = scene.removedLines.filter((line) => line.includes(old.short) && !old.lines.has(line))
    .map((line) => line.split(word)).filter((parts) => parts.length > 1);
  const callers = scene.edits.filter(({ lost }) => lost.has(old.short));
  const usualName = neighbours.reduce((most, { short }) => Math.max(most, nameLikeness(old.short, short)), 0);
  const row = rowOf(old, scene.gone);
  const isRare = !scene.lasting.has(old.short) && scene.born.filter(({ short }) => short === old.short).length === 1;
  const successor = scene.successors.get(old.file);
  let named: Set<string> | undefined;

  return scene.born.flatMap((piece) => {
    const hasName = old.short === piece.short;
    if (old.group !== piece.group && !hasName) return [];
    const alike = likeness(old.bag, piece.bag);
    const inScope = piece.file === scope.file && piece.parent === scope.parent;
    if (alike < UNRELATED && !hasName && !(inScope && callers.length + calls.length > 0)) return [];
    const position = inScope && piece.file === successor?.file && old.follows === piece.follows;
    const newRow = position && row.length > 1 ? rowOf(piece, scene.born) : [];
    const substance = Math.min(old.bag.substance, piece.bag.substance) - (old.group === "value" ? 1 : 0);
    // A name that is kept counts for less, the less of the code came with it.
    const keptName = hasName ? Math.min(1, alike / HALF) : 0;
    const alikeName = hasName ? 0 : nameLikeness(old.short, piece.short);
    const code = alike * Math.max(0, Math.min(1, substance / AMPLE));
    const standsOut = alike === 1 ? 1 : Math.max(0, (alike - usual) / (1 - usual));
    const keepsOwn = keptOf(own, piece.bag);
    const signs: Record<keyof typeof WEIGHTS, number | boolean> = {
      code,
      copy: alike === 1,
      standsOut,
      keepsOwn,
      signature: old.signature === piece.signature,
      fullName: old.name === piece.name && keptName,
      shortName: keptName,
      rareName: isRare && keptName,
      alikeName: inScope ? 0 : alikeName,
      tellingName: Math.max(0, alikeName - usualName),
      scope: inScope,
      position,
      rank: newRow.length === row.length && newRow.indexOf(piece) === row.indexOf(old),
      sameCall: !hasName && calls.some((parts) => scene.addedLines.has(parts.join(piece.short))),
      caller: !hasName && callers.some(({ gained }) => gained.has(piece.short)),
      travelled: inScope || hasName ? 0 : code * standsOut,
      shortInPlace: position && substance >= 2 && substance < AMPLE && alike >= HALF && standsOut >= 0.4 &&
        keepsOwn >= 0.7,
      kin: !inScope && piece.parent !== null && piece.parent !== old.parent &&
        (named ??= wordsOf(successor?.text ?? "")).has(lastPart(piece.parent)),
    };
    const score = Object.entries(WEIGHTS)
      .reduce((sum, [sign, weight]) => sum + weight * Number(signs[sign as keyof typeof WEIGHTS]), BIAS);
    // Code with no word of its own, such as `pass` or `= 3`, is known only by its name or its callers.
    const isMute = substance < 1 && !hasName && alikeName < 0.5 && !signs.sameCall && !signs.caller;
    return [{ piece, likeness: alike, score: isMute ? Math.min(score, -1) : score }];
  }).sort((a, b) => b.score - a.score);
}

export function isInside(inner: Piece, outer: Piece): boolean {
  return inner.file === outer.file && inner.name.startsWith(`${outer.name}.`);
}

function isBeside(a: Piece, b: Piece): boolean {
  return a.file === b.file && a.parent === b.parent;
}

/** Those of some symbols that stand with one, between the same two that stayed. */
function rowOf(piece: Piece, among: Piece[]): Piece[] {
  return among.filter((other) => isBeside(other, piece) && other.follows === piece.follows);
}
