import { UserError } from "../errors.ts";
import { STATE_PATH } from "../format/paths.ts";
import { isObjectId } from "../git/run.ts";
import type { ShadowReader } from "./shadow.ts";

/** `_meta/state.json` with all its keys, or null where it is missing or broken. It is derived, so readers go on without. */
export function readState(reader: ShadowReader): Record<string, unknown> | null {
  try {
    const state = JSON.parse(reader.read(STATE_PATH)?.trim() ?? "null");
    return typeof state === "object" && !Array.isArray(state) ? state : null;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof UserError) return null;
    throw error;
  }
}

/** The commit that the shadow was last brought up to, if it is safe to give to git. */
export function lastCommit(reader: ShadowReader): string | null {
  const commit = readState(reader)?.last_commit;
  return isObjectId(commit) ? commit : null;
}
