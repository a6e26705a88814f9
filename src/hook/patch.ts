/** The patches of `apply_patch`, which is how OpenAI's models edit, and unified diffs. */
import type { FileEdit } from "./types.ts";

interface Hunk {
  /** A line that comes somewhere before it, such as that of its class. */
  after: string;
  /** In a unified diff, the line at which it is expected. */
  line: number;
  old: string[];
  new: string[];
  atEnd: boolean;
}

interface PatchedFile {
  path: string;
  /** `Add` gives the whole new text, and `Delete` has no hunks. */
  action: string;
  hunks: Hunk[];
}

export function patchedFiles(patch: string): FileEdit[] {
  return parsePatch(patch).map(({ path, action, hunks }) => ({
    path,
    apply: (text) => action === "Update" ? applyHunks(text, hunks) : hunks.flatMap((hunk) => hunk.new).join("\n"),
  }));
}

function parsePatch(patch: string): PatchedFile[] {
  // A last line of one space is context, so only line breaks are trimmed.
  const lines = patch.replace(/(?<!\n)\n+$/, "").split("\n");
  const isUnified = !patch.includes("*** Begin Patch");
  const files: PatchedFile[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    const header = isUnified ? unifiedHeader(line, lines[at + 1]) : envelopeHeader(line);
    if (header) {
      files.push(header);
      if (isUnified) at++;
    } else if (line.startsWith("*** End Patch")) break;
    else if (files.length > 0) addLine(files.at(-1)!, line, isUnified);
  }
  return files;
}

function envelopeHeader(line: string): PatchedFile | null {
  const [, action, path] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line) ?? [];
  return action ? { path: path.trim(), action, hunks: [] } : null;
}

function unifiedHeader(line: string, next = ""): PatchedFile | null {
  const from = /^--- (?:a\/)?([^\t]+)/.exec(line)?.[1];
  const to = /^\+\+\+ (?:b\/)?([^\t]+)/.exec(next)?.[1];
  if (!from || !to) return null;
  return from === "/dev/null" ? { path: to, action: "Add", hunks: [] } : { path: from, action: "Update", hunks: [] };
}

function addLine({ hunks }: PatchedFile, line: string, isUnified: boolean): void {
  const open = (after: string, line: number) => hunks.push({ after, line, old: [], new: [], atEnd: false });
  if (line.startsWith("@@")) {
    if (isUnified) open("", Number(/\d+/.exec(line)?.[0] ?? 0));
    else open(line.slice(2).trim(), -1);
  } else if (line.startsWith("*** End of File") && hunks.length > 0) {
    hunks.at(-1)!.atEnd = true;
  } else if (/^(?:[-+ ]|$)/.test(line)) {
    if (hunks.length === 0) open("", -1);
    if (line[0] !== "+") hunks.at(-1)!.old.push(line.slice(1));
    if (line[0] !== "-") hunks.at(-1)!.new.push(line.slice(1));
  }
}

function applyHunks(text: string, hunks: Hunk[]): string | null {
  const lines = text.replace(/\n$/, "").split("\n");
  const parts: string[][] = [];
  let copied = 0;
  let from = 0;
  for (const hunk of hunks) {
    if (hunk.after) from = Math.max(from, findLines(lines, [hunk.after], from) + 1);
    if (hunk.old.length === 0 && hunk.new.length === 0) continue;
    const at = placeOf(hunk, lines, from);
    if (at < 0) return null;
    parts.push(lines.slice(copied, at), hunk.new);
    copied = from = at + hunk.old.length;
  }
  return `${[...parts, lines.slice(copied)].flat().join("\n")}\n`;
}

function placeOf({ old, line, atEnd }: Hunk, lines: string[], from: number): number {
  // `apply_patch` puts lines that have no context at the end of the file.
  if (old.length === 0) return line < 0 ? lines.length : Math.max(line, from);
  const likely = findLines(lines, old, Math.max(from, atEnd ? lines.length - old.length : line - 1));
  return likely >= 0 ? likely : findLines(lines, old, from);
}

/** Where some lines stand, from a line on: exactly, or else but for the spaces round them. -1 for nowhere. */
export function findLines(lines: string[], wanted: string[], from: number): number {
  for (const tidy of [(line: string) => line, (line: string) => line.trim()]) {
    const joined = (part: string[]) => `\n${part.map(tidy).join("\n")}\n`;
    const text = joined(lines.slice(from));
    const at = text.indexOf(joined(wanted));
    if (at >= 0) return from + text.slice(0, at).split("\n").length - 1;
  }
  return -1;
}
