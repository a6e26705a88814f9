import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";

/** Where code has gone. */
export interface Moves {
  /** Files that were renamed, by their old paths. */
  files: Map<string, string>;
  /** Symbols that went elsewhere than with their file, by their old anchors as they were spelled. */
  symbols: Map<string, Anchor>;
}

export const NO_MOVES: Moves = { files: new Map(), symbols: new Map() };

export function destination({ files, symbols }: Moves, place: Anchor): Anchor {
  return symbols.get(printAnchor(place)) ?? { file: files.get(place.file) ?? place.file, symbol: place.symbol };
}

export function hasMoved(moves: Moves, place: Anchor): boolean {
  return printAnchor(destination(moves, place)) !== printAnchor(place);
}

/** Places after the moves, each once. */
export function destinations(moves: Moves, places: Anchor[]): Anchor[] {
  return [...new Map(places.map((place) => destination(moves, place)).map((to) => [printAnchor(to), to])).values()];
}

/** The files whose notes the moves may bring into a file. */
export function sendersTo({ files, symbols }: Moves, file: string): string[] {
  const whole = [...files].filter(([, to]) => to === file).map(([from]) => from);
  const parts = [...symbols].filter(([, to]) => to.file === file).map(([from]) => parseAnchor(from).file);
  return [...new Set([...whole, ...parts])];
}

/** The same for the same moves. */
export function printMoves({ files, symbols }: Moves): string {
  return JSON.stringify([...files, ...symbols]);
}
