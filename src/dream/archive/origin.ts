/** Which dreams were made on this machine. That is recorded outside the repository, against their content. */
import { createHash } from "node:crypto";
import { userFolder } from "../../environment.ts";
import { messageOf, UserError } from "../../errors.ts";
import { readIfThere, writeAtomically } from "../../files.ts";
import { hash } from "../../hash.ts";
import type { Project } from "../../notes/project.ts";
import type { Manifest } from "./manifest.ts";

/** A hash of all that a dream says or would run. The manifest's layout and line ends do not count. */
export function digestOf(manifest: Manifest, patch: Uint8Array | null): string {
  const { dream_id, discoveries, cross_cutting, shadow_ls } = manifest;
  return createHash("sha256").update(JSON.stringify([dream_id, discoveries, cross_cutting, shadow_ls?.inherited]))
    .update(patch ?? "").digest("hex");
}

const markPath = (digest: string): string => `${userFolder("state")}/dreamt/${digest}`;
const pluginsOf = ({ settings }: Project): string => hash(JSON.stringify(settings.plugins));

/** Refuses before a dream is begun, where it could not be recorded at its end. */
export function checkCanMark(): void {
  const trial = markPath(`trial-${crypto.randomUUID()}`);
  try {
    writeAtomically(trial, "");
    Deno.removeSync(trial);
  } catch (error) {
    throw new UserError(
      `Dreams are recorded in ${userFolder("state")}, which cannot be written (${
        messageOf(error).split(" (os ")[0]
      }); ` +
        "set XDG_STATE_HOME to a folder that can.",
    );
  }
}

export function markMadeHere(project: Project, digest: string): void {
  writeAtomically(markPath(digest), pluginsOf(project));
}

export function wasMadeHere(digest: string): boolean {
  return readIfThere(markPath(digest)) !== null;
}

/** Whether today's plugins have seen this dream's notes already. One that rewords a note must not do so twice. */
export function hasPassedPlugins(project: Project, digest: string): boolean {
  return readIfThere(markPath(digest)) === pluginsOf(project);
}
