import type { Agent } from "./agent.ts";

export default {
  program: {
    title: "opencode",
    protocol: "acp",
    command: "opencode acp",
    install: "opencode-ai",
    login: "opencode auth login",
    // It asks for no permission unless told to.
    env: { OPENCODE_PERMISSION: JSON.stringify({ bash: "ask", edit: "ask" }) },
    state: [".config/opencode", ".cache/opencode", ".local/share/opencode", ".local/state/opencode"],
    settings: [".config/opencode/opencode.json", ".config/opencode/plugin"],
    movedState: ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => `XDG_${kind}_HOME/opencode`),
  },
} satisfies Agent;
