/** What a terminal shows and does while it waits for dreams. */
import type { DreamSummary } from "../../dream/campaign/state.ts";
import { plural } from "../../text.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A first interrupt calls `stop`, and a second one ends us. */
export function onInterrupt(stop: () => void): Disposable {
  let interrupts = 0;
  const listener = () => interrupts++ > 0 ? Deno.exit(130) : stop();
  for (const signal of SIGNALS) Deno.addSignalListener(signal, listener);
  return { [Symbol.dispose]: () => SIGNALS.forEach((signal) => Deno.removeSignalListener(signal, listener)) };
}

export function describeEnding({ id, outcome, title, problem, discoveries, heldIn }: DreamSummary): string {
  return `${id} ${outcome}: ${problem ?? (heldIn ? title : `${title} (${plural(discoveries.length, "note")})`)}`;
}
