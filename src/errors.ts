/** Bad usage, bad input or a missing prerequisite. The message is one sentence that names the cause and the cure. */
export class UserError extends Error {
  override name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
