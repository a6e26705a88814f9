import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { PRUNING, WHICH } from "../../ops/core/campaign.ts";
import { flagsOf } from "../arguments.ts";
import { type Command, command } from "../command.ts";
import { FOLLOW, RESULT, RUN } from "../dream/options.ts";

/** The word after `dream`, and the operation or the command that it is. Each takes the flags of its own input. */
const FORMS: Record<string, string> = {
  plan: "../../ops/dream_plan.ts",
  list: "../../ops/dream_list.ts",
  status: "../../ops/dream_status.ts",
  log: "../dream/log.ts",
  cancel: "../../ops/dream_cancel.ts",
  prune: "../../ops/dream_prune.ts",
  start: "../../ops/start_dream.ts",
  finish: "../dream/finish.ts",
  worker: "../dream/temporal.ts",
};

const FLAGS = { ...RUN, ...RESULT, ...FOLLOW, ...PRUNING };

export default command({
  usage: [
    "[options]                         run a campaign",
    "plan [options]                    show what it would dream about, and why",
    "list                              list past and running dreams",
    "status [ID]                       sum up the running campaign, or the last one",
    "log [ID] [--follow]               print what the dreamers said",
    "cancel [ID]                       stop the running campaigns",
    "prune [--dry-run]                 delete the branches of dreams that are safely archived",
    "start [--scope PATH] [--count N]  open dreams, for an agent that is already running",
    "finish ID --result FILE           judge that dream's result",
    "worker --temporal HOST:PORT       take the dreams of campaigns on Temporal, in this clone",
  ],
  about: "Each dream runs your project's code in a worktree outside the repository, on a branch of its own.\n" +
    "Only .shadow/ changes in your checkout. A campaign in which no dream finished exits 1.",
  words: Object.keys(FORMS),
  input: { word: { value: "WORD", argument: true }, ...WHICH, ...FLAGS },
  examples: [
    "dream --time 2m",
    "dream --since main",
    "dream --agent claude --scope src/billing --max-tokens 2000000 --detach",
    "dream --agent command --agent-command ./my-agent.sh --count 1",
  ],
  async run(context, { word, ...input }) {
    if (word !== undefined && !Object.hasOwn(FORMS, word)) {
      const words = Object.keys(FORMS).join(", ");
      throw new UserError(
        `dream does not know ${JSON.stringify(word)}; use one of ${words}, or give a path with --scope.`,
      );
    }
    const file = word === undefined ? "../dream/campaign.ts" : FORMS[word];
    const { default: form } = await lazy<{ default: Command }>(file, import.meta);
    // Any campaign's command line can be previewed by adding `plan`.
    const stray = Object.keys(input).find((key) => !(key in form.input || (word === "plan" && key in RUN)));
    if (stray) {
      const flag = flagsOf({ input: FLAGS }).find(({ key }) => key === stray)?.flag;
      const what = flag ? `--${flag}` : JSON.stringify(input.id);
      throw new UserError(
        `${word ? `dream ${word}` : "dream"} does not expect ${what}; see \`shadow-ls dream --help\`.`,
      );
    }
    if (input.taskQueue !== undefined && input.temporal === undefined) {
      throw new UserError("--task-queue is for a campaign on Temporal; add --temporal HOST:PORT, or leave it out.");
    }
    return await form.run(context, input);
  },
});
