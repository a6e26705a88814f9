/** Bad usage, bad input or a missing prerequisite. The message is one sentence that names the cause and the cure. */
export class UserError extends Error {
  override name = "UserError";
}

/** Git could not answer. That says nothing about the question, so it is never turned into "no", nor remembered. */
export class GitError extends UserError {
  constructor(readonly reason: string, command?: string) {
    super(command ? `git ${command} failed: ${reason}` : reason);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether the input was turned down. A failure of git says nothing about the input. */
export function isRefused(error: unknown): error is UserError {
  return error instanceof UserError && !(error instanceof GitError);
}

/** For `catch`: turns a refusal, such as of a file past the size limit, into a value. */
export function unlessRefused<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (isRefused(error)) return value;
    throw error;
  };
}

/** For work that is begun early and awaited later: its failure waits until then, and does not end the process. */
export function begun<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
