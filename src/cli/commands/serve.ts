import { lazy } from "../../lazy.ts";
import { command } from "../command.ts";

export default command({
  usage: ["[--stdio]"],
  about: "Editors start this themselves; `shadow-ls setup neovim` or `shadow-ls setup helix` tells them how.",
  input: {
    stdio: { help: "Talk on stdin and stdout, as it does anyway" },
    clientProcessId: { value: "PID", flag: "clientProcessId", help: "End when this process has ended" },
  },
  json: false,
  examples: ["serve --stdio"],
  async run(_, { clientProcessId = "" }) {
    const { serve } = await lazy<typeof import("../../lsp/server.ts")>("../../lsp/server.ts", import.meta);
    return await serve(parseInt(clientProcessId) || undefined);
  },
});
