/** One agent's hunt in one blind copy, with or without dreams first. Both come out of one budget. */
import { join } from "node:path";
import { askAgent, type Question } from "../../src/dream/agents/mod.ts";
import { describeDream, FINISH_DREAM } from "../../src/dream/agents/prompt.ts";
import { type DreamSummary, type StartedDream, tryProbe } from "../../src/dream/campaign/mod.ts";
import { DreamerUnavailable } from "../../src/dream/errors.ts";
import { removeAll } from "../../src/dream/machine/folders.ts";
import { reopenWorktree } from "../../src/dream/machine/worktree.ts";
import { resultSchema } from "../../src/dream/result.ts";
import { validateResult } from "../../src/dream/run/validate.ts";
import type { DreamResult } from "../../src/dream/types.ts";
import { messageOf, UserError } from "../../src/errors.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { LAUNCHER } from "../support/measure.ts";
import { answerSchema, type Finding, mostFindings, type Score, score } from "./score.ts";
import type { Seeded } from "./seed.ts";

export interface Budget {
  ms: number;
  /** `Infinity` for no limit. */
  tokens: number;
}

export interface Hunt {
  agent: string;
  agentCommand?: string;
  budget: Budget;
  scope?: string;
  dreams: number;
  /** Dreams go through `dream start` and `dream finish`, and not a campaign. */
  driven: boolean;
  log(line: string): void;
}

export interface Arm extends Score {
  spent: Budget;
  /** Why the agent gave no answer. */
  problem: string | null;
  dreams: DreamSummary[];
  /** What the dreams' own bug notes score, the verified ones first. */
  notes: Score;
}

/** The part of the budget that dreams may take. What they leave goes to the hunt. */
const DREAM_SHARE = 0.5;

class Meter {
  tokens = 0;
  #start = Date.now();

  get spent(): Budget {
    return { ms: Date.now() - this.#start, tokens: this.tokens };
  }

  leftOf({ ms, tokens }: Budget): Budget {
    return { ms: Math.floor(ms - this.spent.ms), tokens: Math.floor(tokens - this.tokens) };
  }
}

export async function runArm(seeded: Seeded, hunt: Hunt, withDreams: boolean): Promise<Arm> {
  const base = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "shadow-hunt-" }));
  const root = join(base, "project");
  try {
    await seeded.copyTo(root);
    const { bugs } = seeded.key;
    const meter = new Meter();
    const share = { ms: hunt.budget.ms * DREAM_SHARE, tokens: hunt.budget.tokens * DREAM_SHARE };
    const dreams = withDreams ? await (hunt.driven ? driveDreams : runCampaign)(root, hunt, meter, share) : [];
    const notes = dreams.flatMap(({ discoveries }) => discoveries)
      .filter(({ labels, status }) => status !== "refuted" && labels.some((label) => /^(?:bug|security)$/.test(label)))
      .sort((a, b) => Number(b.status === "verified") - Number(a.status === "verified"));

    const prompt = promptFor(hunt, mostFindings(bugs), meter.leftOf(hunt.budget));
    const asked = await ask(hunt, meter, hunt.budget, { prompt, schema: answerSchema, worktree: root });
    const findings: Finding[] = (asked.answer?.findings ?? [])
      .map(({ anchor, text }) => ({ anchor: anchor.replace(`${root}/`, ""), text }));
    return { ...score(bugs, findings), spent: meter.spent, problem: asked.problem, dreams, notes: score(bugs, notes) };
  } finally {
    await removeAll(base);
  }
}

function promptFor({ scope }: Hunt, most: number, { ms, tokens }: Budget): string {
  const values: Record<string, string> = {
    where: scope ? `\`${scope}/\`` : "its source code",
    most: `${most}`,
    budget: `${Math.floor(ms / 1000)} seconds${tokens < Infinity ? ` and ${tokens} tokens` : ""}`,
  };
  return Deno.readTextFileSync(new URL("prompt.md", import.meta.url)).replace(
    /\{\{(\w+)\}\}/g,
    (_, key) => values[key],
  );
}

