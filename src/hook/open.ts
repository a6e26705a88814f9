import { checkoutStamp } from "../git/folders.ts";
import { Memo } from "../memo.ts";
import { openProject, type Project } from "../notes/project.ts";
import { SECOND_IDS_PATH } from "../notes/stored.ts";
import type { Visit } from "./types.ts";

export interface Opened extends Visit, AsyncDisposable {
  project: Project;
  /** This visit's share of the answer. */
  maxChars: number;
}

const kept = new Memo<Pick<Project, "files" | "sources">>(3);

/** The notes and the code that this process has parsed. Each file of them is held against the disk whenever it is used. */
function readSoFar({ shadow, settings, files, sources }: Project): Pick<Project, "files" | "sources"> {
  // A plugin that outlines files ends with its project.
  if (settings.plugins.length > 0) return { files, sources };
  const stamp = JSON.stringify([
    settings.bundled,
    shadow.git && checkoutStamp(shadow.git),
    shadow.stamp(SECOND_IDS_PATH),
  ]);
  return kept.get(shadow.root, stamp, () => ({ files, sources }));
}

/** Reads the settings and readies the plugins, once it is known that there may be something to say. */
export async function open(visit: Visit): Promise<Opened> {
  const { shadow, referrers, pluginsUntil, warn } = visit;
  const fresh = await openProject(shadow, { interactive: true, warn, pluginsUntil });
  const project = { ...fresh, ...readSoFar(fresh), referrers };
  // The shares are joined by line breaks.
  const maxChars = Math.floor((project.settings.hook.maxChars + 1) / visit.shares) - 1;
  return { ...visit, project, maxChars, [Symbol.asyncDispose]: () => project.close() };
}
