/** `dream start` and `dream finish`, for an agent that is already running. */
import { messageOf, UserError } from "../../errors.ts";
import { finishDream, startDream } from "../../dream/campaign/driven.ts";
import { describeNotes } from "../../dream/campaign/summary.ts";
import { statOf } from "../../files.ts";
import { LIMITS, refuseOversized } from "../../limits.ts";
import type { CliContext } from "../context.ts";
import { plain } from "../terminal.ts";
import { type DreamFlags, readRequest } from "./options.ts";

export async function start(context: CliContext, _: string[], flags: DreamFlags): Promise<void> {
  const { project, request } = await readRequest(context, flags);
  const dream = await startDream(project, request);
  const variables = Object.entries(dream.env).map(([name, value]) => `${name}=${value}`);
  context.report(dream, () =>
    [
      `Started dream ${dream.id}, on ${dream.branch}.`,
      `Worktree: ${dream.worktree}`,
      ...variables.length > 0
        ? ["Set these for commands that you run there:", ...variables.map((line) => `  ${line}`)]
        : [],
      `\n${dream.prompt.trimEnd()}`,
    ].map(plain));
}

export async function finish(context: CliContext, [id]: string[], { result: file }: DreamFlags): Promise<void> {
  if (id === undefined || file === undefined) {
    throw new UserError("dream finish needs ID --result FILE; see `shadow-ls dream --help`.");
  }
  const answer = await finishDream(await context.project(), id, await readResult(file));
  if ("problems" in answer) {
    const list = answer.problems.map((problem) => `\n- ${problem}`).join("");
    throw new UserError(`The result was not accepted; correct it, and finish the dream again.${list}`);
  }
  const { dream } = answer;
  context.report(dream, () =>
    [
      `Finished dream ${dream.id}${dream.verdict === "dead_end" ? ", a dead end" : ""}.`,
      ...describeNotes(dream.discoveries).map((line) => `  ${line}`),
      "`shadow-ls reconcile` files it in the shadow.",
    ].map(plain));
}

async function readResult(file: string): Promise<unknown> {
  const info = file === "-" ? null : statOf(file);
  if (file !== "-" && (!info || info.isDirectory)) {
    throw new UserError(`${file} is no file; write the result there first.`);
  }
  refuseOversized(file, info?.size ?? 0, LIMITS.shadowFileBytes);
  try {
    return await new Response(info ? await Deno.readFile(file) : Deno.stdin.readable).json();
  } catch (error) {
    throw new UserError(`The result is not JSON in UTF-8 (${messageOf(error)}); correct it.`);
  }
}
