import { allStored } from "../find.ts";
import type { Project } from "../project.ts";
import type { StoredNote } from "../stored.ts";
import { isOfTests } from "./inputs.ts";

/** By file, the dreams' notes that rest on its tests. Only their ledgers say so, so the whole shadow is read. */
export function watchersOf(project: Project, files: Iterable<string>): Map<string, StoredNote[]> {
  const watchers = new Map<string, StoredNote[]>(
    [...files].filter((file) => /test|spec/i.test(file)).map((file) => [file, []]),
  );
  for (const note of watchers.size > 0 ? allStored(project) : []) {
    const baseline = note.dream ? project.files.histories(note.path)(note.id).baseline : null;
    for (const fingerprint of baseline?.fingerprints ?? []) {
      if (isOfTests(note, fingerprint)) watchers.get(fingerprint.now ?? fingerprint.anchor)?.push(note);
    }
  }
  return watchers;
}
