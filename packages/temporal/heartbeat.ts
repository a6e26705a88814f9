import { Context } from "./sdk.ts";

const EVERY_MS = 500;

/** Tells Temporal that the current activity is alive, until it is disposed of. */
export function keepBeating(details?: () => unknown): Disposable {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(details?.()), EVERY_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
