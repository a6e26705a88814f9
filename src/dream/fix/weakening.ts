/** Whether a test file still holds all that it held. It may gain tests, imports and cases, and be laid out anew. */
import { extname } from "node:path";
import { oneLine, shorten } from "../../format/claim.ts";
import { hasGrammar, type Node, withTree } from "../../symbols/mod.ts";

/** A syntax tree without its layout, comments and separators. */
interface Shape {
  type: string;
  text: string;
  line: number;
  /** A list whose members a runner makes a test each. */
  isCases: boolean;
  children: Shape[];
}

/** Lists of declarations, imports or cases, which may gain a member anywhere. */
const OPEN_LIST =
  /^(?:program|module|source_file|translation_unit|compilation_unit|chunk|class_body|declaration_list|template_body|named_imports|import_clause|import_from_statement|import_spec_list|import_list|use_list|object_pattern)$/;
const TABLE = /^(?:array|list|literal_value|array_expression)$/;
const TAKES_CASES = /\b(?:parametrize|each)$/;
const MAPPING = /^(?:object|dictionary)$/;
const BLOCK = /^(?:statement_block|block|statement_list|statements|body_statement|compound_statement)$/;
/** What may come before an old statement of a block: another test or check, or a new name. */
const HARMLESS =
  /^(?:await\s+)?(?:@|(?:const|let|def|async def|function|class)\b|(?:self\.)?assert|(?:expect|test|it|describe|t\.test|t\.step|t\.Run)\b)/;
