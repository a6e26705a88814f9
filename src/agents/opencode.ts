import { type Agent, hookCommand, SERVER, TIMEOUT_SECONDS } from "./agent.ts";

/** Its hooks are functions. These send events in Claude Code's shape, and get each answer as it is. */
const PLUGIN = `// Written by \`shadow-ls setup opencode\`, which may write it again; \`--remove\` deletes it.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";

const TOOLS = ["read", "edit", "write", "multiedit", "patch", "apply_patch"];

export const ShadowLs = async ({ client, directory, worktree }) => {
  const greetings = new Map();
  const working = new Set();
  const ask = (name, session, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: ${TIMEOUT_SECONDS * 1000} };
      const child = execFile("sh", ["-c", "${hookCommand("opencode")}"], options, (_, output) => {
        try {
          resolve(JSON.parse(output));
        } catch {
          resolve({});
        }
      });
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ hook_event_name: name, session_id: session, cwd: directory, ...fields }));
    });
  const greet = async (session, source) => {
    const { text } = await ask("SessionStart", session, { source });
    greetings.set(session, text ?? greetings.get(session));
  };

  return {
    // opencode passes over CLAUDE.md once there is an AGENTS.md, even one that holds only our block.
    async config(config) {
      const text = await readFile(worktree + "/AGENTS.md", "utf8").catch(() => "");
      const isOnlyOurs = /^<!-- shadow-ls:begin -->[^]*<!-- shadow-ls:end -->$/.test(text.trim());
      if (isOnlyOurs) (config.instructions ??= []).push("CLAUDE.md");
    },
    async "chat.message"({ sessionID }, { parts }) {
      if (!greetings.has(sessionID)) await greet(sessionID, "resume");
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const { text } = await ask("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\\n") });
      if (text) parts.push({ ...typed.at(-1), id: typed.at(-1).id + "s", text, synthetic: true });
      working.add(sessionID);
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (greetings.get(sessionID)) system.push(greetings.get(sessionID));
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool === "read" || !TOOLS.includes(tool)) return;
      const { text, deny } = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (deny) throw new Error(text);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!TOOLS.includes(tool)) return;
      const { text } = await ask("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (text) result.output += "\\n\\n" + text;
    },
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      if (type === "session.compacted") await greet(id, "compact");
      // A session that failed, or that the user stopped, is not started again.
      if (type === "session.error") working.delete(id);
      if (type !== "session.idle" || !working.delete(id)) return;
      // A subagent has answered by now, and its parent hears of its changes.
      if ((await client.session.get({ path: { id } })).data?.parentID) return;
      const { reason } = await ask("Stop", id);
      if (reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
    },
  };
};
`;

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
  dialect: { print: (answer) => answer, readsAfterEdit: true },
  layout: {
    programs: ["opencode"],
    hooksFile: ".opencode/plugins/shadow-ls.js",
    hooks: {},
    plugin: PLUGIN,
    mcpFile: "opencode.json",
    mcpKey: "mcp",
    server: { type: "local", command: [SERVER.command, ...SERVER.args] },
    instructionsFile: "AGENTS.md",
    fallback: { file: "CLAUDE.md" },
    skillsFolder: ".agents/skills",
    approval: "opencode loads the plugin when it next starts.",
  },
} satisfies Agent;
