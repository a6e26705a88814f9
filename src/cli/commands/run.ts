import { UserError } from "../../errors.ts";
import { runCommand } from "../../notes/write/plugin_commands.ts";
import { command } from "../command.ts";
import { columns, plain } from "../terminal.ts";
import { plural } from "../../text.ts";

export default command({
  usage: ["[NAME [ARGUMENT]]"],
  about: "NAME is PLUGIN.KEY, or the key alone. ARGUMENT is a JSON object.\nWith no name, it lists the commands.",
  arity: [0, 2],
  options: {},
  json: true,
  examples: ["run", "run house.count", `run house.count '{"label": "bug"}' --json`],
  async run(context, [name, argument = "{}"]) {
    const project = await context.project();
    if (name === undefined) {
      const commands = (await project.plugins.commands()).map(({ name, description }) => ({ name, description }));
      const rows = columns(commands.map(({ name, description }) => [name, description])).map(plain);
      return context.report({ commands }, () => rows.length > 0 ? rows : "No plugin adds a command.");
    }
    const outcome = await runCommand(project, name, parseArgument(argument));
    const { message, data, recorded } = outcome;
    context.report(outcome, () => {
      const said = message ?? (data === null ? null : JSON.stringify(data, null, 2));
      return [
        ...said ? [plain(said)] : [],
        ...recorded.length > 0 ? [`Recorded ${plural(recorded.length, "note")}.`] : [],
      ];
    });
  },
});

function parseArgument(text: string): Record<string, unknown> {
  try {
    const value = JSON.parse(text);
    if (value !== null && typeof value === "object" && !Array.isArray(value)) return value;
  } catch {
    // It gets the same advice as any other value.
  }
  throw new UserError(`${JSON.stringify(text)} is no JSON object; write the argument as '{"key": "value"}'.`);
}
