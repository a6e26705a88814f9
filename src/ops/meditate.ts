import { AGENT_NAMES } from "../dream/agents/programs.ts";
import { repairDreamIndex } from "../dream/reconcile/repair.ts";
import type * as Settling from "../dream/settle/mod.ts";
import { UserError } from "../errors.ts";
import { lazy } from "../lazy.ts";
import { toDiscovery } from "../notes/describe.ts";
import { plural } from "../text.ts";
import { meditate, type Meditation } from "../upkeep/meditate/mod.ts";
import mergeTwo from "./merge.ts";
import type { Answer, Lines, Style } from "./core/answer.ts";
import { DRY_RUN } from "./core/input.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  about: "Only what is mechanical is changed. Notes that are merely alike, or that disagree, are listed for you.",
  input: {
    dryRun: DRY_RUN,
    merge: { value: "KEEP,DROP", help: "Make two notes one, by their ids, with the text of the first" },
    agent: { value: "AGENT", choices: AGENT_NAMES, help: "Have an agent merge notes, and settle them by probe" },
    agentCommand: { value: "COMMAND", help: "The shell command that starts the agent" },
  },
  examples: ["meditate --dry-run", "meditate --agent claude", "meditate --merge k3x9qa7t2m4c,k3x9qap81zwe"],
  async run(context, { dryRun = false, merge, agent, agentCommand }): Promise<Answer> {
    if (agentCommand && !agent) throw new UserError("--agent-command needs --agent, to say how to talk to it.");
    if (merge !== undefined) {
      if (agent) throw new UserError("meditate takes --merge or --agent; leave one out.");
      const [into, id, ...more] = merge.split(",").map((each) => each.trim());
      if (id !== undefined && more.length === 0 && !dryRun) return await mergeTwo.run(context, { id, into });
      throw new UserError("--merge takes two ids with a comma between, and no --dry-run.");
    }
    const project = await context.project(".", agentCommand ? { dream: { agent, agentCommand } } : undefined);
    const onProgress = context.counting("Comparing notes");
    const tidy = () => meditate(project, { dryRun, also: repairDreamIndex, onProgress });
    const first = await tidy();
    const settled = agent && await (await lazy<typeof Settling>("../dream/settle/mod.ts", import.meta))
      .settle(project, first.pairs, { agent, dryRun, signal: context.signal });
    const last = settled && !dryRun ? await tidy() : { ...first, changes: [] };
    const { pairs, disputed } = last;
    const changes = [...first.changes, ...last.changes];

    const listed = pairs.map(({ kind, notes }) => ({ kind, discoveries: notes.map(toDiscovery) }));
    const questions = pairs.length + disputed.length;
    const summary = `${plural(changes.length, "change")} ${dryRun ? "to make" : "made"}, ` +
      `${plural(questions, "question")} for you.`;
    const gap = changes.length + questions > 0 && "";
    const details = (style: Style) => [
      settled && describeSettlement(settled, dryRun),
      describe({ changes, pairs, disputed }, style),
    ];
    return {
      value: { dryRun, changes, pairs: listed, disputed: disputed.map(toDiscovery), settled },
      text: (style) => [details(style), gap, summary],
      message: (style) => [summary, gap, details(style)],
    };
  },
  editor: { input: ["dryRun", "agent"], doing: "Meditating", canStop: true },
});

function describe({ changes, pairs, disputed }: Meditation, { paint, notes, command }: Style): Lines {
  const questions = {
    "contradiction": `These may contradict each other; ${command("refute ID")} the false one:`,
    "near-duplicate": `These may say the same; ${command("meditate --merge KEEP,DROP")} makes them one:`,
  };
  return [
    changes.map(({ file, message }) => `${file}: ${message}`),
    pairs.map((pair) => ["", paint("yellow", questions[pair.kind]), pair.notes.map((note) => notes([note]))]),
    disputed.map((note) => ["", paint("yellow", "This is disputed; confirm or refute it:"), notes([note])]),
  ];
}

function describeSettlement({ merges, rulings, left, spend }: Settling.Settlement, dryRun: boolean): Lines {
  return [
    rulings.map(({ id, holds, problem }) =>
      problem ? `The probe for ${id} shows nothing. ${problem}` : `A probe shows ${id} to be ${holds}.`
    ),
    merges.map(({ keep, drop, problem }) =>
      problem ? `${drop} was not merged. ${problem}` : `${dryRun ? "Would merge" : "Merged"} ${drop} into ${keep}.`
    ),
    rulings.length + merges.length === 0 && "The agent had nothing to settle.",
    left > 0 && `${plural(left, "more pair")} can be settled by another run.`,
    spend.tokens > 0 && `The agent used ${plural(spend.tokens, "token")}.`,
  ];
}