/** A new name must not take the place of one that the old statements use. */
const NEW_NAME = /^(?:const|let|def|async def|function|class)\s+(\w+)/;
const IMPORT = /^(?:import|use)_/;
const NOISE = /^[,;"'`]$|comment|^string_(?:start|end)$/;

/** The first thing of the old text that the new one has lost or altered, in words; null where there is none. */
export async function lossIn(file: string, old: string, now: string): Promise<string | null> {
  if (old.trim() === "") return null;
  if (!hasGrammar(file)) return lostLine(old, now);
  const before = await withTree(file, old, shapeOf);
  const after = await withTree(file, now, shapeOf);
  const lost = firstLost(before, after) ?? redefined(before, after);
  return lost && quoted(lost.line, lost.text);
}

/** Tests inside code: a Python example with its output, and a fenced block in Rust's documentation. */
const DOCTESTS: Record<string, RegExp> = {
  ".py": /^[ \t]*>>> .*(?:\n(?![ \t]*(?:>>> |"""|'''|$)).*)*/gm,
  ".rs": /^[ \t]*\/\/[/!] ?```.*(?:\n[ \t]*\/\/[/!].*)*?\n[ \t]*\/\/[/!] ?```/gm,
};

/** As `lossIn`, for the examples in a file of code. They may move, and be indented anew. */
export function lostDoctest(file: string, old: string, now: string): string | null {
  const pattern = DOCTESTS[extname(file)];
  if (!pattern) return null;
  const examplesIn = (text: string) => [...text.replaceAll("\r\n", "\n").matchAll(pattern)];
  const kept = Map.groupBy(examplesIn(now), ([text]) => oneLine(text));
  const lost = examplesIn(old).find(([text]) => !kept.get(oneLine(text))?.pop());
  return lost ? quoted(lost.input.slice(0, lost.index).split("\n").length - 1, lost[0]) : null;
}

function quoted(line: number, text: string): string {
  return `line ${line + 1} (${shorten(oneLine(text), 80)})`;
}

function lostLine(old: string, now: string): string | null {
  const linesOf = (text: string) => text.split("\n").map((line) => line.trim().replace(/,$/, ""));
  const kept = linesOf(now);
  let at = 0;
  for (const [index, line] of linesOf(old).entries()) {
    if (line && (at = kept.indexOf(line, at) + 1) === 0) return quoted(index, line);
  }
  return null;
}

function shapeOf(node: Node): Shape {
  const isBracket = (type: string) => OPEN_LIST.test(node.type) && /^[()]$/.test(type);
  const children = node.children.filter((child) => child && !NOISE.test(child.type) && !isBracket(child.type));
  // A grammar may leave the plain parts of a string out of its children.
  const isLeaf = /^(?:string_content|\w*string_literal)$/.test(node.type);
  const { type, text, startPosition } = node;
  const isCases = TABLE.test(type) && TAKES_CASES.test(node.parent?.parent?.childForFieldName("function")?.text ?? "");
  const shapes = isLeaf ? [] : children.map((child) => shapeOf(child!));
  return { type, text, line: startPosition.row, isCases, children: shapes };
}

function firstLost(old: Shape, now: Shape): Shape | null {
  if (old.type !== now.type) return old;
  if (old.text === now.text) return null;
  if (IMPORT.test(old.type)) return wordsOf(old).isSubsetOf(wordsOf(now)) ? null : old;
  if (old.children.length === 0) return now.children.length === 0 && /string$/.test(old.type) ? null : old;
  const isBlock = BLOCK.test(old.type);
  const mayGrow = isBlock || OPEN_LIST.test(old.type) || old.isCases || (TABLE.test(old.type) && isTable(old)) ||
    (MAPPING.test(old.type) && gainsOnlyCases(old, now));
  if (!mayGrow && old.children.length !== now.children.length) return old;
  let next = 0;
  for (const child of old.children) {
    const candidates = now.children.slice(next, mayGrow ? undefined : next + 1);
    const found = candidates.findIndex((candidate) => !firstLost(child, candidate));
    if (found < 0) {
      const altered = candidates.find((candidate) => opening(candidate) === opening(child));
      return child.text.includes("\n") && altered ? firstLost(child, altered) : mayGrow ? child : old;
    }
    const isReached = child.type === "}" || candidates.slice(0, found).every((added) => isHarmless(added, old));
    if (isBlock && !isReached) return child;
    next += found + 1;
  }
  return null;
}

/** A long statement that still opens in the same way is searched for the line that it has lost. */
function opening({ text }: Shape): string {
  return text.split("\n", 1)[0].trim();
}

function isHarmless({ text }: Shape, block: Shape): boolean {
  const name = NEW_NAME.exec(text)?.[1];
  return HARMLESS.test(text) && !(name && new RegExp(`\\b${name}[(.]`).test(block.text));
}

function wordsOf({ text }: Shape): Set<string> {
  return new Set(text.match(/[\w$./@:-]+/g)?.map((word) => word.replace(/::\w*$/, "")));
}

/** Rows of cases, unlike a list of plain values, which may be the answers that a test allows. */
function isTable({ children }: Shape): boolean {
  return children.slice(1, -1).every((row) => row.children.length > 0 && !/string/.test(row.type));
}

/** Cases may be keyed by their input, in quotes. A bare key is more likely an option, and a repeated one overrides. */
function gainsOnlyCases(old: Shape, now: Shape): boolean {
  const keyOf = ({ children: [key] }: Shape) => key?.text.replace(/^["']|["']$/g, "");
  const known = new Set(old.children.map(keyOf));
  const added = now.children.filter((row) => row.children[0]?.type === "string" && !known.has(keyOf(row)));
  return now.children.length === old.children.length + added.length;
}

/** In Python and its like, a second definition silently takes the place of the first. */
function redefined(old: Shape, now: Shape): Shape | null {
  const before = Map.groupBy(definitionsIn(old), ([name]) => name);
  const after = Map.groupBy(definitionsIn(now), ([name]) => name);
  return [...before].find(([name, { length }]) => (after.get(name)?.length ?? 0) > length)?.[1][0][1] ?? null;
}

function definitionsIn(shape: Shape, scope = ""): [string, Shape][] {
  return shape.children.flatMap((child) => {
    const defines = /^(?:function_definition|class_definition|function_declaration|assignment)$/.test(child.type);
    const name = defines && child.children.find(({ type }) => type === "identifier")?.text;
    if (!name) {
      return /^(?:decorated_definition|block|expression_statement)$/.test(child.type)
        ? definitionsIn(child, scope)
        : [];
    }
    const members = child.type === "class_definition" ? definitionsIn(child, `${scope}${name}.`) : [];
    return [[scope + name, child], ...members];
  });
}
