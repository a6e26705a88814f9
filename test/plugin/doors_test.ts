/** The command line, the language server and an agent's hook treat plugins alike. */
import assert from "node:assert/strict";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";
import { config, KILN } from "./support.ts";

const HOUSE = `
  Deno.writeTextFileSync("ran", "");
  export default {
    name: "house",
    beforeRecord(note) {
      if (note.text.includes("maybe")) throw new Error("Be sure.");
      note.text += " (house)";
    },
    diagnostics: (findings) => [...findings, { message: "House rule.", code: "rule", line: 2 }],
    beforeEdit: (warnings, { symbols }) => [...warnings, ...symbols.map((name) => ({ message: "Ask about " + name }))],
    hover: (sections, { symbol }) => [...sections, "Owner of " + symbol],
    codeActions: (actions, { symbol }) => [...actions, { title: "Greet", command: "house.greet", argument: { symbol } }],
    commands: { greet: { description: "Greets", run: ({ symbol }) => ({ message: "Hello, " + symbol }) } },
  }`;

function house() {
  return Repo.create({
    "kiln.py": KILN,
    "tools/house.ts": HOUSE,
    ".shadow/kiln.py.md": "# Shadow: kiln.py\n\n## `Kiln.fire`\n\n- Hot.\n  _(verified, source: user)_\n",
    ...config({ plugins: [{ path: "tools/house.ts", permissions: { write: ["ran"] }, timeoutMs: 30_000 }] }),
  });
}

function editByAgent(repo, session) {
  const tool_input = { file_path: repo.path("kiln.py"), old_string: "return 1", new_string: "return 3" };
  const event = { hook_event_name: "PreToolUse", session_id: session, cwd: repo.root, tool_name: "Edit", tool_input };
  return repo.run(["hook", "claude"], { stdin: JSON.stringify(event) });
}

/** A hook gives up at its own deadline, which a busy machine can miss. */
async function toldToAgent(repo) {
  for (let attempt = 0;; attempt++) {
    const { stdout, stderr } = await editByAgent(repo, crypto.randomUUID());
    if (!stderr.includes("ran out of time") || attempt === 10) return stdout;
  }
}

