import { UserError } from "./errors.ts";

/** Input past these sizes is refused by name. Each is far above real use. */
export const LIMITS = {
  sourceBytes: 5 * 1024 * 1024,
  shadowFileBytes: 20 * 1024 * 1024,
  lockFileBytes: 50 * 1024 * 1024,
  linkedBytes: 500 * 1024 * 1024,
  noteCharacters: 10_000,
} as const;

/** A source file past this length takes half a second or more to parse, so it gets a thread of its own. */
export const LARGE_SOURCE = 500_000;

export function refuseOversized(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  const megabytes = (count: number) => `${+(count / 1024 / 1024).toFixed(1)} MB`;
  throw new UserError(
    `${name} is ${megabytes(bytes)}, past the limit of ${megabytes(limit)}; split it or leave it out.`,
  );
}
