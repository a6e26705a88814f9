import { unlessRefused } from "../../errors.ts";
import { decode } from "../../text.ts";
import type { Project } from "../project.ts";
import type { StoredNote } from "../stored.ts";
import { isOfTests } from "./inputs.ts";

/** By file, the dreams' notes that rest on its tests. Only their ledgers say so, so every shadow file is looked into. */
export function watchersOf(project: Project, files: Iterable<string>): Map<string, StoredNote[]> {
  const watchers = new Map<string, StoredNote[]>(
    [...files].filter((file) => /test|spec/i.test(file)).map((file) => [file, []]),
  );
  for (const note of watchers.size > 0 ? amongDreams(project) : []) {
    const baseline = note.dream ? project.files.histories(note.path)(note.id).baseline : null;
    for (const fingerprint of baseline?.fingerprints ?? []) {
      if (isOfTests(note, fingerprint)) watchers.get(fingerprint.now ?? fingerprint.anchor)?.push(note);
    }
  }
  return watchers;
}

/** The notes of the shadow files that link to a dream. */
function amongDreams({ shadow, files }: Project): StoredNote[] {
  const mayLink = (path: string) => {
    try {
      return /dream/i.test(decode(shadow.readBytes(path)));
    } catch (error) {
      return unlessRefused(false)(error);
    }
  };
  return shadow.notePaths().filter(mayLink).flatMap((path) => files.read(path).notes);
}
