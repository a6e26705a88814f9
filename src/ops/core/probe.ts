/** `--probe`, for `record` and `confirm`. */
import type * as Probing from "../../dream/probe.ts";
import type { Receipt } from "../../dream/types.ts";
import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import type { Project } from "../../notes/project.ts";
import type { Answer } from "./answer.ts";
import type { Context } from "./context.ts";
import type { Input } from "./input.ts";

export const PROBE = {
  probe: { value: "CMD", help: "Attach a command that exits 0 while the note holds, and run it" },
  expect: { value: "TEXT", help: "Text that the probe must print" },
} as const;

/** The receipt of the probe that the input gives, if it gives one. `anchor` is the code that it must run. */
export async function runProbe(
  context: Context,
  project: Project,
  anchor: string | null,
  { probe: command, expect, via, dryRun }: Input<typeof PROBE> & { via?: string; dryRun?: boolean },
): Promise<Receipt | undefined> {
  if (command === undefined && expect !== undefined) throw new UserError("--expect is for a --probe; give one.");
  if (command === undefined || dryRun) return;
  if (anchor === null) throw new UserError("A preference is about no code, so it takes no probe.");
  const { judgeProbe } = await lazy<typeof Probing>("../../dream/probe.ts", import.meta);
  context.progress("Running the probe");
  return await judgeProbe(project, anchor, { command, expect, by: via ?? context.actor, signal: context.signal });
}

/** What an answer says of a probe that did not hold. */
export function failureOf({ problem, output }: Receipt): Pick<Answer, "remarks" | "failed"> {
  return { remarks: [output.trim() !== "" && output.trimEnd(), `The probe is not kept. ${problem}`], failed: true };
}
