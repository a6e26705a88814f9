import { serveHooks } from "../../hook/resident.ts";
import { serveMcp, TOOL_NAMES } from "../../mcp/server.ts";
import { command } from "../command.ts";
import { warn } from "../terminal.ts";

export default command({
  about: `Tools: ${TOOL_NAMES.slice(0, -1).join(", ")} and ${TOOL_NAMES.at(-1)}.\n` +
    "`shadow-ls setup AGENT` makes a coding agent start it. While it runs, it also does the work of hooks, sooner.",
  input: {},
  json: false,
  examples: ["mcp", "-C ~/kiln mcp"],
  run({ cwd }) {
    // Where it cannot listen, as in a read-only home, hooks work alone.
    serveHooks().catch(() => {});
    return serveMcp(cwd, warn);
  },
});
