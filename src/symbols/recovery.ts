import type { Node, Tree } from "web-tree-sitter";
import { digest } from "./fingerprint.ts";
import type { Scope } from "./grammar.ts";
import { type Line, Page } from "./layout.ts";
import type { PassCache } from "./pass_cache.ts";
import type { Loaded } from "./parser.ts";
import { plainOutline, textFingerprint } from "./plain.ts";
import { FILE_SCOPE, join, moved, type Piece, Reader, type ReaderOptions, scopeInside } from "./reader.ts";
import { completed } from "./secondary.ts";
import { type Frame, skeletons } from "./skeleton.ts";
import type { CodeSymbol, Outline, Position } from "./types.ts";

/** A longer block is read member by member at once, so that an edit in it costs only one member's parse. */
const LARGE = 8_000;
const MAX_DEPTH = 20;

export interface RecoveryOptions extends Pick<ReaderOptions, "fingerprints" | "memo" | "visit"> {
  /** Pieces by the text of a run of lines, placed as if it began the file. */
  runs?: PassCache<Piece[]>;
}

interface Block {
  node: Node;
  scope: Scope;
}

/** The text that puts a statement in its place, and the number of blocks that it opens. */
interface Context extends Frame {
  depth: number;
}

/** The outline of a file's text, given its `codeOf` and what `tryParse` made of that. */
export function outlineOf(
  tree: Tree | null,
  language: Loaded,
  { text, source }: { text: string; source: string },
  options: RecoveryOptions,
): Outline {
  const { fingerprints } = options;
  if (source !== text && source.trim() === "") return plainOutline(text, fingerprints);
  const pieces = piecesOf(tree, language, source, options);
  const symbols = completed(pieces.flatMap((piece) => piece.symbols), language.grammar, source, (other) => {
    const tree = language.tryParse(other);
    try {
      return piecesOf(tree, language, other, { ...options, visit: undefined }).flatMap((piece) => piece.symbols);
    } finally {
      tree?.delete();
    }
  });
  // What lies round the code is part of the file too.
  const fingerprint = !fingerprints ? "" : source === text ? join(pieces, "full") : textFingerprint(text);
  return { symbols, fingerprint, broken: !tree || tree.rootNode.hasError };
}

function piecesOf(tree: Tree | null, language: Loaded, source: string, options: RecoveryOptions): Piece[] {
  return !tree || tree.rootNode.hasError
    ? new Recovery(language, source, options).read()
    : new Reader(language, source, options).block(tree.rootNode, FILE_SCOPE);
}

/**
 * Reads a file that has a syntax error. A parser's own recovery can lose all that follows an open bracket, and gives
 * other results after an edit than from scratch. So the file is cut up by its indentation, and each part parsed alone.
 */
class Recovery {
  readonly #page: Page;

  constructor(readonly language: Loaded, source: string, readonly options: RecoveryOptions) {
    this.#page = new Page(source, language.grammar.layout);
  }

  read(): Piece[] {
    return this.#block(this.#page.lines, { open: this.#page.layout.prologue ?? "", close: "", depth: 0 });
  }

  #block(lines: Line[], context: Context): Piece[] {
    const { runs } = this.options;
    const key = `${context.open}\0${context.close}`;
    return this.#page.split(lines).flatMap((run) => {
      const text = this.#page.text.slice(run[0].start, run[run.length - 1].stop);
      const { row } = run[0];
      const byMembers = text.length > LARGE && this.#fromSkeleton(run, text, context, true);
      if (byMembers) return byMembers;
      if (!runs) return this.#run(run, text, context);
      return shift(runs.get(key, text, () => shift(this.#run(run, text, context), -row)), row);
    });
  }

