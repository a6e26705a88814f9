import type { Node, Point } from "web-tree-sitter";
import { hash } from "../hash.ts";
import { detached } from "../text.ts";
import { digest, outside, type OwnName, type Span, spell, within } from "./fingerprint.ts";
import type { Entry, Scope } from "./grammar.ts";
import type { PassCache } from "./pass_cache.ts";
import type { Loaded } from "./parser.ts";
import { copySyntax, flatten, HOLE, SHAPE, type Syntax } from "./syntax.ts";
import type { CodeSymbol, Position, Range } from "./types.ts";

/** What one statement yields. It depends only on the statement's text and scope, so it can be reused as lines shift. */
export interface Piece {
  symbols: CodeSymbol[];
  /** The line that the statement was on when `symbols` were placed. */
  line: number;
  /** Its part in the fingerprint of the enclosing type: all but the bodies of its symbols. */
  summary: string;
  /** Its part in the fingerprint of the file. */
  full: string;
}

export interface ReaderOptions {
  fingerprints: boolean;
  memo?: PassCache<Piece>;
  primaryOnly?: boolean;
  /** Pieces to use in place of reading a block. */
  substitute?(block: Node): Piece[] | undefined;
  /** Sees each symbol with its nodes, and its tokens if fingerprints are on. */
  visit?(symbol: CodeSymbol, node: Node, body: Node | null, tokens: string[]): void;
}

export const FILE_SCOPE: Scope = { owner: null, inType: false };
const PUNCTUATION = new Set(["{", "}", ";", ",", ":"]);
/** Blocks nested deeper than this (a long `#elif` chain) are hashed but not searched, to spare the stack. */
const MAX_DEPTH = 200;

/** Turns the statements of a syntax tree into symbols and fingerprints. */
export class Reader {
  #depth = 0;

  constructor(readonly language: Loaded, readonly source: string, readonly options: ReaderOptions) {}

  block(block: Node, scope: Scope): Piece[] {
    const { grammar, roles } = this.language;
    const pieces: Piece[] = [];
    const context = `${scope.owner} ${scope.inType} ${scope.local} ${scope.exposed} ${scope.secondary} `;
    let prefixes: Node[] = [];
    this.#depth++;
    for (const node of block.children) {
      const id = node.typeId;
      const type = this.language.types[id];
      if (roles[id] === "comment" || PUNCTUATION.has(type)) continue;
      if (grammar.prefixes?.includes(type)) prefixes.push(node);
      else {
        pieces.push(this.#remembered([...prefixes, node], scope, context + type));
        prefixes = [];
      }
    }
    if (prefixes.length > 0) pieces.push(this.#statement(prefixes, scope));
    this.#depth--;
    return pieces;
  }

  #remembered(nodes: Node[], scope: Scope, context: string): Piece {
    const { memo } = this.options;
    // With an error in it, the same text can parse in several ways.
    if (!memo || nodes.some((node) => node.hasError)) return this.#statement(nodes, scope);
    const { row, column } = nodes[0].startPosition;
    const text = this.source.slice(nodes[0].startIndex, nodes[nodes.length - 1].endIndex);
    // Keeping every version of a huge class would cost more than putting it together from its members.
    if (text.length > 16_000 && this.#entries(nodes, scope).some((entry) => entry.block)) {
      return this.#statement(nodes, scope);
    }
    const piece = memo.get(context + column, text, () => this.#statement(nodes, scope));
    return moved(piece, row - piece.line);
  }

  #entries(nodes: Node[], scope: Scope): Entry[] {
    if (this.#depth > MAX_DEPTH) return [];
    const node = nodes[nodes.length - 1];
    return node.isError ? [{ block: node }] : this.language.grammar.read(node, scope);
  }

  #statement(nodes: Node[], scope: Scope): Piece {
    const entries = this.#entries(nodes, scope);
    const piece = this.#piece(nodes, entries, scope);
    if (this.options.primaryOnly || this.#depth > MAX_DEPTH) return piece;
    const found = this.language.grammar.readSecondary?.(nodes[nodes.length - 1], scope);
    if (!found?.length) return piece;
    const idOf = ({ name, block }: Entry) => (name ?? block)?.id;
    const seen = new Set(entries.map(idOf));
    const others = found.filter((entry) => !seen.has(idOf(entry)) && seen.add(idOf(entry)));
    if (others.length === 0) return piece;
    const { symbols } = this.#piece(nodes, others, { owner: scope.owner, inType: scope.inType, secondary: true });
    return { ...piece, symbols: piece.symbols.concat(symbols).sort(bySource) };
  }

  #piece(nodes: Node[], entries: Entry[], scope: Scope): Piece {
    const { fingerprints, substitute, visit } = this.options;
    const last = nodes[nodes.length - 1];
    const piece: Piece = { symbols: [], line: nodes[0].startPosition.row, summary: "", full: "" };
    const tokens = fingerprints ? this.#tokens(nodes, entries) : [];
    const blocks = new Map<number, Piece[]>();
    const summaryOf = (hole: Syntax) => join(blocks.get(hole.start), "summary");

    for (const entry of entries) {
      const first = entry.first ?? entry.node ?? nodes[0];
      const symbol = entry.name && describe(entry, entry.name, scope, first, entry.node ?? last);
      if (symbol) piece.symbols.push(symbol);
      if (entry.block) {
        const members = substitute?.(entry.block) ?? this.block(entry.block, scopeInside(entry, scope));
        blocks.set(entry.block.startIndex, members);
        for (const member of members) for (const each of member.symbols) piece.symbols.push(each);
      }
      if (!symbol) continue;
      const own = entry.node ? within(tokens, { start: first.startIndex, end: entry.node.endIndex }) : tokens;
      const name = fingerprints ? this.#ownName(entry, symbol) : null;
      symbol.fingerprint = digest(spell(own, name, summaryOf));
      if (visit) {
        const whole = entry.block && fingerprints ? this.#tokens(entry.node ? [entry.node] : nodes, []) : own;
        visit(symbol, entry.node ?? last, entry.body ?? null, spell(whole.filter(isSourceText), name, summaryOf));
      }
    }

    if (fingerprints) {
      piece.full = digest(spell(tokens, null, (hole) => join(blocks.get(hole.start), "full")));
      if (scope.owner !== null) {
        const bodies = entries.flatMap(({ name, body }) => name && body ? [spanOf(body)] : []);
        const owner = { text: lastPart(scope.owner), bare: true, qualifiers: [] };
        piece.summary = digest(spell(outside(tokens, bodies), owner, summaryOf));
      }
    }
    return piece;
  }

  #tokens(nodes: Node[], entries: Entry[]): Syntax[] {
    const holes = new Set(entries.flatMap(({ block }) => block ? [block.id] : []));
    const tokens: Syntax[] = [];
    for (const node of nodes) {
      const copy = copySyntax(node, this.source, this.language, holes);
      if (copy.children[0] && !this.language.grammar.isInert?.(copy.children[0])) flatten(copy, tokens);
    }
    return tokens;
  }

