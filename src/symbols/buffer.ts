import { Edit, type Point, type Tree } from "web-tree-sitter";
import { PassCache } from "./pass_cache.ts";
import { asInEditor, load, type Loaded } from "./parser.ts";
import type { Piece } from "./reader.ts";
import { outlineOf } from "./recovery.ts";
import { referenceAt } from "./reference.ts";
import type { Outline, Position, Reference } from "./types.ts";

export async function openBuffer(grammar: string, text: string): Promise<ParsedBuffer> {
  return new ParsedBuffer(await load(grammar), text);
}

/** A text with its syntax tree, both kept up to date through edits. */
export class ParsedBuffer {
  outline: Outline;
  #source: string;
  /** The last tree without errors, if there has been one, with the edits since. The next parse starts from it. */
  #base: Tree;
  /** The tree of the text as it is. While that has errors, it is made only when it is asked for. */
  #current: Tree | null;
  #statements = new PassCache<Piece>();
  #runs = new PassCache<Piece[]>();

  constructor(readonly language: Loaded, text: string) {
    this.#source = asInEditor(text);
    this.#base = language.parse(this.#source);
    this.#current = this.#base.copy();
    this.outline = this.#read();
  }

  update(text: string): Outline {
    const source = asInEditor(text), { mask = (same) => same } = this.language.grammar;
    if (source === this.#source) return this.outline;
    this.#base.edit(editBetween(mask(this.#source), mask(source)));
    this.#source = source;
    this.#current?.delete();
    this.#current = this.language.tryParse(source, this.#base);
    if (this.#current && (!this.#current.rootNode.hasError || this.#base.rootNode.hasError)) {
      this.#base.delete();
      this.#base = this.#current.copy();
    }
    return this.outline = this.#read();
  }

  referenceAt(position: Position): Reference | null {
    this.#current ??= this.language.parse(this.#source, this.#base);
    return referenceAt(this.#current.rootNode, position);
  }

  close(): void {
    this.#base.delete();
    this.#current?.delete();
  }

  #read(): Outline {
    const memo = this.#statements, runs = this.#runs;
    const outline = outlineOf(this.#current, this.language, this.#source, { fingerprints: true, memo, runs });
    (outline.broken ? runs : memo).endPass();
    return outline;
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
