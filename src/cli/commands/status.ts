import { command } from "../command.ts";
import { reportStatus } from "../status.ts";

export default command({
  usage: [""],
  arity: [0, 0],
  options: {},
  json: true,
  examples: ["status", "status --json"],
  async run(context) {
    await reportStatus(context, await context.project());
  },
});
