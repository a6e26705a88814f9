import { serveMcp } from "../../mcp/server.ts";
import { command } from "../command.ts";
import { warn } from "../terminal.ts";

export default command({
  about: "Tools: show, search, brief, record, confirm, refute, update, start_dream, try_probe and finish_dream.\n" +
    "`shadow-ls setup AGENT` makes a coding agent start it.",
  input: {},
  json: false,
  examples: ["mcp", "-C ~/kiln mcp"],
  run: ({ cwd }) => serveMcp(cwd, warn),
});
