import { Language, type ParseOptions, Parser, type Tree } from "web-tree-sitter";
import { packageFolder } from "../installation.ts";
import { LARGE_SOURCE } from "../limits.ts";
import type { Grammar } from "./grammar.ts";
import { loadGrammar } from "./registry.ts";

/** A grammar that is ready to parse. */
export interface Loaded {
  grammar: Grammar;
  /** By node type id. */
  roles: Role[];
  types: string[];
  /** The caller deletes the tree. */
  parse(text: string, old?: Tree): Tree;
  /** As `parse`, but it may give up at a syntax error, since recovering from one can be very slow. */
  tryParse(text: string, old?: Tree): Tree | null;
}

export type Role = "code" | "comment" | "literal";

const COMMENT = /comment$|^line_continuation$/;
const LITERAL = /string|heredoc_body|nowdoc|^char(acter)?(_literal)?$|^rune_literal$|^regex|^jsx_text$/;
/** The parser copies all that it is handed, and after an edit it reads only a little at each of many places. */
const READ_AHEAD = 1024;
/** The trees of so many texts of each language are kept, if they are long enough to take milliseconds to parse. */
const TREES_KEPT = 4;
const WORTH_KEEPING = 20_000;

const loaded = new Map<string, Promise<Loaded>>();
let runtime: Promise<void> | undefined;

export function load(name: string): Promise<Loaded> {
  return loaded.get(name) ?? loaded.set(name, loadAnew(name)).get(name)!;
}

async function loadAnew(name: string): Promise<Loaded> {
  const grammar = await loadGrammar(name);
  await (runtime ??= Parser.init({ wasmBinary: readPackaged("web-tree-sitter", "web-tree-sitter.wasm").buffer }));
  const language = await Language.load(readPackaged(...grammar.wasm));
  const parser = new Parser().setLanguage(language);
  const roles = Array.from(language.types, (type = ""): Role => {
    if (COMMENT.test(type)) return "comment";
    return LITERAL.test(type) && !grammar.templates?.includes(type) ? "literal" : "code";
  });
  function parse(source: string, old?: Tree, options?: ParseOptions): Tree | null {
    const text = grammar.mask?.(source) ?? source;
    parser.reset();
    return parser.parse((index) => text.slice(index, readEnd(text, index)), old, options);
  }
  // Outlines, names and calls are read from the same text, one after another.
  const recent = new Map<string, Tree>();
  function parseOnce(source: string, old?: Tree, options?: ParseOptions): Tree | null {
    if (old || source.length < WORTH_KEEPING || source.length > LARGE_SOURCE) return parse(source, old, options);
    const tree = recent.get(source)?.copy() ?? parse(source, old, options);
    if (!tree || recent.has(source) || tree.rootNode.hasError) return tree;
    recent.set(source, tree.copy());
    if (recent.size > TREES_KEPT) {
      const [[text, oldest]] = recent;
      oldest.delete();
      recent.delete(text);
    }
    return tree;
  }
  return {
    grammar,
    roles,
    types: language.types,
    parse: (text, old) => parseOnce(text, old)!,
    tryParse: (text, old) => parseOnce(text, old, { progressCallback: ({ hasError }) => hasError }),
  };
}

/** Never between the halves of a surrogate pair. */
function readEnd(text: string, index: number): number {
  const end = index + READ_AHEAD;
  return (text.charCodeAt(end) & 0xfc00) === 0xdc00 ? end + 1 : end;
}

function readPackaged(name: string, file: string): Uint8Array<ArrayBuffer> {
  return Deno.readFileSync(`${packageFolder(name)}/${file}`);
}

/** LSP ends a line at a lone carriage return, and tree-sitter does not. Offsets stay as they are. */
export function withoutLoneReturns(text: string): string {
  return text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
}

/** The text as an editor holds it, where a BOM takes up no column. */
export function asInEditor(text: string): string {
  return withoutLoneReturns(text.startsWith("\uFEFF") ? text.slice(1) : text);
}

/** What there is to parse in a text. A binary file, such as a video named `.ts`, has nothing. */
export function codeOf({ grammar }: Loaded, text: string): string {
  return text.slice(0, 8000).split("\0", 5).length === 5 ? "" : grammar.code?.(text) ?? text;
}
