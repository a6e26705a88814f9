import { shadowPathOf } from "../format/paths.ts";
import { isWarning } from "../notes/guard.ts";
import { storedAbout } from "../notes/find.ts";
import type { Project } from "../notes/project.ts";
import type { StoredNote } from "../notes/stored.ts";

/** What an edit needs to know of the notes about a file. */
export interface Digest {
  warnings: StoredNote[];
  /** The ids of all its notes that are not refuted. */
  all: string[];
}

const VERSION = 1;

/** Cached, since a much-used file is named in dozens of other shadow files. */
export function digestOf(project: Project, file: string): Digest {
  const { shadow, links } = project;
  const paths = [shadowPathOf(file), ...links.into(file)];
  const stamp = [VERSION, ...paths.map((path) => shadow.stamp(path))].join(" ");
  const kept = shadow.cache.get<Digest>("hook", file, stamp);
  if (kept) return kept;
  const notes = storedAbout(project, file).filter(({ status }) => status !== "refuted");
  return shadow.cache.set("hook", file, stamp, { warnings: notes.filter(isWarning), all: notes.map(({ id }) => id) });
}
