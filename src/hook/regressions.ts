/** The past fixes that an agent's edits undo, as far as the cache knows them. */
import { knownFixes } from "../code/fixes/stored.ts";
import type { Edit } from "../code/fixes/undone.ts";
import { unlessRefused } from "../errors.ts";
import { shorten } from "../format/claim.ts";
import type { Project } from "../notes/project.ts";
import { guardFixes, shortId, usesHistory } from "../notes/regression.ts";
import type { Item } from "./message.ts";
import { withLineFeeds } from "./tools.ts";
import type { FileEdit, Placed } from "./types.ts";

export async function fixesUndone(project: Project, edits: Edit[]): Promise<Item[]> {
  if (!usesHistory(project)) return [];
  const found = await Promise.all(
    edits.map((edit) =>
      guardFixes(
        project,
        knownFixes(project.shadow, edit.before.file),
        edit,
        () => edits.filter((other) => other !== edit),
      )
    ),
  );
  return found.flat().map(({ fix, finding: { file, line } }) => ({
    id: `${fix.commit} ${file}`,
    place: `${shorten(file, 200)}:${line} [regression] undoes the past fix ${shortId(fix)}`,
    text: fix.reason ? `${fix.subject}: ${fix.reason}` : fix.subject,
    standing: `the message of commit ${shortId(fix)}, ${fix.date}`,
  }));
}

/** As `fixesUndone`, before the edits are made. */
export async function fixesToBeUndone(project: Project, edits: Placed<FileEdit>[]): Promise<Item[]> {
  const { sources, shadow } = project;
  if (!edits.some(({ file }) => shadow.cache.has("fixes", file))) return [];
  const versionsOf = ({ file, apply }: Placed<FileEdit>) => {
    const before = sources.saved(file) ?? sources.of(file, "");
    const text = apply(withLineFeeds(before.text));
    return text === null ? [] : [{ before, after: sources.of(file, text) }];
  };
  const versions = await Promise.all(edits.map((edit) => Promise.try(versionsOf, edit).catch(unlessRefused([]))));
  return await fixesUndone(project, versions.flat());
}
