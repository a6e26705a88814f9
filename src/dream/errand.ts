/** Work for a coding agent that is no dream, such as a fix: it has a dream's worktree, sandbox, budgets and result. */
import { UserError } from "../errors.ts";
import type { Project } from "../notes/project.ts";
import type { Settings } from "../store/settings.ts";
import { AGENT_NAMES, askAgent, type Question } from "./agents/mod.ts";
import { commandFor } from "./agents/programs.ts";
import { limitsFor, settingsFor } from "./campaign/request.ts";
import type { Limits } from "./campaign/schedule.ts";
import { addSpend, NO_SPEND } from "./campaign/state.ts";
import type { Worktree } from "./machine/worktree.ts";
import { resultSchema } from "./result.ts";
import type { DreamResult, Spend } from "./types.ts";

export interface Errand extends Pick<Question<DreamResult>, "prompt" | "task" | "validate" | "tryProbe" | "log"> {
  /** From `openWorktree`. The agent's edits stay in it. */
  worktree: Worktree;
  /** The name of the tool that takes the result. */
  finishTool?: string;
  /** The result as the agent is shown it, where it has more fields than a dream's. */
  schema?: Question<DreamResult>["schema"];
}

/** The agent that the settings name. All that is asked of it shares one campaign's time and tokens. */
export class Errands {
  readonly settings: Settings["dream"];
  readonly limits: Limits;
  spend: Spend = NO_SPEND;
  readonly #overBudget = new AbortController();
  /** The time that the agent has had in each worktree, which is one dream's however often it is asked. */
  readonly #usedMs = new WeakMap<Worktree, number>();

  /** `verb` says what the agent is for, in the refusal where the settings name none. */
  constructor(private project: Project, verb: string, private cancelled?: AbortSignal) {
    this.settings = settingsFor(project, {});
    const { agent, agentCommand } = this.settings;
    if (!AGENT_NAMES.includes(agent)) {
      const names = AGENT_NAMES.join(", ");
      throw new UserError(`${agent} cannot ${verb}; name a coding agent with --agent or "dream.agent": ${names}.`);
    }
    commandFor(agent, agentCommand);
    this.limits = limitsFor(project, {}, Date.now());
  }

  /** Throws where nothing more may be begun. */
  checkBudget(): void {
    this.cancelled?.throwIfAborted();
    this.#overBudget.signal.throwIfAborted();
    if (Date.now() >= this.limits.deadline) throw new UserError("The time was up; allow more with --time.");
  }

  /** Throws a `UserError` at a limit, and `DreamerUnavailable` where asking again would not help. */
  async ask({ worktree, ...question }: Errand): Promise<DreamResult> {
    this.checkBudget();
    const { deadline, dreamMs, maxTokens } = this.limits;
    const began = Date.now();
    const usedMs = this.#usedMs.get(worktree) ?? 0;
    const outOfTime = new AbortController();
    const late = new UserError("The agent's time was up before it gave a result; see --dream-time and --time.");
    const timer = setTimeout(() => outOfTime.abort(late), Math.min(dreamMs - usedMs, deadline - began));
    const signals = [outOfTime.signal, this.#overBudget.signal, ...this.cancelled ? [this.cancelled] : []];
    try {
      return await askAgent<DreamResult>(this.settings.agent, { ...this.settings, warn: this.project.warn }, {
        schema: resultSchema,
        ...question,
        worktree: worktree.path,
        scratch: worktree.scratch,
        env: worktree.env,
        signal: AbortSignal.any(signals),
        spend: (more) => {
          this.spend = addSpend(this.spend, more);
          if (this.spend.tokens < (maxTokens ?? Infinity)) return;
          this.#overBudget.abort(new UserError("The token limit was reached; allow more with --max-tokens."));
        },
      });
    } finally {
      clearTimeout(timer);
      this.#usedMs.set(worktree, usedMs + Date.now() - began);
    }
  }
}
