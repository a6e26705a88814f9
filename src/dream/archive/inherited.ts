import { createHash } from "node:crypto";
import type { Project } from "../../notes/project.ts";
import { lineageOf, listDreams } from "./list.ts";
import { readPatch } from "./read.ts";

/**
 * The patches that lead from the user's commit to a parent dream's experiment, oldest first. A child's manifest holds
 * their digest, so that trusting the child is trusting all the code that its probes run on.
 */
export async function inheritedFrom(
  project: Project,
  parent: string,
): Promise<{ patches: Uint8Array[]; digest: string }> {
  const chain = lineageOf(parent, await listDreams(project));
  const patches = (await Promise.all(chain.map((dream) => readPatch(project, dream)))).filter((patch) =>
    patch !== null
  );
  return { patches, digest: patches.reduce((sum, patch) => sum.update(patch), createHash("sha256")).digest("hex") };
}
