/** The past fixes of a commit's files, as the planner and a task's leads read them. */
import { FixHistory, guards, type PlacedFix, placeFixes, undoFix } from "../../code/fixes/mod.ts";
import type { Project } from "../../notes/project.ts";
import type { Mend } from "../types.ts";

/** Older fixes of a file can seldom be undone. */
const MOST_UNDONE = 20;

/** Fixes and reverts by file, the latest first. None where history is turned off, or git cannot give it. */
export async function fixesAt(project: Project, commit: string, files: string[]): Promise<Map<string, PlacedFix[]>> {
  const { past, sources, settings } = project;
  const placed = new Map<string, PlacedFix[]>();
  const read = async () => await (await FixHistory.at(project, commit))?.ofAll(files);
  const found = settings.history ? await read().catch(project.warnOfGit) : null;
  await Promise.all(
    [...found ?? []].filter(([, fixes]) => fixes.length > 0).map(async ([file, fixes]) => {
      const blob = await past.idAt(commit, file);
      const source = blob && await sources.at(file, blob);
      if (source) placed.set(file, await placeFixes(fixes, source));
    }),
  );
  return placed;
}

export async function mendsOf(project: Project, commit: string, file: string): Promise<Mend[]> {
  const fixes = (await fixesAt(project, commit, [file])).get(file)?.filter(guards) ?? [];
  if (fixes.length === 0) return [];
  const { text } = (await project.sources.at(file, (await project.past.idAt(commit, file))!))!;
  const logged = [...(await FixHistory.at(project, commit))!.log.byFile.values()].flat();
  const isAlone = (fix: PlacedFix) => logged.every((other) => other.commit !== fix.commit || other.file === fix.file);
  const undoable = fixes.filter((fix) => fix.stands && isAlone(fix)).slice(0, MOST_UNDONE);
  return await Promise.all(fixes.map(async (fix) => {
    const { commit, subject, symbols, lines, hasTest } = fix;
    return {
      commit,
      subject,
      symbols,
      lines,
      hasTest,
      without: undoable.includes(fix) ? await undoFix(project, fix, text) : null,
    };
  }));
}
