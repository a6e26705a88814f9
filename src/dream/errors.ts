import { UserError } from "../errors.ts";

/** A cause that would fail every later dream too: a missing program, no login, a rate limit, red tests. */
export class DreamerUnavailable extends UserError {}

/** There was nothing to try on this target. The message says why, and no branch is kept. */
export class TargetSkipped extends Error {}
