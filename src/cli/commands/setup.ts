import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { command } from "../command.ts";
import { describeResult, setUpTarget, TARGETS } from "../setup/targets.ts";

export default command({
  usage: ["[--yes]", "TARGET [options]"],
  about: "With no target, it finds your editors and agents, shows what it would set up, and asks.\n" +
    `Targets: ${TARGETS.join(", ")}.\n` +
    "Editors and opt-in parts are set up for you, and the others for this repository. Your own settings are kept.",
  words: TARGETS,
  input: {
    "target": { value: "TARGET", argument: true },
    "yes": { short: "y", help: "Set up all that is found without asking; it chooses no agent to dream" },
    "dry-run": { help: "Say what would change, and change nothing" },
    "remove": { help: "Take out what setup added" },
    "no-hooks": { help: "For an agent: install no hooks" },
    "no-context": { help: "For an agent: leave its instructions file alone" },
    "model": {
      value: "FOLDER",
      help: "For search: take the embedding model from this folder, and not from Hugging Face",
    },
  },
  examples: ["setup", "setup neovim", "setup claude --dry-run", "setup search", "setup helix --remove"],
  async run(context, { target, model, ...flags }) {
    if (model !== undefined && target !== "search") throw new UserError("--model is for `shadow-ls setup search`.");
    const dryRun = flags["dry-run"] ?? false;
    const options = { dryRun, remove: flags.remove ?? false, hooks: !flags["no-hooks"], context: !flags["no-context"] };
    if (target === undefined) {
      if (options.remove) throw new UserError(`--remove needs a target; name one of ${TARGETS.join(", ")}.`);
      const { setUpWhatIsFound } = await lazy<typeof import("../setup/guided.ts")>("../setup/guided.ts", import.meta);
      return await setUpWhatIsFound(context, options, flags.yes ?? false);
    }
    const result = await setUpTarget(context, target, { ...options, model });
    context.report({ target, dryRun, ...result }, () => describeResult(result, dryRun));
  },
});