  #run(run: Line[], text: string, context: Context): Piece[] {
    const read = (block: Block, source: string) =>
      new Reader(this.language, source, this.options).block(block.node, block.scope);
    const guessed = () => this.#parse(text, run, context, false, read)?.flatMap((piece) => piece.symbols) ?? [];
    const clean = this.#parse(text, run, context, true, read);
    if (clean) return clean;
    const pieces = this.#fromSkeleton(run, text, context, false);
    if (!pieces) return [{ ...this.#unread(text), symbols: guessed() }];
    // The header of an object says nothing of its methods.
    const last = pieces.findLast((piece) => piece.symbols.length > 0);
    if (this.language.grammar.readSecondary && last?.symbols.length === 1 && last.symbols[0].kind === "constant") {
      last.symbols = last.symbols.concat(guessed().filter(({ secondary }) => secondary));
    }
    return pieces;
  }

  /** Parses text in place of a run, and moves the pieces that `use` finds to the run's lines. */
  #parse(
    text: string,
    run: Line[],
    context: Context,
    clean: boolean,
    use: (block: Block, source: string) => Piece[] | null,
  ) {
    const source = `${context.open}${text}\n${context.close}\n`;
    const tree = clean ? this.language.tryParse(source) : this.language.parse(source);
    try {
      if (!tree || clean && tree.rootNode.hasError) return null;
      let block: Block | null = { node: tree.rootNode, scope: FILE_SCOPE };
      for (let depth = 0; block && depth < context.depth; depth++) block = this.#lastBlockIn(block);
      const pieces = block && use(block, source);
      return pieces && shift(pieces, run[0].row - context.open.split("\n").length + 1);
    } finally {
      tree?.delete();
    }
  }

  #lastBlockIn({ node, scope }: Block): Block | null {
    const entry = node.children.flatMap((each) => this.language.grammar.read(each, scope)).findLast((each) =>
      each.block
    );
    return entry ? { node: entry.block!, scope: scopeInside(entry, scope) } : null;
  }

  /** Reads a definition from its header alone, and then its members. With `intact`, only a sound header of a block will do. */
  #fromSkeleton(run: Line[], text: string, context: Context, intact: boolean): Piece[] | null {
    const { fingerprints } = this.options;
    const candidates = skeletons(this.#page, run).filter(({ repaired }) => !(intact && repaired));
    for (const clean of intact ? [true] : [true, false]) {
      for (const { open, close, filler, members } of candidates) {
        let inner: Piece[] | undefined;
        let own: CodeSymbol | undefined;
        const pieces = this.#parse(open + filler + close, run, context, clean, (block, source) => {
          const body = context.depth < MAX_DEPTH ? this.#lastBlockIn(block)?.node : undefined;
          if (intact && !body) return null;
          const inside = { open: context.open + open, close: `${close}\n${context.close}`, depth: context.depth + 1 };
          inner = body && this.#block(members, inside);
          const substitute = (node: Node) =>
            node.id === body?.id ? inner!.map((each) => ({ ...each, symbols: [] })) : undefined;
          const found = new Reader(this.language, source, { fingerprints, substitute, primaryOnly: true }).block(
            block.node,
            block.scope,
          );
          return body || found.some((piece) => piece.symbols.length > 0) ? found : null;
        });
        if (!pieces) continue;
        const last = pieces.findLast((piece) => piece.symbols.length > 0) ?? pieces[pieces.length - 1];
        if ((own = last.symbols.at(-1))) own.range.end = this.#endOf(run);
        if (inner) last.symbols = last.symbols.concat(inner.flatMap((piece) => piece.symbols));
        else if (own && fingerprints) {
          last.full = this.#unread(text).full;
          own.fingerprint = this.#unread(text, own.name.split(".").pop()).full;
        }
        return pieces;
      }
    }
    return null;
  }

  /** A piece for text that does not parse, hashed by its words. */
  #unread(text: string, ownName?: string): Piece {
    const tokens = this.options.fingerprints ? this.#page.tokens(text) : [];
    const full = digest(tokens.map(({ text }) => text === ownName ? "" : text.replaceAll("\r", "")));
    return { symbols: [], line: 0, summary: full, full };
  }

  #endOf(run: Line[]): Position {
    const last = run[run.length - 1];
    const rows = this.#page.text.slice(last.start, last.end).split("\n");
    return { line: last.row + rows.length - 1, character: rows[rows.length - 1].length };
  }
}

function shift(pieces: Piece[], lines: number): Piece[] {
  return pieces.map((piece) => moved(piece, lines));
}
