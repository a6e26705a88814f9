/** Fills in what a plugin may leave out of its symbols and findings. */
import { symbolName } from "../format/anchor.ts";
import { oneLine } from "../format/claim.ts";
import { FINDING_CODES, isOneOf } from "../format/vocabulary.ts";
import { textFingerprint } from "../symbols/plain.ts";
import type { CodeSymbol, Outline } from "../symbols/types.ts";
import type { AboutFile, Finding, NewFinding, OutlineSymbol, Range, Severity } from "./api.ts";

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

export function completeOutline(given: OutlineSymbol[], text: string): Outline {
  const lines = linesOf(text);
  const within = (line: number) => Math.min(line, lines.length) - 1;
  const spans = given.flatMap((symbol) => {
    // The name must come back the same from a shadow's heading and from an anchor.
    const name = symbolName(oneLine(symbol.name).replaceAll("`", ""));
    const first = within(symbol.line);
    const last = Math.max(first, within(symbol.endLine ?? symbol.line));
    return name === null ? [] : [{ ...symbol, name, first, last }];
  }).sort((a, b) => a.first - b.first || b.last - a.last);

  const owners = new Array<object>(lines.length);
  for (const span of spans) owners.fill(span, span.first, span.last + 1);
  const names = new Set(spans.map(({ name }) => name));

  const symbols = spans.map((span): CodeSymbol => {
    const { name, kind, first, last } = span;
    const parent = parentIn(names, name);
    const ownName = name.slice(parent === null ? 0 : parent.length + 1);
    const ownLines = lines.slice(first, last + 1).filter((_, index) => index === 0 || owners[first + index] === span);
    return {
      name,
      kind,
      parent,
      range: { start: { line: first, character: 0 }, end: { line: last, character: lines[last].length } },
      nameRange: span.nameRange ?? rangeOn(lines, first, ownName),
      fingerprint: textFingerprint(span.content ?? ownLines.join("\n").replace(wordPattern(ownName), "")),
    };
  });
  return { symbols, fingerprint: textFingerprint(text), broken: false };
}

function parentIn(names: Set<string>, name: string): string | null {
  for (let dot = name.lastIndexOf("."); dot > 0; dot = name.lastIndexOf(".", dot - 1)) {
    if (names.has(name.slice(0, dot))) return name.slice(0, dot);
  }
  return null;
}

function wordPattern(word: string): RegExp {
  return new RegExp(`(?<!\\w)${RegExp.escape(word)}(?!\\w)`);
}

/** A word on a line, or else the line without its indent. */
function rangeOn(lines: string[], line: number, word?: string): Range {
  const text = lines[line] ?? "";
  const at = word ? text.search(wordPattern(word)) : -1;
  const [start, end] = at >= 0 ? [at, at + word!.length] : [Math.max(text.search(/\S/), 0), text.length];
  return { start: { line, character: start }, end: { line, character: end } };
}

/** `severities` is the user's setting, which overrides the severity that a plugin gives its own codes. */
export function completeFindings(
  given: NewFinding[],
  plugin: string,
  { file, text }: AboutFile,
  severities: Record<string, Severity | "off">,
): Finding[] {
  let lines: string[] | undefined;
  return given.flatMap((finding) => {
    const isOurs = isOneOf(FINDING_CODES, finding.code);
    const code = isOurs || finding.code?.includes("/") ? finding.code! : `${plugin}/${finding.code ?? "note"}`;
    const severity = (isOurs ? undefined : severities[code]) ?? finding.severity ?? "warning";
    const range = finding.range ?? rangeOn(lines ??= linesOf(text), Math.min(finding.line ?? 1, lines.length) - 1);
    if (severity === "off") return [];
    return [{ ...finding, file, line: range.start.line + 1, range, code, severity, id: finding.id ?? null }];
  });
}
