/** Which new symbol a vanished one became. A wrong home is worse than none, so every rule here leans towards doubt. */
import type { SourceFile } from "../../code/sources.ts";
import { keptOfOwn, likeness, nameLikeness } from "./likeness.ts";
import { lastPart, type Piece, piecesOf } from "./pieces.ts";

/** The two versions of a file, under whatever names. */
export interface FilePair {
  before: SourceFile | null;
  after: SourceFile | null;
}

export interface SymbolMatch {
  piece: Piece;
  likeness: number;
  sure: boolean;
}

/** The likeness that a match needs, by what else the two symbols share. */
const NEEDED = { name: 0.4, scope: 0.62, shortName: 0.72, nothing: 0.85 };
/** What each further sign takes off that. */
const SIGNS = { callers: 0.2, alikeName: 0.1, position: 0.1 };
/** How far the best match must lead every other. */
const LEAD = 0.1;
/**
 * With only its code to go by, a match must close this much of the gap between the likest neighbour and a copy, and keep
 * this much of what no neighbour has.
 */
const DISTINCT = { gain: 0.4, kept: 0.7 };
/** Below this, two symbols have only their language in common. */
const UNRELATED = 0.2;

interface Pairing {
  piece: Piece;
  likeness: number;
  /** By how much it is more alike than it needs to be. */
  margin: number;
  /** Nothing but a rival speaks against it. */
  holds(): boolean;
}

export class SymbolMatcher {
  #gone: Piece[] = [];
  #born: Piece[] = [];
  /** By old path: the symbols that stayed, and the file's new path. */
  #stayed = new Map<string, Piece[]>();
  #successors = new Map<string, string | undefined>();
  #removedLines: string[] = [];
  #addedLines = new Set<string>();
  #matches = new Map<Piece, SymbolMatch[]>();
  #uses = new Map<Piece, string[][]>();

  static async of(pairs: FilePair[]): Promise<SymbolMatcher> {
    const matcher = new SymbolMatcher();
    for (const pair of pairs) await matcher.#add(pair);
    return matcher;
  }

  /** Best first. Only the first can be sure. */
  matchesOf(file: string, name: string): SymbolMatch[] {
    const old = this.#gone.find((piece) => piece.file === file && piece.name === name);
    return old ? this.#matchesOf(old) : [];
  }

