/** What the editor can do inside `.shadow/`: go from an anchor to the code, and act on the note under the cursor. */
import type { Location } from "vscode-languageserver";
import { unlessRefused } from "../errors.ts";
import { type Anchor, parseAnchor, resolveSymbol } from "../format/anchor.ts";
import { crossPath, holdsNotes, INDEX_PATH, SHADOW_FOLDER, slugOfPath, sourceOf } from "../format/paths.ts";
import { parseShadowFile } from "../format/shadow_file.ts";
import { lineRange } from "../notes/findings.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import { parseNotes } from "../notes/stored.ts";
import type { Position } from "../symbols/types.ts";
import type { Document } from "./document.ts";
import type { Workspace } from "./workspace.ts";

/** The saved note whose entry holds a position, and all under the same heading. A cross-cutting note is its whole file. */
export async function notesInShadowAt(
  { shadowPath: path, buffer, served }: Document,
  { line }: Position,
): Promise<{ here: Note[]; beside: Note[] }> {
  const typed = path !== null && holdsNotes(path) ? parseNotes(path, buffer.getText()).notes : [];
  const under = typed.find(({ entry }) => !entry || (entry.start <= line && line < entry.end));
  if (!under) return { here: [], beside: [] };
  const project = await served.project;
  const saved = project.files.read(under.path).notes;
  const beside = await assess(project, saved.filter(({ anchor }) => anchor?.symbol === under.anchor?.symbol));
  return { here: beside.filter(({ id }) => id === under.id).slice(0, 1), beside };
}

export async function definition(
  workspace: Workspace,
  document: Document,
  position: Position,
): Promise<Location[] | null> {
  const { shadowPath, served } = document;
  if (shadowPath === null || !shadowPath.endsWith(".md")) return null;
  const { sources } = await served.project;
  for (const { file, symbol } of anchorsAt(shadowPath, document.buffer.getText(), position)) {
    const source = await Promise.try(() => sources.get(file)).catch(unlessRefused(null));
    if (!source) continue;
    const symbols = symbol === null ? [] : resolveSymbol((await source.outline()).symbols, symbol);
    const ranges = symbols.length > 0 ? symbols.map(({ nameRange }) => nameRange) : [lineRange(0)];
    return ranges.map((range) => ({ uri: workspace.uriOf(served, file), range }));
  }
  return null;
}

/** What a position may mean, the likeliest first: the anchor under the cursor, one on its line, and its section's own. */
function anchorsAt(path: string, text: string, { line, character }: Position): Anchor[] {
  const { lines, sections, backPointers } = parseShadowFile(text);
  const file = sourceOf(path);
  const pointer = backPointers.find(({ start, end }) => start <= line && line < end);
  if (pointer) return [{ file: `${SHADOW_FOLDER}/${crossPath(pointer.slug)}`, symbol: null }];

  const section = sections.find(({ start, end }) => start <= line && line < end);
  const own = file === null ? [] : [{ file, symbol: section?.symbol ?? null }];
  if (section?.start === line && file !== null) return own;
  const words = [...(lines[line] ?? "").matchAll(/`([^`]+)`|[^\s`,|()[\]]+/g)];
  const under = words.filter(({ 0: word, index }) => index <= character && character <= index + word.length);
  const listsAnchors = /^\W*also involves/i.test(lines[line] ?? "") || slugOfPath(path) !== null || path === INDEX_PATH;
  return [...[...under, ...listsAnchors ? words : []].map(([word, quoted]) => parseAnchor(quoted ?? word)), ...own];
}
