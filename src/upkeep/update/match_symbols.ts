/** Which new symbol a vanished one became. A wrong home is worse than none, so every rule here leans towards doubt. */
import { lastPart } from "../../code/renames/words.ts";
import { likeness } from "./likeness.ts";
import type { Piece } from "./pieces.ts";
import { isInside, type Pairing, pairingsOf, type Scope } from "./signs.ts";
import { type FilePair, type Scene, sceneOf } from "./scene.ts";

export interface SymbolMatch {
  piece: Piece;
  likeness: number;
  sure: boolean;
}

/** How far the best match's score must lead every other. */
const LEAD = 1;
/** From this likeness on, a symbol of the same short name is no namesake by chance. */
const KINDRED = 0.4;
/** By this much, code under its own name may be less alike than code under another. */
const NEARLY = 0.25;
/** With this many words of its own, an exact copy is no accident. */
const TELLING = 4;

export class SymbolMatcher {
  #matches = new Map<Piece, SymbolMatch[]>();
  #pairings = new Map<Piece, Pairing[]>();

  private constructor(private scene: Scene) {}

  static async of(pairs: FilePair[]): Promise<SymbolMatcher> {
    return new SymbolMatcher(await sceneOf(pairs));
  }

  /** Best first. Only the first can be sure. */
  matchesOf(file: string, name: string): SymbolMatch[] {
    const old = this.scene.gone.find((piece) => piece.file === file && piece.name === name);
    if (!old) return [];
    return this.#matches.get(old) ?? this.#matches.set(old, this.#rank(old)).get(old)!;
  }

  #rank(old: Piece): SymbolMatch[] {
    const heir = this.#heirOf(old);
    if (heir) return [{ piece: heir, likeness: likeness(old.bag, heir.bag), sure: true }];
    const all = this.#pairingsOf(old);
    // Code that took its name along has moved, whatever look-alike stands where it was.
    const likest = all.reduce((most, { likeness }) => Math.max(most, likeness), 0);
    const isMoved = ({ piece, score, likeness }: Pairing) =>
      piece.short === old.short && score >= 0 && likest - likeness < NEARLY;
    const moved = all.filter(isMoved);
    const ranked = [...moved, ...all.filter((pairing) => !isMoved(pairing))];
    // One that has only added to the name is no look-alike by chance.
    const isExtended = ({ piece: { short }, score }: Pairing) =>
      short !== old.short && short.includes(old.short) && score >= moved[0].score - LEAD;
    const sure = ranked.length > 0 &&
      this.#isSure(old, moved.length > 0 ? [...moved, ...all.filter(isExtended)] : ranked);
    return ranked.map(({ piece, likeness }, index) => ({ piece, likeness, sure: sure && index === 0 }));
  }

  #isSure(old: Piece, [best, ...others]: Pairing[]): boolean {
    if (best.score < 0) return false;
    const isCopied = best.likeness === 1 && best.piece.bag.substance >= TELLING;
    const isClose = (other: Pairing) => best.score - other.score < (isCopied && other.likeness < 1 ? 0 : LEAD);
    // Copies of one function under one name can all become the one that replaces them.
    const isCopy = (other: Piece, piece: Piece) =>
      other.short === old.short && old.short === piece.short && old.group !== "type";
    // The name went one way and the code another, as when a function becomes a wrapper round its old body.
    const hasName = ({ piece, likeness }: Pairing) =>
      best.piece.short !== old.short && piece.short === old.short && piece.group === old.group &&
      (piece.name === old.name || likeness >= KINDRED || piece.bag.weights.has(best.piece.short));
    const isTaken = ({ piece, score }: Pairing) =>
      this.#claimsOn(piece, old).some((claim) =>
        claim.isFirst && !isCopy(claim.by, piece) && claim.score > Math.max(score, 0)
      );
    if (others.some((other) => (isClose(other) || hasName(other)) && !isTaken(other))) return false;
    return !this.#claimsOn(best.piece, old).some((claim) =>
      claim.isFirst && !isCopy(claim.by, best.piece) && isClose(claim)
    );
  }

  /** How each vanished symbol but one would fit a new one, and whether it has no better home. */
  #claimsOn(piece: Piece, besides: Piece): (Pairing & { by: Piece; isFirst: boolean })[] {
    return this.scene.gone.flatMap((by) => {
      if (by === besides || isInside(by, besides) || !isAkin(by, piece) || this.#heirOf(by)) return [];
      const ranked = this.#pairingsOf(by);
      const claim = ranked.find((pairing) => pairing.piece === piece);
      return claim ? [{ ...claim, by, isFirst: claim.score >= ranked[0].score }] : [];
    });
  }

  #pairingsOf(old: Piece): Pairing[] {
    const known = this.#pairings.get(old);
    return known ?? this.#pairings.set(old, pairingsOf(this.scene, old, this.#scopeOf(old))).get(old)!;
  }

  #scopeOf(old: Piece): Scope {
    const namesakes = this.scene.gone.filter(({ name }) => name === old.parent);
    // Go and Rust let a type's methods stand in another file.
    const isLocal = this.scene.stayed.get(old.file)!.some(({ name }) => name === old.parent);
    const owner = namesakes.find(({ file }) => file === old.file) ??
      (namesakes.length === 1 && !isLocal ? namesakes[0] : undefined);
    const match = owner && this.#typeMatch(owner);
    const file = this.scene.successors.get(old.file)?.file;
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
    return this.scene.born.find((piece) => piece.file === file && piece.parent === parent && piece.short === short);
  }
}

/** Whether a pair is worth weighing as a rival. */
function isAkin(old: Piece, piece: Piece): boolean {
  return old.short === piece.short || (old.group === piece.group && likeness(old.bag, piece.bag) >= KINDRED);
}
