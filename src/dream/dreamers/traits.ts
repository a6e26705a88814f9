import type { BuiltInDreamer, Traits } from "../types.ts";
import * as table from "./table.ts";

export const BUILT_IN = new Map<string, BuiltInDreamer>(Object.entries(table));

const AGENT: Traits = { usesModel: true, takesWholeFiles: false, breaksCode: false, time: "30m", parallel: 3 };

/** Any dreamer that is not built in has the traits of a coding agent: a plugin's, ShadowFrog's, or a later release's. */
export function traitsOf(dreamer: string | null): Traits {
  return BUILT_IN.get(dreamer ?? "") ?? AGENT;
}
