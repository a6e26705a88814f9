/** The code that `mutate` found no test to check: its notes, and the plain lack of coverage that only its reports list. */
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { storedAbout } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { listDreams } from "../archive/list.ts";
import { readReport } from "../archive/read.ts";
import { traitsOf } from "../dreamers/traits.ts";
import { isMutationNote } from "../mutate/notes.ts";
import { readGaps } from "../mutate/unreached.ts";
import type { Leads } from "../types.ts";

/** The notes first, and then what the latest report on each file lists. */
export async function gapsIn(project: Project, files: string[]): Promise<Leads["gaps"]> {
  const notes = files.flatMap((file) => storedAbout(project, file, { linked: false }))
    .filter(({ anchor, text, status }) => anchor && status !== "refuted" && isMutationNote(text));
  const dreams = (await listDreams(project)).filter(({ agent }) => traitsOf(agent).breaksCode);
  const listed = await Promise.all(files.map(async (file) => {
    const latest = dreams.findLast(({ targets }) => targets.includes(file));
    const report = latest && await readReport(project, latest);
    return readGaps(report ?? "").filter(({ anchor }) => parseAnchor(anchor).file === file);
  }));
  return [...notes.map(({ anchor, text }) => ({ anchor: printAnchor(anchor!), text })), ...listed.flat()];
}
