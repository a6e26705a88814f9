import assert from "node:assert/strict";
import * as fc from "fast-check";
import { backgroundOf } from "../../src/dream/plan/background.ts";
import { guardCalls } from "../../src/notes/call_guard.ts";
import { openProject } from "../../src/notes/project.ts";
import { brief } from "../../src/search/brief.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { answer, BUG, editEvent, event, shadowOf, USER } from "../hook/support.ts";
import { runs } from "../support/fuzz.ts";
import { Client } from "../support/lsp.ts";
import { withCode } from "../support/lsp_kiln.ts";
import { until } from "../support/programs.ts";
import { Repo } from "../support/repo.ts";

const KILN = `class Kiln:
    def __init__(self): pass
def fire(heat, name=""): pass
def cool(): pass
def again():
    return 1
`;
const SHOP = `from kiln import Kiln, cool, fire as light

def bake_pots():
    light(
        900,
        name="a",
    )
    return 1

def sell():
    cool()
    return 2
`;

function shop() {
  return Repo.create({
    "kiln.py": KILN,
    "shop.py": SHOP,
    ".shadow/kiln.py.md": shadowOf({
      "Kiln.__init__": [["Make only one.", USER]],
      "fire": [["A second call restarts the ramp.", BUG], ["It never ends.", BUG.replace("verified", "refuted")]],
      "cool": [["It takes a night.", "verified, source: exploration"]],
    }),
  });
}

