import { join } from "node:path";
import { removeAll } from "../machine/folders.ts";
import type { Running } from "../machine/process.ts";
import { openSandbox, type Sandbox, type SandboxStartOptions } from "../machine/sandbox.ts";
import { checkShape } from "../result.ts";
import type { Checked, DreamerOptions, Spend } from "../types.ts";
import { chunkDecoder } from "../../text.ts";
import { talkAcp } from "./acp.ts";
import { CLAUDE_ARGUMENTS, claudeMcpConfig, talkToClaude } from "./claude.ts";
import { askCommand } from "./command.ts";
import { AgentFailure, explain } from "./failure.ts";
import { permitFor } from "./permissions.ts";
import { commandFor, PROGRAMS, stateFolders } from "./programs.ts";
import { howToAnswer } from "./prompt.ts";
import { serveTools } from "./tools.ts";
import type { Question } from "./types.ts";

export type AgentOptions = Pick<DreamerOptions, "agentCommand" | "sandbox" | "warn">;

/** An agent reports its exact spend when its turn ends, so after an answer it gets this long to end it. */
const FAREWELL_MS = 30_000;
/** How long a program that has closed its output gets to exit, so that we learn its exit code. */
const EXIT_MS = 2_000;
const LOG_LINE = 300;

/** A question with its defaults filled in, and how to start its agent. */
interface Asking<T> extends Question<T> {
  name: string;
  command: string;
  sandbox: Sandbox;
  launch: Omit<SandboxStartOptions, "stdin">;
  scratch: string;
  finishTool: string;
  validate(raw: unknown): Promise<Checked<T>>;
  log(line: string): void;
}

/**
 * Puts a question to an agent, and gives its checked answer. Throws `DreamerUnavailable` where asking again would not
 * help, and the signal's reason when that ended it. No process is left either way.
 */
export async function askAgent<T>(name: string, options: AgentOptions, question: Question<T>): Promise<T> {
  const { worktree, signal, prompt, schema } = question;
  const command = commandFor(name, options.agentCommand);
  const sandbox = await openSandbox(options.sandbox, options.warn);
  const scratch = await Deno.makeTempDir({ dir: question.scratch, prefix: "shadow-agent-" });
  try {
    const taskFile = join(scratch, "task.json");
    await Deno.writeTextFile(taskFile, JSON.stringify(question.task ?? { prompt }, null, 2));
    const env = { ...PROGRAMS[name].env, ...question.env, SHADOW_DREAM_TASK: taskFile };
    const asking: Asking<T> = {
      ...question,
      name,
      command,
      sandbox,
      scratch,
      launch: { role: "agent", cwd: worktree, writable: [worktree, scratch, ...stateFolders(name)], env, signal },
      finishTool: question.finishTool ?? "submit_answer",
      validate: question.validate ?? ((raw) => Promise.resolve(checkShape(schema, raw))),
      log: (line) => question.log?.(line.trim().replace(/\s+/g, " ").slice(0, LOG_LINE)),
    };
    return await (PROGRAMS[name].protocol === "file" ? askByFile(asking) : askByTools(asking));
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await removeAll(scratch);
  }
}

async function askByFile<T>(asking: Asking<T>): Promise<T> {
  const { command, sandbox, launch, scratch, validate, log } = asking;
  const resultFile = join(scratch, "result.json");
  const run = async (stdin: string) => {
    const env = { ...launch.env, SHADOW_DREAM_RESULT: resultFile };
    const finished = await sandbox.run(command, { ...launch, env, stdin });
    finished.output.split("\n").filter(Boolean).slice(-200).forEach(log);
    return finished;
  };
  const prompt = `${asking.prompt}\n\n${await howToAnswer("file", asking)}\n`;
  return askCommand({ prompt, resultFile, run, validate });
}

async function askByTools<T>(asking: Asking<T>): Promise<T> {
  const { name, sandbox, worktree, scratch, finishTool, log } = asking;
  let answer: { result: T } | undefined;
  let problems: string[] = [];
  let farewell: ReturnType<typeof setTimeout> | undefined;
  await using tools = serveTools({
    ...asking,
    async finish(raw) {
      const checked = await asking.validate(raw);
      if ("problems" in checked) return problems = checked.problems;
      answer = checked;
      farewell ??= setTimeout(() => running.kill(), FAREWELL_MS);
      return [];
    },
  });
  const messages = [
    `${asking.prompt}\n\n${await howToAnswer("tools", asking)}`,
    `You have not given an accepted answer, and nobody will reply. Call ${finishTool} now, with what you have.`,
  ];

  const isStreamJson = PROGRAMS[name].protocol === "stream-json";
  let command = ["/bin/sh", "-c", asking.command];
  if (isStreamJson) {
    // In a file, since other users can read a command line.
    const config = join(scratch, "mcp.json");
    await Deno.writeTextFile(config, claudeMcpConfig(tools));
    command = ["/bin/sh", "-c", `${asking.command} "$@"`, "sh", ...CLAUDE_ARGUMENTS, config];
  }
  const running = sandbox.start(command, asking.launch);
  const stderr = tailOf(running.stderr);
  const sandboxed = sandbox.name !== "none";
  let failure: string | undefined;
  try {
    await (isStreamJson ? talkToClaude : talkAcp)({
      process: running,
      worktree,
      sandboxed,
      tools,
      answered: () => Boolean(answer),
      nextMessage: () => answer ? null : messages.shift() ?? null,
      permit: permitFor([worktree, scratch], sandboxed, log),
      spent: meter(asking.spend),
      log,
    });
  } catch (error) {
    if (!(error instanceof AgentFailure)) throw error;
    failure = error.message.trim();
    if (!failure && !answer) await exitOf(running);
  } finally {
    clearTimeout(farewell);
    await running.kill();
  }
  if (answer) return answer.result;
  if (failure) throw explain(name, failure, null);
  if (failure === "") throw explain(name, await stderr, await running.exited);
  const last = problems.length > 0 ? ` Its last try was not accepted: ${problems.join(" ")}` : "";
  throw new Error(`${PROGRAMS[name].title} ended without a result, though it was reminded.${last}`);
}

/** Turns running totals into the steps that a campaign adds up. */
function meter(spend: Question<unknown>["spend"]): (total: Partial<Spend>) => void {
  let tokens = 0;
  let costUsd: number | null = null;
  return (total) => {
    const more = {
      tokens: (total.tokens ?? tokens) - tokens,
      costUsd: typeof total.costUsd === "number" && total.costUsd !== costUsd ? total.costUsd - (costUsd ?? 0) : null,
    };
    tokens = total.tokens ?? tokens;
    costUsd = total.costUsd ?? costUsd;
    if (more.tokens !== 0 || more.costUsd !== null) spend?.(more);
  };
}

async function exitOf(running: Running): Promise<void> {
  const timer = setTimeout(() => running.kill(), EXIT_MS);
  await running.exited;
  clearTimeout(timer);
}

async function tailOf(stream: ReadableStream<Uint8Array>): Promise<string> {
  let tail = "";
  const textOf = chunkDecoder();
  for await (const bytes of stream) tail = (tail + textOf(bytes)).slice(-4_000);
  return tail;
}
