/** `meditate --agent`: an agent proposes merges, and settles contradictions by probes that we replay. */
import { UserError } from "../../errors.ts";
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { isOneOf, LABELS } from "../../format/vocabulary.ts";
import { currentBranch } from "../../git/refs.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { mergeNotes, type Pair } from "../../upkeep/meditate/mod.ts";
import { findNote } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { placesOf } from "../../notes/stored.ts";
import { AGENT_NAMES, askAgent } from "../agents/mod.ts";
import { branchOf, namespaceOf, writeDream } from "../archive/mod.ts";
import { parseDuration, settingsFor } from "../campaign/request.ts";
import { addSpend } from "../campaign/state.ts";
import { Judge } from "../evidence/judge.ts";
import { openSandbox } from "../machine/sandbox.ts";
import { openWorktree, sweepWorktrees } from "../machine/worktree.ts";
import { headToDreamOn } from "../plan/head.ts";
import { reconcile } from "../reconcile/mod.ts";
import { dropBranch } from "../run/checkout.ts";
import { judgeClaims, type Judged, type ProbeSetup, runProbe } from "../run/evidence.ts";
import type { Claim, Spend } from "../types.ts";
import { anchorOf, type Answer, answerSchema, checkAnswer, promptFor, taskFor } from "./answer.ts";

export interface Settlement {
  /** `problem` says why one was not carried out. */
  merges: { keep: string; drop: string; problem: string | null }[];
  rulings: { id: string; holds: boolean; problem: string | null }[];
  /** The dream that keeps the rulings' receipts. */
  dream: string | null;
  /** Pairs that must wait for another run. */
  left: number;
  spend: Spend;
}

export interface SettleOptions {
  agent: string;
  /** The agent is asked and its probes are run, but no note changes. */
  dryRun?: boolean;
  signal?: AbortSignal;
}

/** More would not get an agent's full attention. */
const MOST_PAIRS = 20;

export async function settle(project: Project, all: Pair<Note>[], options: SettleOptions): Promise<Settlement> {
  const { agent, dryRun, signal } = options;
  const { root } = project.shadow;
  const { sandbox: mode, setupCommand } = project.settings.dream;
  if (!AGENT_NAMES.includes(agent)) {
    throw new UserError(`${JSON.stringify(agent)} cannot settle notes; use one of ${AGENT_NAMES.join(", ")}.`);
  }
  const open = all.filter(({ notes }) => notes.every((note) => note.kind !== "preference" && !note.orphaned));
  const pairs = open.slice(0, MOST_PAIRS);
  const spend: Spend = { tokens: 0, costUsd: null };
  const settlement: Settlement = { merges: [], rulings: [], dream: null, left: open.length - pairs.length, spend };
  if (pairs.length === 0) return settlement;

  const [base, sandbox] = await Promise.all([headToDreamOn(project), openSandbox(mode, project.warn)]);
  await sweepWorktrees(root);
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "").replace("T", "-");
  const id = `${time}-meditate-${crypto.randomUUID().slice(0, 4)}`;
  const branch = branchOf(namespaceOf(project.shadow), id);
  const notes = new Map(pairs.flatMap((pair) => pair.notes).map((note) => [note.id, note]));
  await using judge = new Judge({ root, sandbox, setupCommand });
  const worktree = await openWorktree({ root, commit: base, name: id, branch, setupCommand, sandbox, signal });
  const probeSetup = { judge, worktree, base, agent, signal };
  let answer: Answer;
  try {
    answer = await ask(project, probeSetup, pairs, spend);
    const judged = await judgeClaims(
      probeSetup,
      answer.rulings.map((ruling) => claimFor(notes.get(ruling.id)!, ruling)),
    );
    settlement.rulings = answer.rulings.map(({ id, holds }, at) => ({
      id,
      holds,
      problem: judged[at].problem ?? null,
    }));
    signal?.throwIfAborted();
    const proven = judged.filter(({ problem }) => !problem);
    if (proven.length > 0 && !dryRun) settlement.dream = await file(project, probeSetup, id, proven, spend);
  } finally {
    await worktree.remove();
    if (!settlement.dream) await dropBranch(project, branch);
  }
  if (settlement.dream) {
    for (const { reason } of (await reconcile(project, { branches: [branch] })).skipped) project.warn(reason);
  }
  for (const { keep, drop } of answer.merges) {
    const problem = dryRun ? null : await tryMerge(project, notes.get(keep)!, notes.get(drop)!);
    settlement.merges.push({ keep, drop, problem });
  }
  return settlement;
}

async function ask(project: Project, probeSetup: ProbeSetup, pairs: Pair<Note>[], spend: Spend): Promise<Answer> {
  const { agent, worktree } = probeSetup;
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...probeSetup.signal ? [probeSetup.signal] : []]);
  const { agentCommand, sandbox, dreamTime = "10m", maxTokens = Infinity } = settingsFor(project, { agent });
  const overLimit = (key: string) => stop.abort(new UserError(`The agent reached dream.${key}; raise that setting.`));
  const timer = setTimeout(() => overLimit("dreamTime"), parseDuration("dream.dreamTime", dreamTime));
  try {
    return await askAgent(agent, { agentCommand, sandbox, warn: project.warn }, {
      prompt: await promptFor(pairs),
      task: taskFor(pairs),
      schema: answerSchema,
      validate: (raw) => Promise.resolve(checkAnswer(pairs, raw)),
      tryProbe: (anchor, probe, abandoned) => runProbe({ ...probeSetup, signal }, anchor, probe, abandoned),
      worktree: worktree.path,
      scratch: worktree.scratch,
      env: worktree.env,
      signal,
      spend(more) {
        Object.assign(spend, addSpend(spend, more));
        if (spend.tokens >= maxTokens) overLimit("maxTokens");
      },
    });
  } finally {
    clearTimeout(timer);
  }
}

/** The note's own claim, made again, so that the rules for a dream that repeats a note decide what happens to it. */
function claimFor(note: Note, { holds, probe }: Answer["rulings"][number]): Claim {
  const alsoInvolves = note.kind === "cross" ? placesOf(note).slice(1).map(printAnchor) : [];
  // With its labels, a probe for a `security` note is held back like any exploit.
  const labels = note.labels.filter((label) => isOneOf(LABELS, label));
  const status = holds ? "verified" : "refuted";
  return { anchor: anchorOf(note), text: note.text, status, labels, alsoInvolves, probe };
}

/** Rulings are filed as a dream, so that their receipts are archived and can be replayed like any other. */
async function file(project: Project, probeSetup: ProbeSetup, id: string, claims: Judged[], spend: Spend) {
  const { worktree, base, agent } = probeSetup;
  const reason = "`shadow-ls meditate` found notes that disagree.";
  const report = "An agent wrote a probe for each of these notes, to show it true or false.";
  await writeDream(project, {
    task: { id, category: "investigation", target: parseAnchor(claims[0].anchor), reason, parent: null, base },
    targets: [...new Set(claims.map(({ anchor }) => anchor))],
    result: { title: "Notes that disagree, settled by probe", verdict: "useful", report, discoveries: claims },
    parentBranch: await currentBranch(project.shadow.root) ?? base,
    start: base,
    worktree,
    agent,
    spend,
  });
  return id;
}

async function tryMerge(project: Project, keep: Note, drop: Note): Promise<string | null> {
  try {
    // A ruling may have changed either since the agent was asked.
    const [kept, dropped] = await Promise.all([keep, drop].map(({ id }) => findNote(project, id, keep.anchor?.file)));
    await mergeNotes(project, kept, dropped, { by: "agent" });
    return null;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}
