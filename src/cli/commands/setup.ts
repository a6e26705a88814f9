import { LAYOUTS } from "../../agents/mod.ts";
import { UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import { command } from "../command.ts";
import type { SetUp } from "../setup/target.ts";
import { plain } from "../terminal.ts";

const MODULES = new Map([
  ["neovim", "neovim.ts"],
  ["helix", "helix.ts"],
  ["git", "git.ts"],
  ["temporal", "part.ts"],
  ...Object.keys(LAYOUTS).map((agent) => [agent, "agents/mod.ts"] as const),
]);
const TARGETS = [...MODULES.keys()];

export default command({
  about: `Targets: ${
    TARGETS.join(", ")
  }.\nEditors and opt-in parts are set up for you, and the others for this repository. Your own settings are kept.`,
  words: TARGETS,
  input: {
    "target": { value: "TARGET", argument: true, required: true },
    "dry-run": { help: "Say what would change, and change nothing" },
    "remove": { help: "Take out what setup added" },
    "no-hooks": { help: "For an agent: install no hooks" },
    "no-context": { help: "For an agent: leave its instructions file alone" },
  },
  examples: ["setup neovim", "setup claude --dry-run", "setup helix --remove"],
  async run(context, { target, ...flags }) {
    const module = MODULES.get(target);
    const dryRun = flags["dry-run"] ?? false;
    if (!module) throw new UserError(`${JSON.stringify(target)} cannot be set up; use one of ${TARGETS.join(", ")}.`);
    const { setUp } = await lazy<{ setUp: SetUp }>(`../setup/${module}`, import.meta);
    const options = { dryRun, remove: flags.remove ?? false, hooks: !flags["no-hooks"], context: !flags["no-context"] };
    const { changes, notes } = await setUp(context, target, options);
    context.report({ target, dryRun, changes, notes }, () => {
      const lines = changes.map(({ file, action }) => `${dryRun ? "Would have " : ""}${action} ${file}`);
      return [...lines.length > 0 ? lines : ["Nothing to change."], ...notes].map((line) =>
        plain(line[0].toUpperCase() + line.slice(1))
      );
    });
  },
});
