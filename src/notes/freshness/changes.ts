import { diffArrays } from "diff";
import { parseAnchor, resolveSymbol } from "../../format/anchor.ts";
import type { Note } from "./assess.ts";
import { sourceOfFingerprint } from "../../code/fingerprints.ts";
import type { Changed } from "./inputs.ts";
import { hashOfValue, linesOfValue } from "../../code/names.ts";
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
    const { isValue, tests } = fingerprint;
    const old = await (isValue ? sourceOfValue : sourceOfFingerprint)(project, fingerprint).catch(project.warnOfGit);
    if (!old) return [];
    const code = (source: SourceFile | null, symbol: string | null, parts?: Part[]) => {
      if (!source) return [];
      if (isValue) return linesOfValue(project, source, symbol!);
      return parts?.flatMap(({ lines: [first, last] }) => linesOf(source).slice(first, last + 1)) ??
        codeOf(source, symbol);
    };
    const before = await code(old, parseAnchor(fingerprint.anchor).symbol, tests?.removed);
    const after = await code(project.sources.get(now.file), now.symbol, tests?.added);
    const parts = diffArrays(before, after, { maxEditLength: LONGEST }) ?? [];
    const lines = parts.flatMap(({ added, removed, value }, index) => {
      if (added || removed) return value.map((line) => `${added ? "+" : "-"}${line}`);
      return index > 0 && index < parts.length - 1 ? ["…"] : [];
    });
    return lines.length > 0 ? [{ anchor, lines }] : [];
  }));
  return changes.flat();
}

/** Where the text is lost, the commit that it was based on will do if it has the same value. */
async function sourceOfValue(project: Project, { anchor, blob, commit, hash }: Changed): Promise<SourceFile | null> {
  const { sources, past } = project;
  const { file, symbol } = parseAnchor(anchor);
  const saved = sources.saved(file);
  const exact = await saved?.blob() === blob ? saved : await sources.at(file, blob!);
  const based = !exact && commit && await past.idAt(commit, file);
  const near = based ? await sources.at(file, based) : null;
  return exact ?? (near && await hashOfValue(project, near, symbol!) === hash ? near : null);
}

async function codeOf(source: SourceFile, symbol: string | null): Promise<string[]> {
  const lines = linesOf(source);
  if (symbol === null) return lines;
  return resolveSymbol((await source.outline()).symbols, symbol).flatMap(({ range }) =>
    lines.slice(range.start.line, range.end.line + 1)
  );
}
