/** The plainest agent: a shell command with the prompt on stdin, which writes its answer to a file. */
import { messageOf } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { entryAt } from "../machine/paths.ts";
import type { Finished } from "../machine/process.ts";
import { explain } from "./failure.ts";
import { describeProblems } from "./tools.ts";
import type { Checked } from "../types.ts";

export interface CommandRun<T> {
  prompt: string;
  resultFile: string;
  run(stdin: string): Promise<Finished>;
  validate(raw: unknown): Promise<Checked<T>>;
}

/** An answer with problems earns one more run, which is told of them. */
export async function askCommand<T>(command: CommandRun<T>): Promise<T> {
  const first = await attempt(command, command.prompt);
  if ("result" in first) return first.result;
  const again = "## Your first answer\n\nYour work is still here, and your answer is still in its file.";
  const second = await attempt(command, `${command.prompt}\n\n${again} ${describeProblems(first.problems)}\n`);
  if ("result" in second) return second.result;
  throw new Error(`The agent command's result was not accepted: ${second.problems.join(" ")}`);
}

async function attempt<T>({ resultFile, run, validate }: CommandRun<T>, stdin: string): Promise<Checked<T>> {
  const { exitCode, output } = await run(stdin);
  const entry = entryAt(resultFile);
  // A link could lead to a file that the sandbox kept from the agent.
  if (exitCode !== 0 || !entry?.isFile) throw explain("command", output, exitCode);
  if (entry.size > LIMITS.shadowFileBytes) return { problems: ["The result file is too large; shorten the report."] };
  let raw: unknown;
  try {
    raw = await new Response(await Deno.readFile(resultFile)).json();
  } catch (error) {
    return { problems: [`The result file is not JSON (${messageOf(error)}).`] };
  }
  return validate(raw);
}
