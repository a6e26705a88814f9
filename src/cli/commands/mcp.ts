import { serveMcp } from "../../mcp/server.ts";
import { command } from "../command.ts";
import { warn } from "../terminal.ts";

export default command({
  usage: [""],
  about: "Tools: show, search, brief, record, confirm, refute, update, start_dream, try_probe and finish_dream.\n" +
    "`shadow-ls setup AGENT` makes a coding agent start it.",
  arity: [0, 0],
  options: {},
  json: false,
  examples: ["mcp", "-C ~/kiln mcp"],
  run: () => serveMcp(Deno.cwd(), warn),
});