  async #add({ before, after }: FilePair): Promise<void> {
    if (before) {
      const pieces = await piecesOf(before, after);
      this.#gone.push(...pieces.filter(({ lasts }) => !lasts));
      this.#stayed.set(before.file, pieces.filter(({ lasts }) => lasts));
      this.#successors.set(before.file, after?.file);
    }
    if (after) this.#born.push(...(await piecesOf(after, before)).filter(({ lasts }) => !lasts));
    const linesIn = (source: SourceFile | null) => new Set(source?.text.split("\n").map((line) => line.trim()));
    const old = linesIn(before);
    const now = linesIn(after);
    // Only a file that was there before and after can show a caller that changed its call.
    if (!before || !after) return;
    for (const line of old.difference(now)) this.#removedLines.push(line);
    for (const line of now.difference(old)) this.#addedLines.add(line);
  }

  #matchesOf(old: Piece): SymbolMatch[] {
    return this.#matches.get(old) ?? this.#matches.set(old, this.#rank(old)).get(old)!;
  }

  #rank(old: Piece): SymbolMatch[] {
    const heir = this.#heirOf(old);
    if (heir) return [{ piece: heir, likeness: likeness(old.bag, heir.bag), sure: true }];
    const ranked = this.#born.flatMap((piece) => this.#pair(old, piece) ?? []).sort((a, b) => b.margin - a.margin);
    const [best, second] = ranked;
    const isClose = (other?: Pairing | null) =>
      other && best.margin - other.margin < (best.likeness === 1 && other.likeness < 1 ? 0 : LEAD);
    // Copies of one function under one name can all become the one that replaces them.
    const isRival = (other: Piece) =>
      other !== old && !(other.short === old.short && old.short === best.piece.short && old.group !== "type") &&
      isClose(this.#pair(other, best.piece)) && !(other.parent !== old.name && this.#heirOf(other));
    // The name went one way and the code another, as when a function becomes a wrapper round its old body.
    const isSplit = () =>
      best.piece.short !== old.short &&
      ranked.some(({ piece }) => piece.name === old.name && piece.group === old.group);
    const sure = best?.holds() && !isClose(second) && !isSplit() &&
      !this.#gone.some((other) => !isInside(other, old) && isRival(other));
    return ranked.map(({ piece, likeness }, index) => ({ piece, likeness, sure: sure && index === 0 }));
  }

  /** Where a symbol's type is now, or for one at the top, its file. */
  #scopeOf(old: Piece): { file: string | undefined; parent: string | null } {
    const namesakes = this.#gone.filter(({ name }) => name === old.parent);
    // Go and Rust let a type's methods stand in another file.
    const isLocal = this.#stayed.get(old.file)!.some(({ name }) => name === old.parent);
    const owner = namesakes.find(({ file }) => file === old.file) ??
      (namesakes.length === 1 && !isLocal ? namesakes[0] : undefined);
    const match = owner && this.#typeMatch(owner);
    const file = this.#successors.get(old.file);
    if (!match) return { file, parent: old.parent };
    return { file: owner.file === old.file ? match.file : file, parent: match.name };
  }

  #typeMatch(owner: Piece): Piece | undefined {
    // Types can be each other's rivals, so one that is being ranked counts as unmatched meanwhile.
    if (!this.#matches.has(owner)) this.#matches.set(owner, []).set(owner, this.#rank(owner));
    const [match] = this.#matches.get(owner)!;
    return match?.sure ? match.piece : undefined;
  }

  /** The member of the same name in the type that a member's type became. */
  #heirOf(old: Piece): Piece | undefined {
    if (old.parent === null) return undefined;
    const { file, parent } = this.#scopeOf(old);
    // A constructor may bear the name of its type.
    const short = old.short === lastPart(old.parent) ? lastPart(parent!) : old.short;
    return this.#born.find((piece) => piece.file === file && piece.parent === parent && piece.short === short);
  }

  #pair(old: Piece, piece: Piece): Pairing | null {
    const hasShortName = old.short === piece.short;
    if (old.group !== piece.group && !hasShortName) return null;
    const alike = likeness(old.bag, piece.bag);
    if (alike < UNRELATED && !hasShortName) return null;

    const scope = this.#scopeOf(old);
    const inFile = piece.file === this.#successors.get(old.file);
    const hasName = old.name === piece.name;
    const inScope = piece.file === scope.file && piece.parent === scope.parent;
    const callers = !hasShortName && this.#tookOverCalls(old, piece);
    const alikeName = !hasShortName && nameLikeness(old.short, piece.short) >= 0.5;
    const position = inFile && inScope && old.follows === piece.follows;
    const needed = hasName ? NEEDED.name : inScope ? NEEDED.scope : hasShortName ? NEEDED.shortName : NEEDED.nothing;
    const margin = alike - needed + +callers * SIGNS.callers + +alikeName * SIGNS.alikeName +
      +position * SIGNS.position;

    // Code as slight as `pass` or `= 3` is like much other code, so it needs signs besides.
    const substance = Math.min(old.bag.substance, piece.bag.substance) - (old.group === "value" ? 1 : 0);
    const isTelling = hasName || callers || substance >= 4 ||
      (substance >= 2
        ? inScope || (alike === 1 && (hasShortName || substance === 3))
        : alike === 1 && position && (substance === 1 || alikeName));
    const holds = () =>
      margin >= 0 && isTelling && (hasName || callers || alike === 1 || this.#standsOut(old, piece, alike));
    return { piece, likeness: alike, margin, holds };
  }

  /** Neighbours are often alike, as tests and accessors are. A symbol's heir has what told it apart from them. */
  #standsOut(old: Piece, piece: Piece, alike: number): boolean {
    const neighbours = this.#stayed.get(old.file)!.filter((other) => !isInside(old, other) && !isInside(other, old));
    const usual = neighbours.filter(({ group }) => group === old.group)
      .reduce((most, { bag }) => Math.max(most, likeness(old.bag, bag)), 0);
    return alike - usual >= DISTINCT.gain * (1 - usual) &&
      keptOfOwn(old.bag, piece.bag, neighbours.map(({ bag }) => bag)) >= DISTINCT.kept;
  }

  /** Whether some line that used the old name now reads the same with the new one. */
  #tookOverCalls(old: Piece, piece: Piece): boolean {
    if (!this.#uses.has(old)) {
      const word = wordPattern(old.short);
      const lines = this.#removedLines.filter((line) => line.includes(old.short) && !old.lines.has(line));
      this.#uses.set(old, lines.map((line) => line.split(word)).filter((parts) => parts.length > 1));
    }
    return this.#uses.get(old)!.some((parts) => this.#addedLines.has(parts.join(piece.short)));
  }
}

const isInside = (inner: Piece, outer: Piece): boolean =>
  inner.file === outer.file && inner.name.startsWith(`${outer.name}.`);

/** Finds a name where it is a whole word. */
export function wordPattern(name: string): RegExp {
  return new RegExp(`(?<![\\w$])${RegExp.escape(name)}(?![\\w$])`, "g");
}
