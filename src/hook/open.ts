import { openProject, type Project } from "../notes/project.ts";
import type { Visit } from "./types.ts";

export interface Opened extends Visit, AsyncDisposable {
  project: Project;
  /** This visit's share of the answer. */
  maxChars: number;
}

/** Reads the settings and readies the plugins, once it is known that there may be something to say. */
export async function open(visit: Visit): Promise<Opened> {
  const { shadow, referrers, pluginsUntil, warn } = visit;
  const project = { ...await openProject(shadow, { interactive: true, warn, pluginsUntil }), referrers };
  // The shares are joined by line breaks.
  const maxChars = Math.floor((project.settings.hook.maxChars + 1) / visit.shares) - 1;
  return { ...visit, project, maxChars, [Symbol.asyncDispose]: () => project.close() };
}
