import { diffArrays } from "diff";
import { parseAnchor, resolveSymbol } from "../../format/anchor.ts";
import type { Note } from "./assess.ts";
import { sourceOfFingerprint } from "../../code/fingerprints.ts";
import { linesOfValue } from "../../code/names.ts";
import type { Part } from "../../symbols/names/mod.ts";
import type { Project } from "../project.ts";
import { linesOf, type SourceFile } from "../../code/sources.ts";

export interface CodeChange {
  anchor: string;
  /** Removed and added lines, each led by `-` or `+`, with `…` between stretches. */
  lines: string[];
}

/** Past this many differing lines, a diff takes long and tells little. */
const LONGEST = 400;

/** What has changed in a note's code since it was made or confirmed, as far as the old text can still be had. */
export async function changesSince(project: Project, note: Note): Promise<CodeChange[]> {
  const changes = await Promise.all(note.changed.map(async (fingerprint) => {
    const anchor = fingerprint.now ?? fingerprint.anchor;
    const now = parseAnchor(anchor);
    const old = await sourceOfFingerprint(project, fingerprint).catch(project.warnOfGit);
    if (!old) return [];
    const before = await codeOf(old, parseAnchor(fingerprint.anchor).symbol);
    const after = await codeOf(project.sources.get(now.file), now.symbol);
    const parts = diffArrays(before, after, { maxEditLength: LONGEST }) ?? [];
    const lines = parts.flatMap(({ added, removed, value }, index) => {
      if (added || removed) return value.map((line) => `${added ? "+" : "-"}${line}`);
      return index > 0 && index < parts.length - 1 ? ["…"] : [];
    });
    return lines.length > 0 ? [{ anchor, lines }] : [];
  }));
  return changes.flat();
}

async function savedAs({ sources }: Project, file: string, blob: string | null): Promise<SourceFile | null> {
  const saved = sources.saved(file);
  return await saved?.blob() === blob ? saved : null;
}

async function codeOf(source: SourceFile, symbol: string | null): Promise<string[]> {
  const lines = linesOf(source);
  if (symbol === null) return lines;
  return resolveSymbol((await source.outline()).symbols, symbol).flatMap(({ range }) =>
    lines.slice(range.start.line, range.end.line + 1)
  );
}
