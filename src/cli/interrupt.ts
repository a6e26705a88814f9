import { UserError } from "../errors.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Turns Ctrl-C into an abort, so that the work can remove its worktrees before the process ends. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const interrupt = () => stop.abort(new UserError("Interrupted; what was done is kept."));
  for (const name of SIGNALS) Deno.addSignalListener(name, interrupt);
  try {
    return await work(stop.signal);
  } finally {
    for (const name of SIGNALS) Deno.removeSignalListener(name, interrupt);
  }
}
