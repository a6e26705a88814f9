import { lastPart, wordsOf } from "../../code/renames/words.ts";
import type { SourceFile } from "../../code/sources.ts";
import type { CodeSymbol } from "../../symbols/types.ts";
import { type Piece, piecesOf } from "./pieces.ts";

/** The two versions of a file, under whatever names. */
export interface FilePair {
  before: SourceFile | null;
  after: SourceFile | null;
}

/** What one change did to the symbols of the files that it touched. */
export interface Scene {
  gone: Piece[];
  born: Piece[];
  /** By old path: the symbols that stayed, as they were. */
  stayed: Map<string, Piece[]>;
  /** By old path: the file's new path and text. */
  successors: Map<string, { file: string; text: string } | null>;
  /** The names, without their parents', of the symbols that are in both versions of a file. */
  lasting: Set<string>;
  /** For each symbol that stayed and was edited, the words that it lost and gained. */
  edits: { lost: Set<string>; gained: Set<string> }[];
  removedLines: string[];
  addedLines: Set<string>;
}

/** After this long, a server gets a turn to answer keystrokes. */
const SLICE_MS = 10;

export async function sceneOf(pairs: FilePair[]): Promise<Scene> {
  const scene: Scene = {
    gone: [],
    born: [],
    stayed: new Map(),
    successors: new Map(),
    lasting: new Set(),
    edits: [],
    removedLines: [],
    addedLines: new Set(),
  };
  let since = performance.now();
  for (const { before, after } of pairs) {
    if (before) {
      const pieces = await piecesOf(before, after);
      scene.gone.push(...pieces.filter(({ lasts }) => !lasts));
      scene.stayed.set(before.file, pieces.filter(({ lasts }) => lasts));
      scene.successors.set(before.file, after);
    }
    if (after) scene.born.push(...(await piecesOf(after, before)).filter(({ lasts }) => !lasts));
    if (before && after) await addEdits(scene, before, after);
    if (performance.now() - since < SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  }
  return scene;
}

/** Only a file that was there before and after can show a caller that changed its call. */
async function addEdits(scene: Scene, before: SourceFile, after: SourceFile): Promise<void> {
  const [oldLines, newLines] = [before, after].map(({ text }) => text.split(/\r\n?|\n/).map((line) => line.trim()));
  for (const line of new Set(oldLines).difference(new Set(newLines))) scene.removedLines.push(line);
  for (const line of new Set(newLines).difference(new Set(oldLines))) scene.addedLines.add(line);
  const { symbols } = await before.outline();
  const types = new Set(symbols.map(({ parent }) => parent));
  const now = Map.groupBy((await after.outline()).symbols, ({ name }) => name);
  for (const [name, was] of Map.groupBy(symbols, ({ name }) => name)) {
    const is = now.get(name);
    if (!is) continue;
    scene.lasting.add(lastPart(name));
    // A type's text takes in its members' own names.
    if (types.has(name) || was.every(({ fingerprint }, at) => fingerprint === is[at]?.fingerprint)) continue;
    const oldWords = wordsIn(oldLines, was);
    const newWords = wordsIn(newLines, is);
    scene.edits.push({ lost: oldWords.difference(newWords), gained: newWords.difference(oldWords) });
  }
}

function wordsIn(lines: string[], overloads: CodeSymbol[]): Set<string> {
  return wordsOf(overloads.flatMap(({ range }) => lines.slice(range.start.line, range.end.line + 1)).join("\n"));
}
