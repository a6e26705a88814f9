import { type SymbolInformation, SymbolKind } from "vscode-languageserver";
import { unlessRefused } from "../errors.ts";
import { resolveSymbol } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { placeOf } from "../notes/describe.ts";
import { lineRange } from "../notes/findings.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { byTrust, isLive } from "../notes/rank.ts";
import { searchOwn } from "../search/search.ts";
import { placesOf, type StoredNote } from "../notes/stored.ts";
import type { Range } from "../symbols/types.ts";
import type { Workspace } from "./workspace.ts";

const MOST = 50;

/** The notes that match a query, each at the code that it is about. */
export async function workspaceSymbols(workspace: Workspace, query: string): Promise<SymbolInformation[]> {
  const shadows = new Set([
    ...workspace.folderShadows(),
    ...[...workspace.documents.values()].map(({ served }) => served),
  ]);
  const found = [...shadows].filter(({ shadow }) => shadow.exists()).map(async (served) => {
    const project = await served.project;
    const notes = query.trim() === ""
      ? await firstNotes(project)
      : (await searchOwn(project, query, { limit: MOST })).notes;
    return await Promise.all(notes.map(async (note) => {
      const { file, range } = await whereIs(project, note);
      const labels = note.labels.map((label) => `[${label}] `).join("");
      // Editors filter by name, so it holds all that the user may have typed.
      const name = shorten(`${note.symbol ? `${note.symbol}: ` : ""}${labels}${oneLine(note.text)}`, 300);
      const location = { uri: workspace.uriOf(served, file), range };
      return { name, kind: SymbolKind.String, containerName: placeOf(note), location };
    }));
  });
  return (await Promise.all(found)).flat();
}

/** The notes to list for an empty query. Only the first shadow files are read. */
async function firstNotes(project: Project): Promise<Note[]> {
  const stored: StoredNote[] = [];
  for (const path of project.shadow.notePaths()) {
    if (stored.length < MOST * 4) stored.push(...project.files.read(path).notes);
  }
  return (await assess(project, stored.slice(0, MOST * 4))).filter(isLive).sort(byTrust);
}

/** The place of a note's symbol. For a preference or an orphan, the place of its entry in the shadow. */
async function whereIs({ sources }: Project, note: Note): Promise<{ file: string; range: Range }> {
  for (const { file, symbol } of note.orphaned ? [] : placesOf(note)) {
    const outline = await Promise.try(() => sources.get(file)?.outline()).catch(unlessRefused(null));
    const range = outline && (symbol === null ? lineRange(0) : resolveSymbol(outline.symbols, symbol)[0]?.nameRange);
    if (range) return { file, range };
  }
  return { file: `${SHADOW_FOLDER}/${note.path}`, range: lineRange(note.line) };
}
