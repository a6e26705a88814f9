import { digest, OWN_NAME } from "../fingerprint.ts";
import { blank, type Grammar, isUpperCase } from "../grammar.ts";
import { type Layout, Page, pastCloser } from "../layout.ts";
import { replace } from "../syntax.ts";
import type { CodeSymbol, Position } from "../types.ts";

export const layout: Layout = { terminated: true, directives: true, literal: /R"(?<tag>\w*)\([^]*?\)\k<tag>"/ };

const MACRO = String.raw`(?:_*[A-Z][A-Z\d_]{2,}|__[a-z_]+)\b`;
const ARGUMENTS = String.raw`(?:\((?:[^()\n]|\([^()\n]*\))*\))?`;
const DEFINE = /^[ \t]*#[ \t]*define(?:.*\\\r?\n)*.*/gm;
const ANNOTATION = new RegExp(
  [
    // class EXPORT Kiln {
    String.raw`(\b(?:class|struct) +)(${MACRO}${ARGUMENTS})(?= +\w+(?: +final)?\s*(?:\{|:[^:]))`,
    // EXPORT int fire(
    String
      .raw`(^[ \t]*(?:(?:static|extern|inline) +)*)(${MACRO})(?=[ \t]+(?!const\b[ *]+\w+ *[(=;]|${MACRO} +\w+ *\()[\w:]+(?:[ \t*&]+\w|\s+\w+ ?\(|<|[ \t*]+\(\w+\) ?\())`,
    // int WINAPI fire(
    String
      .raw`(^(?:(?:static|extern) +)?(?!(?:static|extern|inline|const|struct|enum|union|typedef|virtual|explicit|constexpr)\b)\w+[ *]+)(${MACRO})(?= +\w+ ?\()`,
    // void fire() REQUIRES(lock) {
    String.raw`(\)(?: const)?(?: override)?\s+)(${MACRO}${ARGUMENTS})(?=\s*\{)`,
    // void fire() REQUIRES(lock);  and  int heat GUARDED_BY(lock);
    String
      .raw`(\)(?: const)?(?: override)?\s+|\w (?=\w*GUARDED_BY))(${MACRO}${ARGUMENTS})(?=;)(?<=^[^=#\n]*)(?<!\b(?:if|while|for|return)\b.*)`,
  ].join("|"),
  "gm",
);

/** Hides the macros that stand in declarations as annotations, which no grammar can know. */
export function maskMacros(source: string): string {
  // The grammar also ends a macro at the first comment in it.
  return source.replace(DEFINE, (text) => text.replace(/\/\*(?=.*?\*\/[ \t]*[^\s/])/g, "/ ")).replace(
    ANNOTATION,
    (...match) => {
      const [before, macro] = match.slice(1, -2).filter((group) => group !== undefined);
      return before + blank(macro);
    },
  );
}

const CALL = /^([ \t]*)(?:static +)?([A-Z][A-Z\d_]{2,}) ?\(/gm;
/** Macros from another file that make a definition, to go by their names. */
const MAKER = /DEF(?!AULT)|DECL|MAKE|GEN(?:ERATE)?_|IMPL|CREATE|[GS]ETTER/;
const TYPE_WORD = /^(?:void|bool|char|short|int|long|float|double|(?:un)?signed|const|static|struct|\w+_t)$/;

/** Definitions that a call of a macro holds, as in `WRAP(int f() {…})`, or makes, as in `DEFINE_GETTER(width)`. */
export function scan(source: string, known: CodeSymbol[], parse: (text: string) => CodeSymbol[]): CodeSymbol[] {
  const calls = [...source.matchAll(CALL)];
  if (calls.length === 0) return [];
  const page = new Page(source, layout);
  const starts = [0, ...[...source.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const lines = new Map(page.lines.map((line) => [line.start, line]));
  const ownMacros = new Set(source.match(/(?<=#[ \t]{0,8}define[ \t]{1,4})\w+(?=\()/g));
  // The grammar takes some calls for a function with the macro's name.
  const around: CodeSymbol[] = [];
  for (const symbol of known) {
    if (/^(?:function|method)$/.test(symbol.kind) && isUpperCase(symbol.name.split(".").pop()!)) continue;
    const { start, end } = symbol.range;
    // A directive ends at the start of the next line.
    for (let { line } = start; line < end.line + Math.sign(end.character); line++) around[line] = symbol;
  }
  const made: CodeSymbol[] = [];
  let unwrapped = "";
  let done = 0;
  for (const { index, 0: head, 1: indent, 2: macro } of calls) {
    const row = index < done ? undefined : lines.get(index)?.row;
    if (row === undefined || around[row] && !/^(?:class|struct|union)$/.test(around[row].kind)) continue;
    const positionOf = (offset: number): Position => {
      let line = row;
      while (starts[line + 1] <= offset) line++;
      return { line, character: offset - starts[line] };
    };
    const open = index + head.length;
    const close = pastCloser(source, open - 1, layout);
    if (close < 0) break;
    const given = page.tokens(source.slice(open, close - 1));
    const [gap, sign] = /^\s*([{;]?)/.exec(source.slice(close, close + 200))!;
    const end = sign === "{" ? pastCloser(source, close + gap.length - 1, layout) : sign ? close + gap.length : close;
    if (end < 0) break;
    done = end;
    const rewrite = (inside: string) => unwrapped += `${source.slice(unwrapped.length, index)}${blank(head)}${inside} `;
    if (/^[};]$/.test(given.at(-1)?.text ?? "")) {
      rewrite(source.slice(open, close - 1));
      continue;
    }
    if (sign !== "{" && !MAKER.test(macro) && !ownMacros.has(macro)) continue;
    const words = leadingNames(given);
    const own = words.at(-1);
    if (!own) continue;
    // With no semicolon, the call swallows the definition after it.
    if (!sign) rewrite(blank(source.slice(open, close - 1)));
    const parent = around[row]?.name ?? null;
    const tokens = page.tokens(source.slice(index, end));
    made.push({
      name: [parent ?? [], macro, words.map(({ text }) => text)].flat().join("."),
      kind: sign === "{" ? "function" : "macro",
      parent,
      range: { start: positionOf(index + indent.length), end: positionOf(end) },
      nameRange: { start: positionOf(open + own.index), end: positionOf(open + own.index + own.text.length) },
      fingerprint: digest(tokens.map(({ text }) => text === own.text ? OWN_NAME : text)),
    });
  }
  return unwrapped ? [...made, ...parse(unwrapped + source.slice(unwrapped.length))] : made;
}

/** The first run of arguments that are each one name. */
function leadingNames<T extends { text: string }>(tokens: T[]): T[] {
  const isName = (token: T, at: number) =>
    /^[a-z_]\w*$/i.test(token.text) && !TYPE_WORD.test(token.text) &&
    (tokens[at - 1]?.text ?? ",") === "," && (tokens[at + 1]?.text ?? ",") === ",";
  const names = [];
  for (let at = tokens.findIndex(isName); tokens[at] && isName(tokens[at], at); at += 2) names.push(tokens[at]);
  return names;
}

export const tidy: Grammar["tidy"] = {
  // The grammar keeps a macro's value as plain text.
  preproc_arg(node) {
    const words = node.text.match(/\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|[^\s\\]/g) ?? [];
    node.text = words.filter((word) => !/^\/[/*]/.test(word)).join(" ");
  },
  // Formatters cut a long string into several.
  concatenated_string(node) {
    node.type = "string_literal";
    replace(node, node.children.map(({ text }) => text).join(" ").replace(/(?<!\\)" "/g, ""));
  },
};
