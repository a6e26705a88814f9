import { openProject, type Project } from "../knowledge/project.ts";
import type { Visit } from "./respond.ts";

export interface Opened extends Visit, AsyncDisposable {
  project: Project;
  /** This visit's share of the answer. */
  maxChars: number;
}

/** Reads the settings and readies the plugins, once it is known that there may be something to say. */
export async function open(visit: Visit): Promise<Opened> {
  const project = { ...await openProject(visit.shadow, { interactive: true }), links: visit.links };
  // The shares are joined by line breaks.
  const maxChars = Math.floor((project.settings.hook.maxChars + 1) / visit.shares) - 1;
  return { ...visit, project, maxChars, [Symbol.asyncDispose]: () => project.close() };
}
