/** The real agent programs, set up by `shadow-ls setup`, against a scripted model. */
import assert from "node:assert/strict";
import { runIsolated, testWithAgent } from "../support/agents/harness.ts";
import { Repo } from "../support/repo.ts";

const KILN = "def fire(heat):\n    return heat * 2\n\n\ndef cool(heat):\n    return heat - 1\n";
const GLAZE = "def mix():\n    return 1\n";
const [OLD, NEW] = ["    return heat * 2", "    return heat * 3"];
const PATCH = `*** Begin Patch\n*** Update File: kiln.py\n@@ def fire(heat):\n-${OLD}\n+${NEW}\n*** End Patch\n`;
const CLAIM = { anchor: "kiln.py::cool", text: "It goes below zero." };
const COPILOT = ["copilot", "-p", "Go.", "--allow-all-tools", "--no-ask-user", "--trust-folder"];

async function project(...agents) {
  const repo = Repo.create({
    "kiln.py": KILN,
    "glaze.py": GLAZE,
    ".shadow/kiln.py.md": "## `fire`\n\n- Doubling is what the thermocouple needs.\n  _(verified, source: user)_\n",
    ".shadow/glaze.py.md": "## `mix`\n\n- Cobalt settles within a minute.\n  _(verified, source: exploration)_\n",
    ".shadow/_prefs.md": "# Preferences\n\n- Temperatures are tenths of a degree.\n  _(source: user)_\n",
  });
  for (const agent of agents) await repo.json("setup", agent);
  return repo;
}

/** Reads one file, edits another twice, and records a claim. */
async function proves(repo, command, { read, edit, record = { tool: "shadow.ls.*record$" }, env = {} }) {
  const script = [read, edit, edit, { ...record, input: CLAIM }];
  const { code, stdout, stderr, requests } = await runIsolated(repo, command, { script, watch: "kiln.py", env });
  assert.equal(code, 0, stdout + stderr);
  const times = (text) => requests.slice(0, 4).map(({ body }) => body.split(text).length - 1);
  assert.deepEqual(times("Temperatures are tenths"), [1, 1, 1, 1], "the preference is there from the start");
  assert.deepEqual(times("Cobalt settles"), [0, 1, 1, 1], "the read brings its note");
  assert.deepEqual(times("the thermocouple needs"), [0, 0, 1, 1], "the first edit brings the warning");
  assert.equal(requests[2].watched, KILN, "the warning came while the file was unchanged");
  assert.equal(requests[3].watched, KILN.replace(OLD, NEW), "the retry went through");
  assert.match(requests[0].body, /Notes on this code/);
  assert.match(requests[0].body, /shadow-ls-meditate/);
  assert.match(repo.read(".shadow/kiln.py.md"), /It goes below zero\.\n.*uncertain, source: exploration/);
}

testWithAgent("claude", "Claude Code hears a note before its edit lands, and its retry passes", async () => {
  using repo = await project("claude");
  const command = ["claude", "-p", "Go.", "--permission-mode", "acceptEdits", "--allowedTools", "mcp__shadow-ls"];
  await proves(repo, command, {
    read: { tool: "^Read$", input: { file_path: repo.path("glaze.py") } },
    edit: { tool: "^Edit$", input: { file_path: repo.path("kiln.py"), old_string: OLD, new_string: NEW } },
  });
});

testWithAgent("copilot", "Copilot CLI hears a note before its edit lands, and its retry passes", async () => {
  using repo = await project("copilot");
  await proves(repo, COPILOT, {
    read: { tool: "^view$", input: { path: repo.path("glaze.py") } },
    edit: { tool: "^edit$", input: { path: repo.path("kiln.py"), old_str: OLD, new_str: NEW } },
  });
});

testWithAgent("copilot", "Copilot CLI, patching, hears each note once though Claude's hooks fire too", async () => {
  using repo = await project("copilot", "claude");
  await proves(repo, COPILOT, {
    read: { tool: "^view$", input: { path: repo.path("glaze.py") } },
    edit: { tool: "^apply_patch$", input: PATCH },
    env: { COPILOT_MODEL: "gpt-5.4", COPILOT_PROVIDER_WIRE_API: "responses" },
  });
});

testWithAgent("copilot", "Copilot CLI is answered in its own shape when it runs only Claude's hooks", async () => {
  using repo = await project("claude");
  await proves(repo, COPILOT, {
    read: { tool: "^view$", input: { path: repo.path("glaze.py") } },
    edit: { tool: "^edit$", input: { path: repo.path("kiln.py"), old_str: OLD, new_str: NEW } },
  });
});

testWithAgent("gemini", "Gemini CLI hears a note before its edit lands, and its retry passes", async () => {
  using repo = await project("gemini");
  await proves(repo, ["gemini", "-p", "Go.", "--yolo"], {
    read: { tool: "^read_file$", input: { file_path: "glaze.py" } },
    edit: {
      tool: "^replace$",
      input: { file_path: "kiln.py", instruction: "Triple.", old_string: OLD, new_string: NEW },
    },
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  });
});

testWithAgent("codex", "Codex hears a note before its patch lands, and its retry passes", async () => {
  using repo = await project("codex");
  // These stand for the approvals that a user gives in Codex's own interface.
  const approvals = [
    "--dangerously-bypass-hook-trust",
    "-c",
    'mcp_servers.shadow-ls.default_tools_approval_mode="approve"',
  ];
  // Codex goes on without a server that is still starting, and a scripted model is quicker than a real one.
  const flags = [
    ...approvals,
    "-c",
    "mcp_optional_startup_grace_ms=60000",
    "-s",
    "danger-full-access",
    "-m",
    "gpt-5.5",
  ];
  await proves(repo, ["codex", "exec", ...flags, "Go."], {
    record: { namespace: "mcp__shadow_ls", name: "record" },
    read: { tool: "^exec_command$", input: { cmd: "sed -n '1,20p' glaze.py" } },
    edit: { tool: "^apply_patch$", input: PATCH },
  });
});
