import { type Anchor, printRef } from "./anchor.ts";
import { oneLine, shorten } from "./claim.ts";
import { BULLET, type Content, fenceEnd, HEADING, readDreamId, readRefs } from "./entry.ts";
import {
  conflictsIn,
  insertBlock,
  isBlank,
  isConflictMarker,
  linesOf,
  type Problem,
  type Span,
  splice,
} from "./lines.ts";
import { completed, findMetadata, metadataProblems, printMetadata, readMetadataLine } from "./metadata.ts";
import { CROSS_CATEGORIES, isOneOf } from "./vocabulary.ts";

export interface CrossContent extends Content {
  title: string;
  category: string;
}

/** One cross-cutting note, which is a whole file under `_cross/`. */
export interface CrossFile extends CrossContent {
  /** The `**Refs**:` line and its list. */
  refSpan: Span | null;
  /** The `**Discovery**:` paragraph. */
  textSpan: Span | null;
  metadataLine: number | null;
  problems: Problem[];
}

const FIELD = /^\s*[*_]{0,2}(category|refs|discovery|dream report)[*_]{0,2}\s*:[*_]{0,2}(?:\s+|$|(?=[\w`]))/i;

export function parseCrossFile(text: string): CrossFile {
  const lines = linesOf(text);
  const fieldLine = (name: string) => lines.findIndex((line) => FIELD.exec(line)?.[1].toLowerCase() === name);
  const valueAt = (line: number) => line < 0 ? "" : lines[line].replace(FIELD, "").trim();
  const categoryLine = fieldLine("category");
  const category = valueAt(categoryLine).replace(/[`*]/g, "").toLowerCase();
  const title = lines.map((line) => HEADING.exec(line)).find(Boolean)?.[2]?.trim() ?? "";

  // A formatter that wraps prose joins the Refs label onto the Category line.
  const joined = /\s+[*_]{0,2}refs[*_]{0,2}:[*_]*$/i.test(valueAt(categoryLine));
  const refsLine = joined ? categoryLine : fieldLine("refs");
  const refSpan = refsLine < 0 ? null : listFrom(lines, refsLine);
  const refs = !refSpan ? [] : lines.slice(refSpan.start, refSpan.end)
    .flatMap((line, index) => readRefs(index === 0 ? (joined ? "" : valueAt(refsLine)) : line.replace(BULLET, "")));

  const textLine = fieldLine("discovery");
  const textSpan = textLine < 0 ? null : paragraphFrom(lines, textLine);
  let claim = !textSpan ? "" : [valueAt(textLine), ...lines.slice(textLine + 1, textSpan.end)]
    .filter((line) => !isConflictMarker(line)).map((line) => line.trim()).join(" ").trim();
  const metadataLine = lines.findIndex((line) => readMetadataLine(line.trim()));
  const inline = metadataLine < 0 ? findMetadata(claim) : null;
  if (inline) claim = `${inline.before} ${inline.after}`.trim();
  const reading = inline?.reading ?? (metadataLine < 0 ? null : readMetadataLine(lines[metadataLine].trim()));

  const file: CrossFile = {
    ...completed(reading),
    title,
    category: category.split(/\s/)[0],
    text: claim || title,
    refs,
    dream: readDreamId(valueAt(fieldLine("dream report"))),
    refSpan,
    textSpan,
    metadataLine: metadataLine < 0 ? null : metadataLine,
    problems: conflictsIn(lines),
  };
  const report = (line: number, message: string) => file.problems.push({ line: Math.max(line, 0), message });
  if (!isOneOf(CROSS_CATEGORIES, file.category)) {
    report(categoryLine, `This note needs a **Category**: one of ${CROSS_CATEGORIES.join(", ")}.`);
  }
  if (refs.length === 0) report(refsLine, "This note names no code; list each `path::Symbol` under **Refs**:.");
  if (claim === "") report(textLine, "This note has no text; write its claim after **Discovery**:.");
  for (const message of metadataProblems(reading)) report(metadataLine, message);
  return file;
}

function listFrom(lines: string[], start: number): Span {
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    if (BULLET.test(lines[at])) end = at + 1;
    else if (!isBlank(lines[at]) && !isConflictMarker(lines[at])) break;
  }
  return { start, end };
}

function paragraphFrom(lines: string[], start: number): Span {
  let end = start + 1;
  if (lines[start].replace(FIELD, "") === "") { while (end < lines.length - 1 && isBlank(lines[end])) end++; }
  while (
    end < lines.length && !isBlank(lines[end]) && !FIELD.test(lines[end]) && !readMetadataLine(lines[end].trim())
  ) {
    end = fenceEnd(lines, end, lines[end].trim()) ?? end + 1;
  }
  return { start, end };
}

export function titleOf(text: string): string {
  return shorten(oneLine(text).replace(/\.$/, ""), 80);
}

export function printCrossFile(content: CrossContent): string {
  const blocks = [
    `# ${oneLine(content.title)}`,
    [`**Category**: ${content.category}`, "**Refs**:", ...refLines(content.refs)].join("\n"),
    discoveryLine(content.text),
    printMetadata(content),
    ...content.dream ? [dreamLine(content.dream)] : [],
  ];
  return `${blocks.join("\n\n")}\n`;
}

const refLines = (refs: Anchor[]): string[] => refs.map((ref) => `- \`${printRef(ref)}\``);
const discoveryLine = (text: string): string => `**Discovery**: ${oneLine(text)}`;
const dreamLine = (dream: string): string => `Dream report: \`_dreams/${dream}/\``;

/** Changes a cross-cutting note, touching only the lines whose meaning changes. */
export function rewriteCrossFile(text: string, changes: Partial<Content>): string {
  const old = parseCrossFile(text);
  const next = { ...old, ...changes };
  const append = (lines: string[]) => insertBlock(text, linesOf(text).length, lines);
  const newMetadata = printMetadata(next) !== printMetadata(old);
  if (next.text !== old.text || (newMetadata && old.metadataLine === null)) {
    const lines = [discoveryLine(next.text), ...old.metadataLine === null ? ["", printMetadata(next)] : []];
    text = old.textSpan ? splice(text, old.textSpan, lines) : append(lines);
  }
  if (newMetadata) {
    const line = parseCrossFile(text).metadataLine!;
    text = splice(text, { start: line, end: line + 1 }, [printMetadata(next)]);
  }
  if (`${refLines(next.refs)}` !== `${refLines(old.refs)}`) {
    const { refSpan } = parseCrossFile(text);
    const lines = linesOf(text);
    const label = refSpan && !lines[refSpan.start].includes("::") ? lines[refSpan.start] : "**Refs**:";
    const written = refSpan ? lines.slice(refSpan.start + 1, refSpan.end) : [];
    const kept = refLines(next.refs).map((line) =>
      written.find((old) => `${refLines(readRefs(old))}` === line) ?? line
    );
    text = refSpan ? splice(text, refSpan, [label, ...kept]) : append([label, ...kept]);
  }
  return next.dream && !old.dream ? append([dreamLine(next.dream)]) : text;
}
