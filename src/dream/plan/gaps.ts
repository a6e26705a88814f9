import { printAnchor } from "../../format/anchor.ts";
import { storedAbout } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { isMutationNote } from "../mutate/notes.ts";
import type { Leads } from "../types.ts";

/** The code in some files that `mutate` found no test to check. */
export function gapsIn(project: Project, files: string[]): Promise<Leads["gaps"]> {
  const notes = files.flatMap((file) => storedAbout(project, file, { linked: false }));
  return Promise.resolve(
    notes.filter(({ anchor, text, status }) => anchor && status !== "refuted" && isMutationNote(text))
      .map(({ anchor, text }) => ({ anchor: printAnchor(anchor!), text })),
  );
}