/** An agent that fails or overspends has no answer. One that cannot be run at all ends the study. */
async function ask<T>(
  { agent, agentCommand, log }: Hunt,
  meter: Meter,
  budget: Budget,
  question: Omit<Question<T>, "signal">,
): Promise<{ answer?: T; problem: string | null }> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error("It ran out of time.")), Math.max(meter.leftOf(budget).ms, 0));
  const spend = ({ tokens }: { tokens: number }) => {
    meter.tokens += tokens;
    if (meter.tokens > budget.tokens) stop.abort(new Error("It ran out of tokens."));
  };
  try {
    spend({ tokens: 0 });
    stop.signal.throwIfAborted();
    const options = { agentCommand, sandbox: "auto", warn: log } as const;
    const answer = await askAgent(agent, options, { ...question, spend, signal: stop.signal });
    stop.signal.throwIfAborted();
    return { answer, problem: null };
  } catch (error) {
    if (error instanceof DreamerUnavailable) throw error;
    return { problem: messageOf(error) };
  } finally {
    clearTimeout(timer);
  }
}

async function runCampaign(root: string, hunt: Hunt, meter: Meter, { ms, tokens }: Budget): Promise<DreamSummary[]> {
  const { dreams } = await shadowLs<{ dreams: DreamSummary[] }>(root, [
    ...["dream", "--agent", hunt.agent, ...aimOf(hunt), "--count", `${hunt.dreams}`],
    // One at a time, or the same minutes would buy more work than they do without dreams.
    ...["--parallel", "1", "--time", `${ms / 1000}s`, "--dream-time", `${ms / 1000}s`],
    ...hunt.agentCommand ? [`--agent-command=${hunt.agentCommand}`] : [],
    ...tokens < Infinity ? ["--max-tokens", `${Math.ceil(tokens)}`] : [],
  ]);
  for (const { spend } of dreams) meter.tokens += spend.tokens;
  return dreams;
}

async function driveDreams(root: string, hunt: Hunt, meter: Meter, share: Budget): Promise<DreamSummary[]> {
  const dreams: DreamSummary[] = [];
  while (dreams.length < hunt.dreams && Object.values(meter.leftOf(share)).every((left) => left > 0)) {
    const started = await shadowLs<StartedDream>(root, ["dream", "start", ...aimOf(hunt)]).catch((error) => {
      if (dreams.length === 0) throw error;
      hunt.log(messageOf(error));
    });
    if (!started) break;
    dreams.push(await driveDream(root, started, hunt, meter, share));
  }
  return dreams;
}

/** The agent gets the prompt and the tools that it would get in a campaign. */
async function driveDream(root: string, started: StartedDream, hunt: Hunt, meter: Meter, share: Budget) {
  const { worktree, env, task, prompt: _, ...dream } = started;
  const project = await openProject(new Shadow(root));
  try {
    // This lets the sandbox open the worktree's git directory and dependencies.
    await reopenWorktree({ root, name: dream.id });
    const before = meter.tokens;
    const { answer, problem } = await ask<DreamResult>(hunt, meter, share, {
      prompt: await describeDream(task),
      schema: resultSchema,
      finishTool: FINISH_DREAM,
      validate: (raw) => validateResult(raw, { project, base: task.base, worktree }),
      tryProbe: (anchor, probe) => tryProbe(project, dream.id, { anchor, probe }),
      task,
      worktree,
      env,
    });
    const spend = { tokens: meter.tokens - before, costUsd: null };
    if (!answer) return { ...dream, outcome: "failed", branch: null, problem, spend } satisfies DreamSummary;
    const finished = await shadowLs<DreamSummary>(root, ["dream", "finish", dream.id, "--result", "-"], answer);
    await shadowLs(root, ["reconcile"]);
    return { ...finished, spend };
  } finally {
    // Only a dream that did not finish still has a worktree.
    if (await reopenWorktree({ root, name: dream.id })) await shadowLs(root, ["dream", "cancel", dream.id]);
    await project.close();
  }
}

function aimOf({ scope }: Hunt): string[] {
  return ["--category", "bug", ...scope ? [`--scope=${scope}`] : []];
}

/** A campaign in which no dream finished exits 1, and still reports. */
async function shadowLs<T>(cwd: string, args: string[], input?: object): Promise<T> {
  const stdin = input ? "piped" : "null";
  const child = new Deno.Command(LAUNCHER, { args: [...args, "--json"], cwd, stdin, stdout: "piped" }).spawn();
  if (input) await new Blob([JSON.stringify(input)]).stream().pipeTo(child.stdin);
  const [text, { code }] = await Promise.all([new Response(child.stdout).text(), child.status]);
  if (code > 1) throw new UserError(`shadow-ls ${args.slice(0, 2).join(" ")} failed, as it says above.`);
  return JSON.parse(text);
}
