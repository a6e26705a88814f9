import assert from "node:assert/strict";
import { HOOK_AGENTS } from "../../src/agents/mod.ts";
import { answer, editEvent, event, FIRE, KILN, kiln } from "./support.ts";

const CAMEL = { filePath: FIRE.file_path, oldString: FIRE.old_string, newString: FIRE.new_string };
const PATCH =
  "*** Begin Patch\n*** Update File: kiln.py\n@@\n-        return heat * 2\n+        return 3\n*** End Patch";
const HOTTER = KILN.replace("* 2", "* 3");

Deno.test("every agent's event is read under every agent's name", async () => {
  using repo = kiln();
  const shapes = [
    (id) => ({ session_id: id, hook_event_name: "PreToolUse", tool_name: "Edit", tool_input: FIRE }),
    (id) => ({ session_id: id, hook_event_name: "BeforeTool", tool_name: "replace", tool_input: FIRE }),
    (id) => ({ sessionId: id, toolName: "edit", toolArgs: JSON.stringify(FIRE) }),
    (id) => ({ session_id: id, hook_event_name: "preToolUse", toolName: "edit", toolArgs: FIRE }),
    (id) => ({ sessionId: id, hook_event_name: "beforetool", tool_name: "edit", tool_input: FIRE }),
  ];
  for (const agent of HOOK_AGENTS) {
    for (const [index, shape] of shapes.entries()) {
      const input = { cwd: repo.root, ...shape(`${agent} ${index}`) };
      assert((await answer(input, agent))?.deny, `${agent} ${index}`);
      assert.equal(await answer(input, agent), null);
    }
    assert.match((await answer({ cwd: repo.root, sessionId: agent, source: "new" }, agent)).text, /keeps notes/);
  }
  const { json } = await answer({ cwd: repo.root, ...shapes[2]("named") });
  assert.equal(json.hookSpecificOutput.hookEventName, "PreToolUse");
});

Deno.test("a patch or a read through the shell is found from the folder that the script goes to", async () => {
  using repo = kiln();
  const starts = [
    "cd oven && ",
    'cd "oven"; ',
    "cd ./oven/../oven\n",
    `cd '${repo.root}' && cd oven && `,
    "(cd oven && ",
  ];
  const inputs = [
    ...starts.map((start) => ({ command: `${start}apply_patch <<'EOF'\n${PATCH}\nEOF` })),
    { command: ["bash", "-lc", `apply_patch <<EOF\n${PATCH}\nEOF\ncd ..`], workdir: "oven" },
  ];
  for (const [index, input] of inputs.entries()) {
    const sent = editEvent(repo, input, { tool_name: "Bash", session_id: `${index}` });
    assert((await answer(sent, "codex"))?.deny, JSON.stringify(input));
  }
  const read = event(repo, "PostToolUse", { tool_name: "Bash", tool_input: { command: "cd oven && cat kiln.py" } });
  assert.match((await answer(read, "codex")).text, /restarts the ramp/);
});

Deno.test("VS Code's edits are held, and it is answered in hookSpecificOutput", async () => {
  using repo = kiln();
  const tools = {
    replace_string_in_file: CAMEL,
    multi_replace_string_in_file: { replacements: [{ ...CAMEL, filePath: "other.py" }, CAMEL] },
    create_file: { filePath: FIRE.file_path, content: HOTTER },
  };
  const timestamp = "2026-01-01T00:00:00Z";
  for (const [tool_name, input] of Object.entries(tools)) {
    const { json } = await answer(editEvent(repo, input, { tool_name, session_id: tool_name, timestamp }), "copilot");
    assert.equal(json.hookSpecificOutput.permissionDecision, "deny");
  }
  const lines = (startLine, endLine) => ({
    tool_name: "read_file",
    tool_input: { filePath: FIRE.file_path, startLine, endLine },
  });
  assert.equal(await answer(event(repo, "PostToolUse", lines(6, 7)), "copilot"), null);
  assert.match((await answer(event(repo, "PostToolUse", lines(1, 4)), "copilot")).text, /ramp/);
  await answer(event(repo, "SessionStart"), "copilot");
  repo.write({ [FIRE.file_path]: HOTTER });
  assert.equal((await answer(event(repo, "Stop", { timestamp }))).json.hookSpecificOutput.decision, "block");
});

Deno.test("Cursor is answered in its own shape, and a turn that the user stopped stays stopped", async () => {
  using repo = kiln();
  const common = { conversation_id: "c", cursor_version: "3", workspace_roots: [repo.root] };
  const send = async (name, more, agent = "cursor") =>
    (await answer({ ...common, hook_event_name: name, ...more }, agent))?.json;
  assert.match((await send("sessionStart")).additional_context, /keeps notes/);
  const write = { tool_name: "Write", tool_input: { file_path: FIRE.file_path, content: HOTTER } };
  assert.match((await send("preToolUse", write, "claude")).agent_message, /restarts the ramp/);
  assert.equal(await send("preToolUse", write), undefined);
  await send("preCompact");
  const { continue: goesOn, additional_context } = await send("beforeSubmitPrompt", { prompt: "Fix Kiln.fire" });
  assert(goesOn);
  assert.match(additional_context, /keeps notes[^]*restarts the ramp/);
  repo.write({ [FIRE.file_path]: HOTTER });
  assert.equal(await send("stop", { status: "aborted", loop_count: 0 }), undefined);
  assert.equal(await send("stop", { status: "completed", loop_count: 1 }), undefined);
  assert.match((await send("stop", { status: "completed", loop_count: 0 })).followup_message, /left stale/);
});

Deno.test("Gemini starts afresh in a subagent and after a real compaction, and its retry always passes", async () => {
  using repo = kiln(undefined, { "../log.jsonl": "{}\n" });
  for (const transcript_path of [repo.path("../log.jsonl"), ""]) {
    const send = (name, more) =>
      answer(event(repo, name, { session_id: `in ${transcript_path}`, transcript_path, ...more }), "gemini");
    const isHeld = async () => Boolean((await send("BeforeTool", { tool_name: "replace", tool_input: FIRE }))?.deny);
    const delegation = { tool_name: "invoke_agent", tool_input: {} };
    assert(await isHeld());
    await send("PreCompress", { trigger: "auto" });
    assert(!await isHeld());
    await send("BeforeTool", delegation);
    assert.deepEqual([await isHeld(), await isHeld()], [true, false]);
    await send("BeforeTool", delegation);
    for (const _ of [1, 2]) await send("AfterTool", delegation);
    assert(!await isHeld());
    await send("PreCompress", { trigger: "manual" });
    assert.deepEqual([await isHeld(), await isHeld()], [true, false]);
    await send("PreCompress", { trigger: "auto" });
    if (transcript_path) assert(!await isHeld());
    repo.write({ "../log.jsonl": '{}\n{"content":[{"text":"Got it. Thanks for the additional context!"}]}\n' });
    assert.deepEqual([await isHeld(), await isHeld()], [true, false]);
  }
});
