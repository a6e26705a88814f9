import { HOOK_AGENTS } from "../../agents/mod.ts";
import { runHook } from "../../hook/main.ts";
import { command } from "../command.ts";

export default command({
  usage: ["AGENT"],
  about: `Agents: ${HOOK_AGENTS.join(", ")}. \`shadow-ls setup AGENT\` makes the agent run this.\n` +
    "It reads one event on stdin, answers in that agent's own shape, and always exits 0.",
  words: HOOK_AGENTS,
  input: { agent: { value: "AGENT", argument: true } },
  json: false,
  examples: ["hook claude < event.json"],
  run: (_context, { agent }) => runHook(agent === undefined ? [] : [agent]),
});