Deno.test("the editor shows a callee's notes, warns of a new call, and records on the callee", async () => {
  using repo = shop();
  await using client = await Client.start(repo);
  await client.open("shop.py");
  assert.match(await client.hover("shop.py", "light("), /`kiln\.py::fire`[^]*restarts the ramp/);
  assert.match(await client.hover("shop.py", "cool,"), /It takes a night/);
  await repo.json("record", "kiln.py::cool", "Keep the lid on.", "--source", "exploration");
  await until("the new note", async () => /Keep the lid on/.test(await client.hover("shop.py", "cool,")));
  const guards = async (...edit) => withCode(await client.edit("shop.py", ...edit), "call-guard");
  assert.deepEqual(await guards("return 1", "return cool()"), []);
  const [guard, ...more] = await guards("return 2", "return light(3)");
  assert.deepEqual([client.covered("shop.py", guard.range), guard.range.start.line, guard.severity, more], [
    "light",
    11,
    2,
    [],
  ]);
  assert.match(guard.message, /^You are calling fire, which has a bug note: A second call/);
  assert.deepEqual(await guards("def sell():", "def sell(light):"), []);
  assert.equal(await client.hover("shop.py", "light(3"), null);
  assert.match((await guards("light(3)", "Kiln()"))[0].message, /Make only one/);
  assert.match(await client.hover("shop.py", "Kiln()"), /Make only one/);

  const position = { line: 3, character: 5 };
  const actions = await client.request("textDocument/codeAction", {
    textDocument: { uri: client.uri("shop.py") },
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  const [{ command }, ...others] = actions.filter(({ title }) => title.includes("kiln.py::fire"));
  assert.deepEqual(others, []);
  const argument = { ...command.arguments[0], text: "It needs gas." };
  const note = await client.request("workspace/executeCommand", { command: command.command, arguments: [argument] });
  assert.equal(note.anchor, "kiln.py::fire");

  await client.open("kiln.py");
  assert.equal(withCode(await client.edit("kiln.py", "return 1", "return fire(1)"), "call-guard").length, 2);
});

Deno.test("the hook holds a new call once, in a file with no notes or in a new one", async () => {
  using repo = shop();
  const edit = (old_string, new_string, session_id) =>
    answer(editEvent(repo, { file_path: "shop.py", old_string, new_string }, { session_id }));
  assert.equal(await edit("return 1", "return cool()", "a"), null);
  assert.equal(await edit('(\n        900,\n        name="a",\n    )', "(900, name='a')", "a"), null);
  const held = await edit("900", "1200", "a");
  assert(held.deny);
  assert.match(held.text, /it calls kiln\.py::fire \[bug\] "A second call restarts the ramp\."/);
  assert.equal(await edit("900", "1200", "a"), null);
  assert((await edit('        name="a",\n', "", "b")).deny);
  assert((await edit("    cool()\n", "    Kiln()\n    cool()\n", "c")).deny);
  const tool_input = { file_path: "new.py", content: "import kiln\nkiln.fire(1)\n" };
  assert((await answer(event(repo, "PreToolUse", { tool_name: "Write", tool_input }))).deny);
});

Deno.test("check --since reports new calls and fails nothing; a call that moves to another file is not new", async () => {
  using repo = shop();
  const found = async () =>
    (await repo.json("check", "--since", "HEAD")).findings.map(({ file, line, code }) => `${file}:${line} ${code}`);
  repo.write({ "new.py": "import kiln\nkiln.fire(900, name='a')\n" });
  assert.deepEqual(await found(), ["new.py:2 call-guard"]);
  assert.equal((await repo.run(["check", "--since", "HEAD", "--fail-on", "bug"])).code, 0);
  assert.equal((await repo.run(["check", "--since", "HEAD", "--fail-on", "call-guard"])).code, 1);
  repo.write({ "shop.py": "" });
  assert.deepEqual(await found(), []);
});

Deno.test("show, brief and a dream's task add the notes on what the code calls", async () => {
  using repo = shop();
  const called = async (anchor) => (await repo.json("show", anchor)).calls.map(({ anchor }) => anchor);
  assert.deepEqual(await called("shop.py::sell"), ["kiln.py::cool"]);
  assert.deepEqual(await called("shop.py"), ["kiln.py::fire", "kiln.py::cool"]);
  assert.match((await repo.run(["show", "shop.py::sell"])).stdout, /On what it calls:[^]*It takes a night/);
  const { discoveries } = await repo.json("brief", "bake_pots() is slow");
  assert.deepEqual(discoveries.map(({ text }) => text), ["A second call restarts the ramp."]);
  const project = await openProject(Shadow.around(repo.root, repo.root));
  assert.deepEqual((await brief(project, "see /build/shop.py:5")).called, new Set([discoveries[0].id]));
  const { notes } = await backgroundOf(project, { target: { file: "shop.py", symbol: "sell" }, parent: null });
  assert.deepEqual(notes.map(({ anchor, text }) => [anchor, text]), [["kiln.py::cool", "It takes a night."]]);
  await project.close();
});

Deno.test("calls that are shuffled and laid out anew stay quiet, and each one more is warned of", async () => {
  using repo = shop();
  const project = await openProject(Shadow.around(repo.root, repo.root));
  const layouts = ["fire(N, 'a')", 'fire( N,"a" )  # why', 'fire(\n  N,  # hot\n  "a",\n)', "x = kiln.fire(N, 'a')"];
  const call = fc.record({ heat: fc.nat(2), was: fc.nat(3), is: fc.nat(3), place: fc.nat(9), isNew: fc.boolean() });
  const textOf = (
    calls,
    form,
  ) => [
    "import kiln",
    "from kiln import fire",
    ...calls.map((each) => layouts[each[form]].replace("N", each.heat)),
    "",
  ];
  const property = fc.asyncProperty(fc.array(call, { maxLength: 6 }), async (calls) => {
    const [before, after] = [
      textOf(calls.filter(({ isNew }) => !isNew), "was"),
      textOf(calls.toSorted((a, b) => a.place - b.place), "is"),
    ].map((lines) => project.sources.of("shop.py", lines.join("\n")));
    assert.equal((await guardCalls(project, [{ before, after }])).length, calls.filter(({ isNew }) => isNew).length);
  });
  await fc.assert(property, runs(150));
  await project.close();
});
