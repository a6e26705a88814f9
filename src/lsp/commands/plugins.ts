import { type CommandOutcome, runCommand } from "../../notes/write/plugin_commands.ts";
import { type Call, showResult } from "./call.ts";

/** Runs a plugin's command. Neovim runs only those that a server named at its start, which is before plugins load. */
export async function run(call: Call): Promise<CommandOutcome | { commands: string[] }> {
  const { session, editor, served, project, argument: { command = call.argument.text, argument } } = call;
  if (command === undefined) {
    const commands = (await project.plugins.commands()).map(({ name }) => name);
    editor.say(commands.length > 0 ? `Plugins add ${commands.join(", ")}.` : "No plugin adds a command here.");
    return { commands };
  }
  const outcome = await editor.withProgress(command, () => runCommand(project, command, argument));
  const { message, recorded } = outcome;
  if (recorded.length > 0) await session.refresh(served);
  await showResult(call, "plugin.txt", message || `Ran ${command}.`);
  return outcome;
}
