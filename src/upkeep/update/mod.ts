/** Upkeep: starting a shadow, and keeping it in step with the code. */
export { type Candidate, candidatesFor } from "./candidates.ts";
export type { OnProgress, UpkeepChange } from "./changes.ts";
export { init, type InitOptions, type InitResult } from "./init.ts";
export { move, renameFiles } from "./move.ts";
export { update, type UpdateOptions, type UpdateResult } from "./update.ts";