Deno.test("opening a hostile repository runs none of its code", async () => {
  using repo = house();
  const mark = `touch "${repo.path("ran")}"`;
  const script = `Deno.writeTextFileSync("${repo.path("ran")}", "")`;
  repo.write({
    "deno.json": JSON.stringify({ imports: { zod: "./tools/zod.js" }, permissions: { default: { all: true } } }),
    "tools/zod.js": script,
    "package.json": JSON.stringify({ scripts: { test: mark, postinstall: mark } }),
    ".env": "SHADOW_LS_TRUST=1",
    ...config({
      plugins: [{ path: "tools/house.ts", permissions: { write: true } }, {
        path: repo.path("tools/house.ts"),
        permissions: { write: true },
      }],
      dream: { agent: "command", agentCommand: mark, testCommand: mark, setupCommand: mark },
    }),
  });
  for (const args of [["check"], ["record", "kiln.py::cool", "Cold, maybe."], ["run"], ["trust", "--json"]]) {
    const { code, stderr } = await repo.run(args);
    assert.equal(code, 0, stderr);
  }
  assert.match(await toldToAgent(repo), /Hot\./);

  await using client = await Client.start(repo, {
    settings: { plugins: [{ path: "tools/house.ts", permissions: { write: true } }] },
  });
  await client.open("kiln.py");
  assert.match(await client.hover("kiln.py", "fire"), /Hot\./);
  await client.edit("kiln.py", "return 1", "return 3");
  await client.actions("kiln.py", "fire");
  await client.message(/wait for `shadow-ls trust`/);
  await client.message(/The editor's plugin tools\/house.ts is left out/);
  assert.deepEqual(client.messages, []);
  assert.equal(repo.exists("ran"), false);
});

Deno.test("once trusted, a plugin acts the same on the command line, in a running editor and for an agent", async () => {
  using repo = house();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await repo.json("trust", "--yes");

  const isRule = ({ code }) => code === "house/rule";
  const shown = (await client.diagnostics("kiln.py", (all) => all.some(isRule))).find(isRule);
  const checked = (await repo.json("check")).findings.find((finding) => finding.file === "kiln.py" && isRule(finding));
  assert.deepEqual([shown.message, shown.range.start.line + 1], [checked.message, checked.line]);
  assert.match(await client.hover("kiln.py", "fire"), /Owner of Kiln\.fire/);

  const greeting = await client.act("kiln.py", "return 1", /Greet/);
  assert.deepEqual(greeting, await repo.json("run", "house.greet", `{"symbol": "Kiln.fire"}`));
  assert.equal(greeting.message, "Hello, Kiln.fire");

  const at = { uri: client.uri("kiln.py"), position: client.position("kiln.py", "cool") };
  await client.run("shadow.record", { ...at, text: "Cold." });
  assert.match(repo.read(".shadow/kiln.py.md"), /Cold\. \(house\)/);
  assert.equal((await repo.json("record", "kiln.py::cool", "Slow.")).text, "Slow. (house)");
  await client.run("shadow.record", { ...at, text: "Wet, maybe." }).catch(() => {});
  await client.message(/Plugin house refused the note: Be sure\./);
  await client.run("shadow.record", at);
  const draft = new URL(client.shown.at(-1).uri);
  Deno.writeTextFileSync(draft, `Dry, maybe.\n${Deno.readTextFileSync(draft)}`);
  await client.message(/Be sure\./);
  assert.match(Deno.readTextFileSync(draft), /Dry, maybe\./);

  assert.match(await toldToAgent(repo), /Ask about Kiln\.fire/);
  await client.edit("kiln.py", "return 1", "return 3");
  await client.diagnostics("kiln.py", (all) => all.some(({ message }) => message === "Ask about Kiln.fire"));

  repo.edit("tools/house.ts", "Hello", "Goodbye");
  await client.diagnostics("kiln.py", (all) => !all.some(isRule));
});

Deno.test("with no plugin configured, no process is started for one, and no library is loaded unasked", async () => {
  using repo = Repo.create({ "kiln.py": KILN });
  const probe = `
    import { registerHooks } from "node:module";
    const loaded = [], started = [], { Command } = Deno;
    registerHooks({ resolve: (name, context, next) => (loaded.push(name), next(name, context)) });
    Deno.Command = class extends Command { constructor(name, options) { super(name, options); started.push(name) } };
    const { runCli } = await import("${import.meta.resolve("../../src/cli/main.ts")}");
    await runCli(["record", "kiln.py::fire", "Hot.", "--json"]);
    console.log(JSON.stringify({ started, loaded: loaded.filter((name) => /plugin/.test(name)) }));`;
  repo.write({ "../probe.js": probe });
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--config", new URL("../../deno.json", import.meta.url).pathname, "../probe.js"],
    cwd: repo.root,
    env: repo.env,
    stderr: "inherit",
  }).output();
  const [note, { started, loaded }] = new TextDecoder().decode(stdout).trim().split("\n").map((line) =>
    JSON.parse(line)
  );
  assert.equal(note.text, "Hot.");
  assert.deepEqual(started.filter((name) => name !== "git"), []);
  assert.deepEqual(
    loaded.map((name) => name.replace(/.*\//, "")).filter((name) => /secrets|scan|sections|isolated|trust/.test(name)),
    ["secrets.ts"],
  );
});

Deno.test("a gate on a plugin's findings does not pass without the plugin, and doctor names one that is broken", async () => {
  const plugin = (body) => ({ "house.ts": `export default { name: "house", diagnostics() { ${body} } };` });
  using repo = Repo.create({ "kiln.py": KILN, ...plugin(""), ...config({ plugins: [{ path: "house.ts" }] }) });
  const env = { SHADOW_LS_TRUST: "1" };
  const gate = (code, env) => repo.run(["check", "--fail-on", code], { env });
  assert.equal((await gate("house/rule", env)).code, 0);
  assert.equal((await gate("huose/rule", env)).code, 2);
  const untrusted = await gate("house/rule", {});
  assert.deepEqual([untrusted.code, /house\/rule.*shadow-ls trust/.test(untrusted.stderr)], [2, true]);
  for (const body of ["throw new Error('No.');", "syntax error("]) {
    repo.write(plugin(body));
    assert.equal((await gate("house/rule", env)).code, 2, body);
  }
  assert.match((await repo.run(["doctor"], { env })).stdout, /^warning +settings +Plugin house.* cannot be loaded/m);
});
