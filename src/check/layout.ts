/** What is wrong with the shadow as a whole: its own files, its slugs, and source files that have no shadow. */
import { conflictsIn, linesOf, type Problem } from "../format/lines.ts";
import { DREAM_INDEX_PATH } from "../format/dream_index.ts";
import { INDEX_PATH, SHADOW_FOLDER, shadowPathOf, slugOfPath, STATE_PATH } from "../format/paths.ts";
import type { Finding } from "../plugin/api.ts";
import { readState } from "../store/state.ts";
import { formatFindings, lineRange, severityOf } from "../notes/findings.ts";
import type { Project } from "../notes/project.ts";
import { readOr } from "../upkeep/update/derived.ts";
import { sourceFiles } from "../upkeep/update/files.ts";
import { FIX } from "./invariants.ts";

export const DERIVED_PATHS = [INDEX_PATH, STATE_PATH, DREAM_INDEX_PATH];

export function derivedProblems(path: string, text: string | null): Problem[] {
  const conflicts = conflictsIn(linesOf(text ?? ""));
  const isBadState = path === STATE_PATH && text !== null && conflicts.length === 0 && !readState({ read: () => text });
  return isBadState ? [{ line: 0, message: `This is not a JSON object; ${FIX}.` }] : conflicts;
}

export function layoutFindings(project: Project): Finding[] {
  const { shadow } = project;
  const crossFiles = shadow.list("_cross").filter((path) => path.endsWith(".md"));
  const report = (path: string, message: string) => formatFindings(project, path, [{ line: 0, message }]);
  const clashes = [...Map.groupBy(crossFiles, (path) => path.normalize().toLowerCase()).values()];
  return [
    ...DERIVED_PATHS.flatMap((path) =>
      formatFindings(project, path, derivedProblems(path, readOr(shadow, path, null)))
    ),
    ...crossFiles.filter((path) => slugOfPath(path) === null)
      .flatMap((path) => report(path, "A note in a folder below _cross/ is not read; move it up into _cross/.")),
    ...clashes.flatMap(([first, ...others]) =>
      others.flatMap((path) => report(path, `This slug differs from ${first} only in case; rename one of them.`))
    ),
  ];
}

export async function filesWithoutShadow(project: Project): Promise<string[]> {
  const { shadow } = project;
  const isAbsent = (path: string) => !shadow.info(path) && !shadow.checkout.isLeftOut(`${SHADOW_FOLDER}/${path}`);
  return (await sourceFiles(project)).filter((file) => isAbsent(shadowPathOf(file)));
}

export async function coverageFindings(project: Project): Promise<Finding[]> {
  const severity = severityOf(project.settings, "upkeep");
  const message = "This file has no shadow; run `shadow-ls update`.";
  if (severity === "off") return [];
  return (await filesWithoutShadow(project)).map((file) => (
    { file, line: 1, range: lineRange(0), code: "upkeep", severity, message, id: null }
  ));
}
