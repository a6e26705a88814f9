import { Edit, type Node, type Point, type Tree } from "web-tree-sitter";
import { PassCache } from "./pass_cache.ts";
import { asInEditor, codeOf, load, type Loaded } from "./parser.ts";
import type { Piece } from "./reader.ts";
import { outlineOf } from "./recovery.ts";
import { referenceAt } from "./reference.ts";
import type { Outline, Position, Reference } from "./types.ts";

/** So much text is parsed in about a millisecond. */
const NEAR = 6000;

export async function openBuffer(grammar: string, text: string): Promise<ParsedBuffer> {
  return new ParsedBuffer(await load(grammar), text);
}

/** A text with its syntax tree, both kept up to date through edits. */
export class ParsedBuffer {
  outline: Outline;
  #text: string;
  /** The code in the text. */
  #source: string;
  /** The last tree that was finished, errors or not, with the edits since. The next parse starts from it. */
  #base: Tree;
  /** The tree of the text as it is. Where the parser gave up, it is made only when it is asked for. */
  #current: Tree | null;
  #statements = new PassCache<Piece>();
  #runs = new PassCache<Piece[]>();

  constructor(readonly language: Loaded, text: string) {
    this.#text = asInEditor(text);
    this.#source = codeOf(language, this.#text);
    this.#base = language.parse(this.#source);
    this.#current = this.#base.copy();
    this.outline = this.#read();
  }

  update(text: string): Outline {
    const before = this.#text;
    this.#text = asInEditor(text);
    if (this.#text === before) return this.outline;
    const source = codeOf(this.language, this.#text);
    const { mask = (same) => same, layout } = this.language.grammar;
    this.#base.edit(editBetween(mask(this.#source), mask(source), layout.blocks === "indent"));
    this.#source = source;
    this.#current?.delete();
    this.#current = this.language.tryParse(source, this.#base);
    if (this.#current) {
      this.#base.delete();
      this.#base = this.#current.copy();
    }
    return this.outline = this.#read();
  }

  get root(): Node {
    return (this.#current ??= this.language.parse(this.#source, this.#base)).rootNode;
  }

  referenceAt(position: Position): Reference | null {
    return referenceAt(this.root, position);
  }

  close(): void {
    this.#base.delete();
    this.#current?.delete();
  }

  #read(): Outline {
    const memo = this.#statements;
    const runs = this.#runs;
    const outline = outlineOf(this.#current, this.language, { text: this.#text, source: this.#source }, {
      fingerprints: true,
      memo,
      runs,
    });
    (outline.broken ? runs : memo).endPass();
    return outline;
  }
}

/** The one replacement that turns a text into another. */
function editBetween(before: string, after: string, isIndented: boolean): Edit {
  const shorter = Math.min(before.length, after.length);
  const start = longestMatch(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const tail = longestMatch(
    shorter - start,
    (from, to) => before.slice(-to, before.length - from) === after.slice(-to, after.length - from),
  );
  const end = after.length - tail;
  const newEndIndex = isIndented ? pastBlock(after, end) : end;
  const oldEndIndex = newEndIndex + before.length - after.length;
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

/**
 * Just past the first word after the indented block that holds an offset, if that is near. Once tree-sitter has read a
 * block's end anew, it reuses no definition that follows, up to the next plain statement, unless the edit reaches into one.
 */
function pastBlock(text: string, offset: number): number {
  const [indent] = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1))!;
  const next = indent && new RegExp(`\\n[ \\t]{0,${indent.length - 1}}[@\\w]+`).exec(text.slice(offset, offset + NEAR));
  return next ? offset + next.index + next[0].length : offset;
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
