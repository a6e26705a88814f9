/** Bad usage, bad input or a missing prerequisite. The message is one sentence that names the cause and the cure. */
export class UserError extends Error {
  override name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `catch`: turns a refusal, such as of a file past the size limit, into a value. */
export function unlessRefused<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof UserError) return value;
    throw error;
  };
}