  #ownName(entry: Entry, symbol: CodeSymbol): OwnName {
    return {
      text: entry.name!.text,
      at: spanOf(entry.name!),
      bare: symbol.kind !== "method" || !!this.language.grammar.implicitSelf,
      qualifiers: [entry.receiver, symbol.parent ? lastPart(symbol.parent) : undefined].filter(Boolean),
    };
  }
}

function isSourceText({ type }: Syntax): boolean {
  return type !== SHAPE && type !== HOLE;
}

function describe(entry: Entry, name: Node, scope: Scope, first: Node, last: Node): CodeSymbol {
  const parent = qualify(scope.owner, entry.owner);
  const written = qualify(parent, entry.label ?? name.text)!;
  return {
    // Anchors spell `::` as a dot, as in the shell's `log::info`.
    name: detached(written.replaceAll("::", ".")),
    kind: entry.kind === "function" && (scope.inType || entry.owner && !entry.namespace) ? "method" : entry.kind!,
    parent: parent && detached(parent),
    range: { start: positionOf(first.startPosition), end: positionOf(last.endPosition) },
    nameRange: rangeOf(name),
    fingerprint: "",
    ...(scope.secondary || written.includes("::")) && { secondary: true },
  };
}

export function scopeInside(entry: Entry, scope: Scope): Scope {
  if (entry.local) return { ...scope, local: true, exposed: entry.exposed && (!scope.local || scope.exposed) };
  if (!entry.name && !entry.owner) return scope;
  const owner = qualify(qualify(scope.owner, entry.owner), entry.label ?? entry.name?.text);
  return { owner, inType: !entry.namespace, secondary: scope.secondary };
}

export function bySource({ range: { start: a } }: CodeSymbol, { range: { start: b } }: CodeSymbol): number {
  return a.line - b.line || a.character - b.character;
}

function qualify(outer: string | null, inner: string | undefined): string | null {
  return outer && inner ? `${outer}.${inner}` : inner || outer;
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

function positionOf({ row, column }: Point): Position {
  return { line: row, character: column };
}

export function rangeOf(node: Node): Range {
  return { start: positionOf(node.startPosition), end: positionOf(node.endPosition) };
}

/** One hash for a run of statements. */
export function join(pieces: Piece[] = [], part: "summary" | "full"): string {
  return hash(pieces.map((piece) => piece[part]).join(""));
}

/** The same piece, some lines further down. */
export function moved(piece: Piece, lines: number): Piece {
  if (lines === 0 || piece.symbols.length === 0) return piece;
  const move = ({ start, end }: Range): Range => ({
    start: { line: start.line + lines, character: start.character },
    end: { line: end.line + lines, character: end.character },
  });
  const symbols = piece.symbols.map((each) => ({ ...each, range: move(each.range), nameRange: move(each.nameRange) }));
  return { ...piece, symbols, line: piece.line + lines };
}
