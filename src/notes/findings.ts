/** What an editor shows as diagnostics, and `check` prints. */
import { unlessRefused } from "../errors.ts";
import { resolveSymbol } from "../format/anchor.ts";
import type { Problem } from "../format/lines.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { LABELS, type Severity } from "../format/vocabulary.ts";
import { isOnPackage } from "../format/packages.ts";
import type { Finding } from "../plugin/api.ts";
import type { Settings } from "../store/settings.ts";
import { describeFreshness, describeTrust, openingOf } from "./describe.ts";
import type { CodeSymbol, Outline, Range } from "../symbols/types.ts";
import type { Note } from "./freshness/assess.ts";
import { symbolsOf } from "./find.ts";
import { rangeOfGap } from "./gap.ts";
import type { Project } from "./project.ts";
import { byTrust, isActive, isRegressed } from "./rank.ts";

const DEFAULT_SEVERITY: Record<string, Severity> = {
  "format": "error",
  "bug": "warning",
  "security": "warning",
  "edit-guard": "warning",
  "note": "hint",
  "changed": "hint",
  "upkeep": "hint",
  "reworded": "warning",
  "regression": "warning",
  "call-guard": "warning",
  "removed": "warning",
};
const NO_SYMBOLS: Outline = { symbols: [], fingerprint: "", broken: false };

export function severityOf(settings: Settings, code: string, note?: Note): Severity | "off" {
  const isPersons = code === "note" && note?.source !== "exploration";
  return settings.severity[code] ?? (isPersons ? undefined : DEFAULT_SEVERITY[code]) ?? "information";
}

export function lineRange(line: number, length = 0): Range {
  return { start: { line, character: 0 }, end: { line, character: length } };
}

/** A note's text, and then how far to trust it. */
export function noteMessage(note: Note): string {
  return `${note.text} (${describeTrust(note)})`;
}

function regressionMessage(note: Note): string {
  const sign = note.history.regressed ? "its probe holds again" : "its code is back";
  return `A note was marked as fixed, and ${sign}: ${note.text}`;
}

/**
 * The findings in one source file, given the notes about it. A live note gives one on each symbol that it is on, or on
 * the line of its gap in the tests, and a quieter `changed` one beside that when its code has changed. An orphaned
 * note gives one `orphaned` finding, at the top.
 */
export async function findingsIn(project: Project, file: string, notes: Note[]): Promise<Finding[]> {
  const { settings, plugins } = project;
  const findings: Finding[] = [];
  const live = notes.filter((note) => isActive(note) || isRegressed(note)).sort(byTrust);
  const outlines = await outlinesFor(
    project,
    live.length > 0 ? [file, ...live.flatMap(({ refs }) => refs).map((ref) => ref.file)] : [],
  );
  const outline = outlines.get(file)!;
  let top: Range | undefined;

  for (const note of live) {
    if (note.kind === "file" && note.anchor!.file !== file) continue;
    const related = relatedTo(note, outlines);
    // A package has no file here, so its findings are on the note itself.
    const place = isOnPackage(note) &&
      { file: `${SHADOW_FOLDER}/${note.path}`, line: note.line + 1, range: lineRange(note.line) };
    const add = (range: Range, code: string, message: string) => {
      const severity = severityOf(settings, code, note);
      const { id, labels } = note;
      if (severity !== "off") {
        findings.push({
          file,
          line: range.start.line + 1,
          range,
          code,
          severity,
          message,
          id,
          labels,
          related,
          ...place,
        });
      }
    };
    const symbols = symbolsOf(note, file, outline);
    const gap = gapIn(project, file, note, outline, symbols);
    const ranges = gap ? [gap] : symbols.length > 0 ? nameRangesOf(symbols) : [top ??= await topOf(project, file)];
    if (isRegressed(note)) add(ranges[0], "regression", regressionMessage(note));
    if (!isActive(note)) continue;
    if (note.orphaned) {
      add(ranges[0], "orphaned", noteMessage(note));
      continue;
    }
    const labels = LABELS.filter((label) => note.labels.includes(label));
    const code = labels.find((label) => severityOf(settings, label) !== "off") ?? labels[0] ?? "note";
    for (const range of ranges) add(range, code, noteMessage(note));
    if (note.freshness === "changed" && severityOf(settings, code, note) !== "off") {
      add(ranges[0], "changed", `Confirm or refute "${openingOf(note)}": ${describeFreshness(note)}.`);
    }
  }
  findings.sort((a, b) => a.line - b.line);
  if (!plugins.has("diagnostics")) return findings;
  return await plugins.sequence("diagnostics", findings, { file, text: await textOf(project, file) });
}

function gapIn({ sources }: Project, file: string, note: Note, outline: Outline, symbols: CodeSymbol[]): Range | null {
  if (!note.history.receipt?.gap || note.orphaned || note.anchor?.file !== file || outline === NO_SYMBOLS) return null;
  const within = symbols.length > 0 ? { start: symbols[0].range.start, end: symbols.at(-1)!.range.end } : undefined;
  return rangeOfGap(note, sources.get(file)!, within);
}

/** Overloads share the first one's. */
function nameRangesOf(symbols: CodeSymbol[]): Range[] {
  if (symbols.length === 1) return [symbols[0].nameRange];
  return [...new Map(symbols.toReversed().map(({ name, nameRange }) => [name, nameRange])).values()];
}

/** A shadow file's own problems. */
export function formatFindings(
  { settings }: Project,
  path: string,
  problems: Problem[],
  code: "format" | "upkeep" | "reworded" = "format",
): Finding[] {
  const severity = severityOf(settings, code);
  const file = `${SHADOW_FOLDER}/${path}`;
  if (severity === "off") return [];
  return problems.map(({ line, message }) => {
    const range = { start: { line, character: 0 }, end: { line: line + 1, character: 0 } };
    return { file, line: line + 1, range, code, severity, message, id: null };
  });
}

/** The note's entry in the shadow, and each symbol that it involves. */
export function relatedTo(note: Note, outlines: Map<string, Outline> = new Map()): Finding["related"] {
  if (note.origin) return [];
  const involved = note.refs.flatMap(({ file, symbol }) => {
    const outline = outlines.get(file) ?? NO_SYMBOLS;
    const range = symbol === null
      ? outline !== NO_SYMBOLS && lineRange(0)
      : resolveSymbol(outline.symbols, symbol)[0]?.nameRange;
    return range ? [{ file, range, message: `Also involves ${symbol ?? file}` }] : [];
  });
  return [{ file: `${SHADOW_FOLDER}/${note.path}`, range: lineRange(note.line), message: "The note" }, ...involved];
}

async function outlinesFor({ sources }: Project, files: string[]): Promise<Map<string, Outline>> {
  const outlineOf = async (file: string) => await sources.get(file)?.outline();
  const pairs = [...new Set(files)].map(async (file) =>
    [file, await outlineOf(file).catch(unlessRefused(null)) ?? NO_SYMBOLS] as const
  );
  return new Map(await Promise.all(pairs));
}

/** The first line, where the notes go that are on no symbol. */
async function topOf(project: Project, file: string): Promise<Range> {
  return lineRange(0, /^[^\r\n]*/.exec(await textOf(project, file))![0].length);
}

function textOf({ sources }: Project, file: string): Promise<string> {
  return Promise.try(() => sources.get(file)?.text ?? "").catch(unlessRefused(""));
}
