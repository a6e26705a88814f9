import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { command } from "../command.ts";
import type { CliContext } from "../context.ts";
import { type DreamFlags, OPTIONS } from "../dream/options.ts";

type Flag = keyof DreamFlags;
type Action = (context: CliContext, args: string[], flags: DreamFlags) => Promise<number | void>;

/** One form of the command. It is run by the export of its name, in that file of `cli/dream/`. */
interface Form {
  file: string;
  flags: Flag[];
  takesId?: boolean;
}

const AIM: Flag[] = ["scope", "category", "from"];
const AGENT: Flag[] = ["agent", "agent-command", "test-command", "parallel"];
const BUDGET: Flag[] = ["count", "time", "dream-time", "max-tokens"];
const TEMPORAL: Flag[] = ["temporal", "task-queue"];

const CAMPAIGN: Form = {
  file: "campaign",
  flags: [...AIM, ...AGENT, ...BUDGET, ...TEMPORAL, "detach", "no-reconcile", "push", "publish-security"],
};

const FORMS: Record<string, Form> = {
  // Any campaign's command line can be previewed by adding the word.
  plan: CAMPAIGN,
  list: { file: "archive", flags: [] },
  status: { file: "watch", flags: [], takesId: true },
  log: { file: "watch", flags: ["follow"], takesId: true },
  cancel: { file: "watch", flags: [], takesId: true },
  prune: { file: "archive", flags: ["dry-run", "push", "namespace"] },
  start: { file: "driven", flags: AIM },
  finish: { file: "driven", flags: ["result"], takesId: true },
  worker: { file: "temporal", flags: [...AGENT, ...TEMPORAL, "publish-security"] },
};

export default command({
  usage: [
    "[options]                         run a campaign",
    "plan [options]                    show what it would dream about, and why",
    "list                              list past and running dreams",
    "status [ID]                       sum up the running campaign, or the last one",
    "log [ID] [--follow]               print what the dreamers said",
    "cancel [ID]                       stop the running campaigns",
    "prune [--dry-run]                 delete the branches of dreams that are safely archived",
    "start [--scope PATH] [--from ID]  open one dream, for an agent that is already running",
    "finish ID --result FILE           judge that dream's result",
    "worker --temporal HOST:PORT       take the dreams of campaigns on Temporal, in this clone",
  ],
  about: "Each dream runs your project's code in a worktree outside the repository, on a branch of its own.\n" +
    "Only .shadow/ changes in your checkout. A campaign in which no dream finished exits 1.",
  words: Object.keys(FORMS),
  input: { word: { value: "WORD", argument: true }, id: { value: "ID", argument: true }, ...OPTIONS },
  examples: [
    "dream --time 2m",
    "dream --agent claude --scope src/billing --max-tokens 2000000 --detach",
    "dream --agent command --agent-command ./my-agent.sh --count 1",
  ],
  async run(context, { word, id, ...flags }) {
    const args = id === undefined ? [] : [id];
    const form = word === undefined ? CAMPAIGN : Object.hasOwn(FORMS, word) && FORMS[word];
    if (!form) {
      const words = Object.keys(FORMS).join(", ");
      throw new UserError(
        `dream does not know ${JSON.stringify(word)}; use one of ${words}, or give a path with --scope.`,
      );
    }
    const stray = (Object.keys(OPTIONS) as Flag[]).find((flag) => flags[flag] && !form.flags.includes(flag));
    if (stray || (args.length > 0 && !form.takesId)) {
      const name = word ? `dream ${word}` : "dream";
      const what = stray ? `--${stray}` : JSON.stringify(args[0]);
      throw new UserError(`${name} does not expect ${what}; see \`shadow-ls dream --help\`.`);
    }
    const actions = await lazy<Record<string, Action>>(`../dream/${form.file}.ts`, import.meta);
    return await actions[word ?? "run"](context, args, flags);
  },
});
