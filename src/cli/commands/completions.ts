import { UserError } from "../../errors.ts";
import { flagsOf } from "../arguments.ts";
import { command } from "../command.ts";
import { type Completable, SCRIPTS } from "../completions.ts";
import { loadCommand, SUMMARIES } from "../table.ts";
import { print } from "../terminal.ts";

const SHELLS = [...SCRIPTS.keys()];

export default command({
  about: `Shells: ${SHELLS.join(", ")}.`,
  words: SHELLS,
  input: { shell: { value: "SHELL", argument: true, required: true } },
  json: false,
  examples: [
    "completions bash > ~/.local/share/bash-completion/completions/shadow-ls",
    `completions zsh > "\${fpath[1]}/_shadow-ls"`,
    "completions fish > ~/.config/fish/completions/shadow-ls.fish",
  ],
  async run(_context, { shell }) {
    const script = SCRIPTS.get(shell);
    if (!script) {
      throw new UserError(`There are no completions for ${JSON.stringify(shell)}; use ${SHELLS.join(", ")}.`);
    }
    const commands = await Promise.all([...SUMMARIES].map(async ([name, summary]): Promise<Completable> => {
      const command = await loadCommand(name);
      return { name, summary, words: command.words ?? [], options: flagsOf(command) };
    }));
    print(script(commands));
  },
});
