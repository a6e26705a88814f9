import { Edit, type Point, type Tree } from "web-tree-sitter";
import { Memo } from "./memo.ts";
import { load, type Loaded, withPlainLineEnds } from "./parser.ts";
import { FILE_SCOPE, type Piece, Reader, toOutline } from "./reader.ts";
import { referenceAt } from "./reference.ts";
import type { Outline, Position, Reference } from "./types.ts";

export async function openBuffer(grammar: string, text: string): Promise<ParsedBuffer> {
  return new ParsedBuffer(await load(grammar), text);
}

/** A text with its syntax tree, both kept up to date through edits. */
export class ParsedBuffer {
  outline: Outline;
  #source: string;
  #tree: Tree;
  #statements = new Memo<Piece>();

  constructor(readonly language: Loaded, text: string) {
    this.#source = withPlainLineEnds(text);
    this.#tree = language.parse(this.#source);
    this.outline = this.#read();
  }

  update(text: string): Outline {
    const source = withPlainLineEnds(text);
    if (source === this.#source) return this.outline;
    const old = this.#tree;
    old.edit(editBetween(this.#source, source));
    this.#tree = this.language.parse(source, old);
    this.#source = source;
    old.delete();
    return this.outline = this.#read();
  }

  referenceAt(position: Position): Reference | null {
    return referenceAt(this.#tree.rootNode, position);
  }

  close(): void {
    this.#tree.delete();
  }

  #read(): Outline {
    const root = this.#tree.rootNode, memo = this.#statements;
    const pieces = new Reader(this.language, this.#source, { fingerprints: true, memo }).block(root, FILE_SCOPE);
    memo.endPass();
    return toOutline(pieces, root.hasError);
  }
}

/** The one replacement that turns a text into another. */
function editBetween(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  const start = longestMatch(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const tail = longestMatch(
    shorter - start,
    (from, to) => before.slice(-to, before.length - from) === after.slice(-to, after.length - from),
  );
  const oldEndIndex = before.length - tail, newEndIndex = after.length - tail;
  const startPosition = advance({ row: 0, column: 0 }, before, 0, start);
  return new Edit({
    startIndex: start,
    oldEndIndex,
    newEndIndex,
    startPosition,
    oldEndPosition: advance(startPosition, before, start, oldEndIndex),
    newEndPosition: advance(startPosition, after, start, newEndIndex),
  });
}

/** Compares by slices, which is many times quicker than by characters. */
function longestMatch(limit: number, same: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 4096; step >= 1; step >>= 4) {
    while (length + step <= limit && same(length, length + step)) length += step;
  }
  return length;
}

function advance({ row, column }: Point, text: string, from: number, to: number): Point {
  let lineStart = from - column;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) {
    row++;
    lineStart = at + 1;
  }
  return { row, column: to - lineStart };
}
