import { AGENT_NAMES } from "../../dream/agents/programs.ts";
import { repairDreamIndex } from "../../dream/reconcile/repair.ts";
import type { Settlement } from "../../dream/settle/mod.ts";
import { toDiscovery } from "../../notes/describe.ts";
import { meditate, type Meditation, mergeNotes } from "../../upkeep/meditate/mod.ts";
import { findNote } from "../../notes/find.ts";
import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { command } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { formatNote, reportNote } from "../notes.ts";
import { paint, plain } from "../terminal.ts";
import { plural } from "../../text.ts";

const QUESTIONS = {
  "contradiction": "These may contradict each other; `shadow-ls refute ID` the false one:",
  "near-duplicate": "These may say the same; `shadow-ls meditate --merge KEEP,DROP` makes them one:",
};

const settling = () => lazy<typeof import("../../dream/settle/mod.ts")>("../../dream/settle/mod.ts", import.meta);

export default command({
  usage: ["[options]"],
  about: "Only what is mechanical is changed. Notes that are merely alike, or that disagree, are listed for you.",
  arity: [0, 0],
  options: {
    "dry-run": { help: "Say what would change, and change nothing" },
    "merge": { value: "KEEP,DROP", help: "Make two notes one, by their ids, with the text of the first" },
    "agent": { value: "AGENT", choices: AGENT_NAMES, help: "Have an agent merge notes, and settle them by probe" },
    "agent-command": { value: "COMMAND", help: "The shell command that starts the agent" },
  },
  json: true,
  examples: ["meditate --dry-run", "meditate --agent claude", "meditate --merge k3x9qa7t2m4c,k3x9qap81zwe"],
  async run(context, _args, flags) {
    const { agent, "agent-command": agentCommand, "dry-run": dryRun } = flags;
    if (agentCommand && !agent) throw new UserError("--agent-command needs --agent, to say how to talk to it.");
    if (agent && flags.merge !== undefined) throw new UserError("meditate takes --merge or --agent; leave one out.");
    const project = await context.project(".", agentCommand ? { dream: { agent, agentCommand } } : undefined);
    if (flags.merge !== undefined) {
      const ids = flags.merge.split(",");
      if (ids.length !== 2 || dryRun) {
        throw new UserError("--merge takes two ids with a comma between, and no --dry-run.");
      }
      const [keep, drop] = await Promise.all(ids.map((id) => findNote(project, id.trim())));
      return reportNote(context, "Merged into", await mergeNotes(project, keep, drop));
    }
    const tidy = () => meditate(project, { dryRun, also: repairDreamIndex });
    const first = await tidy();
    const settled = agent &&
      await interruptible(async (signal) => (await settling()).settle(project, first.pairs, { agent, dryRun, signal }));
    const last = settled && !dryRun ? await tidy() : { ...first, changes: [] };
    const meditation = { ...last, changes: [...first.changes, ...last.changes] };
    const { changes, pairs, disputed } = meditation;
    const listed = pairs.map(({ kind, notes }) => ({ kind, discoveries: notes.map(toDiscovery) }));
    context.report(
      { dryRun, changes, pairs: listed, disputed: disputed.map(toDiscovery), settled },
      () => [...settled ? describeSettlement(settled, dryRun) : [], ...describe(meditation, dryRun)],
    );
  },
});

function describe({ changes, pairs, disputed }: Meditation, dryRun: boolean): string[] {
  const questions = pairs.length + disputed.length;
  return [
    ...changes.map(({ file, message }) => plain(`${file}: ${message}`)),
    ...pairs.flatMap(({ kind, notes }) => ["", paint("yellow", QUESTIONS[kind]), ...notes.map(formatNote)]),
    ...disputed.flatMap((note) => ["", paint("yellow", "This is disputed; confirm or refute it:"), formatNote(note)]),
    `${changes.length + questions > 0 ? "\n" : ""}${plural(changes.length, "change")} ${dryRun ? "to make" : "made"}, ${
      plural(questions, "question")
    } for you.`,
  ];
}

function describeSettlement({ merges, rulings, left, spend }: Settlement, dryRun: boolean): string[] {
  return [
    ...rulings.map(({ id, holds, problem }) =>
      problem ? `The probe for ${id} shows nothing. ${problem}` : `A probe shows ${id} to be ${holds}.`
    ),
    ...merges.map(({ keep, drop, problem }) =>
      problem ? `${drop} was not merged. ${problem}` : `${dryRun ? "Would merge" : "Merged"} ${drop} into ${keep}.`
    ),
    ...rulings.length + merges.length === 0 ? ["The agent had nothing to settle."] : [],
    ...left > 0 ? [`${plural(left, "more pair")} can be settled by another run.`] : [],
    ...spend.tokens > 0 ? [`The agent used ${plural(spend.tokens, "token")}.`] : [],
  ].map(plain);
}
