import { type Anchor, parseAnchor } from "./anchor.ts";
import { unescapeClaim } from "./claim.ts";
import { isBlank, isConflictMarker, type Span } from "./lines.ts";
import { completed, findMetadata, type Metadata, type Reading, readMetadataLine } from "./metadata.ts";

/** All that the Markdown says of one note. */
export interface Content extends Metadata {
  text: string;
  refs: Anchor[];
  dream: string | null;
}

/** One bullet, with the lines that belong to it. */
export interface Entry extends Content, Span {
  reading: Reading | null;
  /** Each is null where there is no such line, or where it shares a line with other text. */
  metadataLine: number | null;
  dreamLine: number | null;
  refLines: number[];
  /** Its metadata or links run on in its text, so a change must print it anew. */
  runOn: boolean;
  /** "Also involves" is there, and names nothing that can be read. */
  badRefs: boolean;
}

export const BULLET = /^(\s*)(?:[-*+]|\d{1,3}\.)\s+(?=\S)/;
export const HEADING = /^ {0,3}(#{1,6})(?:\s+(.*))?$/;
export const RULE = /^\s*(?:(?:-[ \t]*){3,}|(?:\*[ \t]*){3,}|(?:_[ \t]*){3,})$/;
export const MARKER = /^[\s>*_[(!<-]*(REMOVED|ORPHANED)\b/;
const REFS = /^[*_]{0,2}also involves[*_]{0,2}\s*:[*_]{0,2}/i;
const DREAM = /^[*_]{0,2}dream report[*_]{0,2}\s*:/i;
const COMMENT = /^<!--.*-->$/;
const FENCE = /^(`{3,})[^`]*$|^(~{3,})/;
/** Bounds each look ahead, so that no file takes quadratic time. */
const REACH = 500;

/** Reads the entry whose bullet is on line `start`. */
export function readEntry(lines: string[], start: number): Entry {
  const [bullet, margin] = BULLET.exec(lines[start])!;
  const first = lines[start].slice(bullet.length).trim();
  let text = unescapeClaim(first);
  let reading: Reading | null = null;
  let refText = "";
  let dreamText = "";
  let metadataLine: number | null = null;
  let dreamLine: number | null = null;
  const refLines: number[] = [];
  let at = fenceEnd(lines, start, first) ?? start + 1;
  if (at > start + 1) text += `\n${dedent(lines.slice(start + 1, at), bullet.length)}`;
  let end = at;

  for (; at < lines.length; at++) {
    const line = lines[at];
    let body = line.trim();
    if (body === "" || isConflictMarker(line)) continue;
    const indent = line.length - line.trimStart().length;
    const nested = BULLET.exec(line);
    if (nested && indent <= margin.length) break;
    if (nested) body = line.slice(nested[0].length).trim();
    const found = readMetadataLine(body);
    if (found) {
      if (reading && isBlank(lines[at - 1])) break;
      if (!reading) [reading, metadataLine] = [found, at];
    } else if (REFS.test(body) || (refLines.at(-1) === at - 1 && /^`[^`]+::/.test(body))) {
      refText += ` ${body.replace(REFS, "")},`;
      refLines.push(at);
    } else if (DREAM.test(body)) {
      [dreamText, dreamLine] = [body, at];
    } else {
      if (HEADING.test(line) && (indent === 0 || reading || /^#+ `/.test(body))) break;
      if (RULE.test(line) || (MARKER.test(line) && indent === 0)) break;
      if (nested && (reading || !closesOuterEntry(lines, at, indent))) break;
      const closing = fenceEnd(lines, at, body);
      if (isBlank(lines[at - 1]) && (closing ? reading && indent === 0 : reading || indent <= margin.length)) break;
      if (closing) {
        text += `\n${dedent(lines.slice(at, closing), indent)}\n`;
        at = closing - 1;
      } else if (!COMMENT.test(body)) text += text.endsWith("\n") ? line.trim() : ` ${line.trim()}`;
    }
    end = at + 1;
  }

  const inline = reading ? null : findMetadata(text);
  if (inline) {
    const [rest, ...links] = inline.after.split(/(?=[*_]{0,2}\b(?:also involves|dream report)[*_]{0,2}\s*:)/i);
    for (const part of [rest, ...links]) {
      if (REFS.test(part)) refText += ` ${part.replace(REFS, "")},`;
      else if (DREAM.test(part)) dreamText = part;
      else if (!/^[*_]*$/.test(part) && !COMMENT.test(part.trim())) inline.before += ` ${part.trim()}`;
    }
    [text, reading] = [inline.before, inline.reading];
  }
  const refs = refText ? readRefs(refText) : [];
  const { status, source, labels, extra } = completed(reading);
  return {
    text: text.trim(),
    status,
    source,
    labels,
    extra,
    refs,
    dream: dreamText ? readDreamId(dreamText) : null,
    start,
    end,
    reading,
    metadataLine,
    dreamLine,
    refLines,
    runOn: inline !== null,
    badRefs: refText !== "" && refs.length === 0,
  };
}

/** The anchors in a list, in backticks or not. */
export function readRefs(text: string): Anchor[] {
  const bare = text.replace(/<!--.*?-->/g, "");
  const quoted = [...bare.matchAll(/`([^`]+)`/g)].map((match) => match[1]);
  const found = quoted.length > 0 ? quoted : bare.replace(/\\(?=[_*[\]])|\[REMOVED\]/g, "").split(",");
  return found.filter((ref) => ref.includes("::") || /^\s*\S*[./]\S+\s*$/.test(ref)).map(parseAnchor);
}

export function readDreamId(text: string): string | null {
  return /_dreams\/([\w-][\w.-]*)/.exec(text.replaceAll("\\", ""))?.[1] ?? null;
}

/** The line after the fenced block that `body`, on line `at`, opens. A fence that is never closed is ordinary text. */
export function fenceEnd(lines: string[], at: number, body: string): number | null {
  const match = FENCE.exec(body);
  if (!match) return null;
  const fence = match[1] ?? match[2];
  const indented = !lines[at].startsWith(fence);
  for (let line = at + 1; line < Math.min(lines.length, at + REACH); line++) {
    const candidate = lines[line].trim();
    if (candidate.startsWith(fence) && /^(?:`+|~+)$/.test(candidate)) return line + 1;
    if (indented && /^#{2,3} (?:`|Cross-References)/.test(lines[line])) return null;
  }
  return null;
}

/** Whether the nested list on line `at` is followed by metadata too shallow to be its own. */
function closesOuterEntry(lines: string[], at: number, indent: number): boolean {
  for (let line = at + 1; line < Math.min(lines.length, at + REACH); line++) {
    const depth = lines[line].length - lines[line].trimStart().length;
    if (readMetadataLine(lines[line].trim())) return depth <= indent;
    if (!isBlank(lines[line]) && depth < indent) return false;
  }
  return false;
}

function dedent(lines: string[], indent: number): string {
  return lines.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length))).join("\n");
}
