import { runCommand } from "../notes/write/plugin_commands.ts";
import { columns, plural } from "../text.ts";
import type { Answer } from "./core/answer.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  usage: ["[NAME [ARGUMENT]]"],
  about: "NAME is PLUGIN.KEY, or the key alone. ARGUMENT is a JSON object.\nWith no name, it lists the commands.",
  input: {
    command: { value: "NAME", argument: true },
    argument: { value: "ARGUMENT", type: "object", argument: true },
  },
  examples: ["run", "run house.count", `run house.count '{"label": "bug"}' --json`],
  async run(context, { command, argument }): Promise<Answer> {
    const project = await context.project();
    if (command === undefined) {
      const commands = (await project.plugins.commands()).map(({ name, description }) => ({ name, description }));
      const rows = commands.map(({ name, description }) => [name, description]);
      return { value: { commands }, text: () => rows.length > 0 ? columns(rows) : "No plugin adds a command." };
    }
    const value = await runCommand(project, command, argument, { by: context.actor });
    const { message, data, recorded } = value;
    return {
      value,
      text: () => [
        (message ?? (data !== null && JSON.stringify(data, null, 2))) || null,
        recorded.length > 0 && `Recorded ${plural(recorded.length, "note")}.`,
      ],
      message: () => message || `Ran ${command}.`,
    };
  },
  editor: { doing: "Running a plugin's command" },
});
