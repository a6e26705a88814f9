import type { Shadow } from "../store/shadow.ts";
import type { Past } from "./past.ts";
import type { Sources } from "./sources.ts";

/** The code that a shadow describes, today and in the past. */
export interface Codebase {
  shadow: Shadow;
  sources: Sources;
  past: Past;
}
