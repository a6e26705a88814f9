/** Judges a probe that a person gives for a note, as a dream's is judged. */
import { UserError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Project } from "../notes/project.ts";
import { checkCanMark, markMadeHere } from "./archive/origin.ts";
import { redactText, redactValue } from "./archive/redact.ts";
import { Judge, todaysCode } from "./evidence/judge.ts";
import { openSandbox } from "./machine/sandbox.ts";
import { digestOfProbe } from "./receipts.ts";
import type { Receipt } from "./types.ts";

export interface GivenProbe {
  command: string;
  expect?: string;
  /** Who gave it. */
  by: string;
  signal?: AbortSignal;
}

/** Runs it on today's code, uncommitted files included. Where it does not hold, the receipt's `problem` says why. */
export async function judgeProbe(project: Project, anchor: string, given: GivenProbe): Promise<Receipt> {
  const { command, expect, by, signal } = given;
  const { root, git } = project.shadow;
  const words = `${command}\n${expect ?? ""}`;
  if (command.trim() === "") throw new UserError("--probe needs a command that exits 0 when the note holds.");
  if (words.length > LIMITS.noteCharacters) {
    throw new UserError(`The probe is past the limit of ${LIMITS.noteCharacters} characters; put it in a file.`);
  }
  if (!git) throw new UserError(`A probe runs in a git worktree, and ${root} is in no repository; run \`git init\`.`);
  if (await redactText(project, words) !== words) {
    throw new UserError("The probe seems to hold a secret, and would be stored in the shadow; take that out.");
  }
  checkCanMark();
  const { sandbox: mode, setupCommand } = project.settings.dream;
  const [sandbox, base] = await Promise.all([openSandbox(mode, project.warn), todaysCode(root)]);
  await using judge = new Judge({ root, sandbox, setupCommand });
  const judged = await judge.judge({
    anchor,
    probe: { command, expect, on: "base" },
    files: {},
    base,
    agent: by,
    signal,
  });
  const receipt = await redactValue(project, judged.receipt);
  if (judged.holds) markMadeHere(project, digestOfProbe(project, receipt));
  return receipt;
}
