/** A Jupyter notebook, seen as the code in its cells. */
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import type { SourceFile } from "../code/sources.ts";
import { fieldsOf, textOf } from "./tools.ts";

export function isNotebook(file: string): boolean {
  return file.endsWith(".ipynb");
}

export async function codeOfNotebook({ sources }: Project, file: string, json: string): Promise<SourceFile> {
  const { cells, metadata } = fieldsOf(json);
  const extension = textOf(fieldsOf(fieldsOf(metadata).language_info).file_extension) ?? ".py";
  const code = (Array.isArray(cells) ? cells.map(fieldsOf) : []).filter((cell) => cell.cell_type === "code")
    .map(({ source }) => `${[source].flat().map(textOf).join("")}\n`).join("\n")
    // Magics and shell lines are in no grammar.
    .replace(/^[%!].*/gm, "");
  return sources.of(file, code, await sources.of(file + extension, code).outline());
}

/** Elsewhere a notebook is a file with no symbols, which would make a note on one of its functions seem orphaned. */
export function withoutFreshness(note: Note): Note {
  return note.orphaned ? { ...note, orphaned: false, changed: [], freshness: "unknown" } : note;
}
