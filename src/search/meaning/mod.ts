/** Search by meaning is opt-in. Without it, nothing more of this folder is loaded. */
import { lazy } from "../../lazy.ts";
import type { Project } from "../../notes/project.ts";
import type { Meaning } from "./meaning.ts";
import { isMeaningWanted } from "./model.ts";

/** Null where it is not set up or does not work. */
export async function withMeaning<T>(
  project: Project,
  work: (meaning: Meaning) => Promise<T | null>,
): Promise<T | null> {
  if (!isMeaningWanted()) return null;
  return await (await lazy<typeof import("./meaning.ts")>("./meaning.ts", import.meta)).Meaning.use(project, work);
}
