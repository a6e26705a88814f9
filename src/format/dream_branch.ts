/** The name of a dream's branch: `dream/<namespace>/<id>`. */
import { isDreamId } from "./dream_index.ts";

export const BRANCH_FOLDER = "dream";

export function branchOf(namespace: string, id: string): string {
  return `${BRANCH_FOLDER}/${namespace}/${id}`;
}

/** Null for a branch that is not a dream's. */
export function parseBranch(branch: string): { namespace: string; id: string } | null {
  const [folder, namespace, id = "", ...rest] = branch.split("/");
  return folder === BRANCH_FOLDER && rest.length === 0 && isDreamId(id) ? { namespace, id } : null;
}
