/** The past fixes of a commit's files, as the planner and a task's leads read them. */
import { FixHistory, type PlacedFix, placeFixes } from "../../code/fixes/mod.ts";
import type { Project } from "../../notes/project.ts";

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
