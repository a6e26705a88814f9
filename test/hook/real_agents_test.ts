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

function codex() {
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
  return ["codex", "exec", ...flags];
}

testWithAgent("codex", "Codex hears a note before its patch lands, and its retry passes", async () => {
  using repo = await project("codex");
  await proves(repo, [...codex(), "Go."], {
    record: { namespace: "mcp__shadow_ls", name: "record" },
    read: { tool: "^exec_command$", input: { cmd: "sed -n '1,20p' glaze.py" } },
    edit: { tool: "^apply_patch$", input: PATCH },
  });
});

testWithAgent("codex", "Codex's patch is held also when it comes through the shell, after a cd", async () => {
  using repo = await project("codex");
  const cmd = `cd .codex && apply_patch <<'EOF'\n${PATCH.replace("kiln.py", "../kiln.py")}EOF\n`;
  const edit = { tool: "^exec_command$", input: { cmd } };
  const { requests } = await runIsolated(repo, [...codex(), "Go."], { script: [edit, edit], watch: "kiln.py" });
  assert.match(requests[1].body, /the thermocouple needs/);
  assert.deepEqual([requests[1].watched, requests[2].watched], [KILN, KILN.replace(OLD, NEW)]);
});

const GEMINI = { GEMINI_CLI_TRUST_WORKSPACE: "true" };
const SED = "sed -i 's/heat \\* 2/heat * 3/' kiln.py";
const TASK = "Why does `mix` separate?";
const TURNS = [
  ["claude", ["claude", "-p", TASK, "--allowedTools", "Bash"], "^Bash$", { command: SED }],
  ["copilot", COPILOT.with(2, TASK), "^bash$", { command: SED, description: "Edit." }],
  ["gemini", ["gemini", "-p", TASK, "--yolo"], "^run_shell_command$", { command: SED }],
  ["codex", [...codex(), TASK], "^exec_command$", { cmd: SED }],
];

for (const [agent, command, tool, input] of TURNS) {
  testWithAgent(agent, `${agent} gets a prompt's brief, and hears once of an edit through the shell`, async () => {
    // Copilot runs Claude's hooks too.
    using repo = await project(agent, "claude");
    const { code, stderr, requests } = await runIsolated(repo, command, { script: [{ tool, input }], env: GEMINI });
    assert.equal(code, 0, stderr);
    const times = (text) => requests.map(({ body }) => body.split(text).length - 1);
    assert.deepEqual(times("Cobalt settles"), [1, 1, 1]);
    // Claude Code shows its model the one answer in two places.
    assert.deepEqual(times("the thermocouple needs"), [0, 0, agent === "claude" ? 2 : 1]);
  });
}

testWithAgent("claude", "Claude Code still reads a team's AGENTS.md after setup", async () => {
  using repo = Repo.create({ "AGENTS.md": "Fire on Fridays.\n" });
  await repo.json("setup", "claude");
  const { requests } = await runIsolated(repo, ["claude", "-p", "Go."]);
  assert.match(requests[0].body, /Fire on Fridays/);
  assert.match(requests[0].body, /Notes on this code/);
});

testWithAgent("gemini", "Gemini CLI hears a note again in a subagent, and after a compaction", async () => {
  using repo = await project("gemini");
  const read = { tool: "^read_file$", input: { file_path: "glaze.py" } };
  const heard = async (script) => {
    const { requests } = await runIsolated(repo, ["gemini", "-p", "Go.", "--yolo"], { script, env: GEMINI });
    return requests.map(({ body }) => JSON.stringify(JSON.parse(body).contents.at(-1)).includes("Cobalt settles"));
  };
  const delegate = { tool: "^invoke_agent$", input: { agent_name: "generalist", prompt: "Look." } };
  const done = { tool: "^complete_task$", input: { result: { response: "Seen." } } };
  assert.deepEqual(await heard([read, delegate, read, done, read]), [false, true, false, true, false, false]);

  // It compacts only between turns, and the word on the edit starts a second one.
  const edit = { tool: "^run_shell_command$", input: { command: SED } };
  const full = { say: "Done.", tokens: 900_000 };
  assert.deepEqual(await heard([read, edit, full, read, read]), [false, true, false, false, true, false]);
});

/** Offline, it would wait a minute for a package that our plugin does not use. */
function withoutDownloads(repo) {
  const lock = JSON.stringify({ packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } });
  for (const folder of [repo.path(".opencode"), `${repo.base}/config/opencode`]) {
    Deno.mkdirSync(`${folder}/node_modules`, { recursive: true });
    Deno.writeTextFileSync(`${folder}/package-lock.json`, lock);
  }
  return { XDG_CONFIG_HOME: `${repo.base}/config` };
}

testWithAgent("opencode", "opencode hears a note before its edit lands, and its retry passes", async () => {
  using repo = await project("opencode");
  await proves(repo, ["opencode", "run", "Go."], {
    read: { tool: "^read$", input: { filePath: repo.path("glaze.py") } },
    edit: { tool: "^edit$", input: { filePath: repo.path("kiln.py"), oldString: OLD, newString: NEW } },
    env: withoutDownloads(repo),
  });
});

testWithAgent("opencode", "opencode gets a prompt's brief, and hears once of an edit through the shell", async () => {
  using repo = await project("opencode");
  repo.write({ "CLAUDE.md": "Fire on Fridays.\n" });
  // `run` alone exits with the turn. A server stays, as it does behind opencode's own interface.
  const script = `opencode serve --port 4096 > ../served & until grep -q listening ../served; do sleep 0.2; done
    opencode run --attach http://127.0.0.1:4096 "$0"; sleep 8; kill $!`;
  const { requests } = await runIsolated(repo, ["sh", "-c", script, TASK], {
    script: [{ tool: "^bash$", input: { command: SED, description: "Edit." } }],
    env: withoutDownloads(repo),
  });
  const times = (text) => requests.map(({ body }) => body.split(text).length - 1);
  assert.deepEqual([times("Cobalt settles"), times("the thermocouple needs")], [[1, 1, 1], [0, 0, 1]]);
  assert.deepEqual(times("Fire on Fridays"), [1, 1, 1], "an AGENTS.md of ours alone hides no CLAUDE.md");
});
