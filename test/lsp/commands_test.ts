import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { crossOf } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { has, KILN, kiln, lacks, linesWith, NOTES, withCode } from "../support/lsp_kiln.ts";
import { Repo } from "../support/repo.ts";

const SHADOW = ".shadow/kiln.py.md";
const lastPage = (client) => Deno.readTextFileSync(fileURLToPath(client.shown.at(-1).uri));

Deno.test("confirm, refute, mark as fixed and forget change the note, and show that they did", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.edit("kiln.py", "- 20", "- 30");
  const confirmed = await client.act("kiln.py", "- 30", /Confirm: Cooling/);
  assert.deepEqual([confirmed.status, confirmed.freshness], ["verified", "fresh"]);
  assert.deepEqual(linesWith(await client.diagnostics("kiln.py"), "changed"), [0]);
  await client.message(/Confirmed: Cooling/);
  await client.run("shadow.refute", { id: confirmed.id, reason: "It is a step." });
  assert.ok(lacks(/Cooling/)(await client.diagnostics("kiln.py")));
  assert.match(await client.hover("kiln.py", "cool(self"), /refuted[^]*It is a step/);
  await client.act("kiln.py", "fire", /Mark as fixed: A second/);
  assert.match(await client.hover("kiln.py", "fire"), /restarts the ramp.*\n— fixed/);
  await client.run("shadow.forget", { uri: client.uri("kiln.py"), position: client.position("kiln.py", "[0, ") });
  assert.doesNotMatch(repo.read(SHADOW), /leading zero/);
});

Deno.test("no note is changed on a guess: the editor asks, or is taken to the notes", async () => {
  using repo = kiln();
  await using helix = await Client.start(repo, { name: "helix" });
  await helix.open("kiln.py");
  assert.equal(await helix.run("shadow.refute"), null);
  await helix.message(/pick its code action/);
  assert.equal(helix.shown[0].uri, helix.uri(SHADOW));

  await using client = await Client.start(repo, { capabilities: { window: { showMessage: {} } } });
  await client.open("kiln.py");
  assert.equal(await client.run("shadow.refute"), null);
  assert.equal(repo.git("status", "--porcelain"), "");
  client.choose = (actions) => actions.find(({ title }) => /Cooling/.test(title));
  assert.equal((await client.run("shadow.refute")).text, "Cooling is linear.");
});

Deno.test("forget names its note first, takes none that only involves the code, and can be undone", async () => {
  using repo = kiln();
  await using helix = await Client.start(repo, { name: "helix" });
  assert.equal(await helix.run("shadow.forget", "shelf.py", 2), null);
  assert.equal(await helix.run("shadow.resolve", "shelf.py", 2), null);

  const capabilities = { window: { showMessage: {} } };
  await using client = await Client.start(repo, { name: "Visual Studio Code", capabilities });
  const asked = [];
  client.choose = ([{ title }]) => (asked.push(title), null);
  assert.equal(await client.run("shadow.forget", "shelf.py", 2), null);
  assert.equal(await client.run("shadow.forget", "kiln.py", 14), null);
  assert.match(asked[0], /^A second call restarts the ramp\. \(on kiln\.py::Kiln\.fire, exploration/);
  assert.match(asked[1], /^Keep the leading zero\. \(on plan, user/);
  assert.equal(repo.git("status", "--porcelain"), "");
  client.choose = ([first]) => first;
  assert.equal((await client.run("shadow.forget", "kiln.py", 14)).text, "Keep the leading zero.");
  await client.message(/Took back "forget": Keep the leading/);
  assert.equal(repo.read(SHADOW), NOTES);
});

Deno.test("an editor that can ask for a reason is asked, once the note is known", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  const here = { uri: client.uri("kiln.py"), position: client.position("kiln.py", "- 20"), ask: true };
  assert.equal(await client.run("shadow.refute", here), null);
  assert.equal(repo.git("status", "--porcelain"), "");
  client.input = ({ title }) => `Asked: ${title}`;
  await client.run("shadow.refute", here);
  assert.match(await client.hover("kiln.py", "cool(self"), /Asked: Why refute "Cooling is linear\."\?/);
});

Deno.test("every command does something visible with no argument, and names what is wrong with a bad one", async () => {
  using repo = kiln();
  await using client = await Client.start(repo, { name: "helix" });
  const commands = client.server.capabilities.executeCommandProvider.commands.filter((name) => name !== "shadow.dream");
  const seen = () => client.messages.length + client.shown.length;
  for (const isOpen of [false, true]) {
    if (isOpen) await client.open("kiln.py");
    for (const command of commands) {
      const before = seen();
      await client.run(command);
      await client.until(() => `an effect of ${command}`, () => seen() > before);
    }
  }
  const cases = [
    ["shadow.confirm", { id: "nonsense" }, /No note has the id "nonsense"/],
    ["shadow.record", { position: { line: -1 } }, /"position\.line" is wrong/],
    ["shadow.record", 7, /its argument is wrong/],
    ["shadow.record", { uri: client.uri("absent.py"), text: "Hm." }, /absent\.py/],
    ["shadow.record", { text: "Hm.", labels: ["bugg"] }, /bugg/],
    ["shadow.dream", { count: 0 }, /"count" is wrong/],
    ["shadow.constructor", {}, /no command/],
    ["other.thing", {}, /other\.thing/],
  ];
  for (const [command, argument, pattern] of cases) {
    assert.match((await client.run(command, argument)).error ?? "", pattern);
    assert.equal((await client.message(pattern)).type, 1);
  }
});

Deno.test("every offered action has a visible effect, and so has its failure", async () => {
  using repo = kiln({}, { git: false });
  await using client = await Client.start(repo, { name: "helix" });
  await client.open("kiln.py");
  await client.edit("kiln.py", "+ 1", "+ 2");
  await client.edit("kiln.py", "def cool", "def chill");
  const actions = [...await client.offers("kiln.py", "+ 2"), ...await client.offers("kiln.py", "import")];
  assert.ok(actions.length > 10);
  for (const isLost of [false, true]) {
    for (const { title, command, arguments: args } of actions) {
      repo.write({ [SHADOW]: isLost ? "# Shadow: kiln.py\n" : NOTES });
      const before = client.messages.length + client.shown.length;
      const result = await client.run(command, ...args);
      await client.until(() => `an effect of ${title}`, () => client.messages.length + client.shown.length > before);
      if (!isLost) assert.equal(result?.error, undefined, title);
    }
  }
});

Deno.test("init scaffolds the shadow with progress, and update follows a renamed symbol", async () => {
  using repo = Repo.create({ "kiln.py": KILN });
  await using client = await Client.start(repo);
  assert.equal((await client.run("shadow.init")).files, 1);
  assert.match(repo.read(SHADOW), /### `Kiln\.fire`/);
  await client.until(() => "the end of progress", () => client.progress.at(-1)?.kind === "end");
  assert.equal(client.progress[0].kind, "begin");
  await client.run("shadow.record", "kiln.py", 10, "Cooling is linear.");
  repo.commit();
  repo.edit("kiln.py", "cool", "chill");
  assert.equal(withCode(await client.open("kiln.py"), "orphaned").length, 1);
  await client.run("shadow.update");
  assert.match(lastPage(client), /kiln\.py::Kiln\.cool -> kiln\.py::Kiln\.chill/);
  assert.deepEqual((await client.diagnostics("kiln.py")).map(({ range }) => client.covered("kiln.py", range)), [
    "chill",
  ]);
  await client.run("shadow.update");
  await client.message(/up to date/);
});

Deno.test("a note can be moved to its new home, and an orphan to any symbol", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.edit("kiln.py", "def cool", "def chill");
  assert.equal((await client.act("kiln.py", "chill", /Move to Kiln\.chill/)).symbol, "Kiln.chill");
  assert.deepEqual(withCode(await client.diagnostics("kiln.py"), "orphaned"), []);
  await client.edit("kiln.py", "def plan(degrees):\n    return [0, degrees]\n", "");
  const position = client.position("kiln.py", "glaze");
  assert.equal((await client.run("shadow.move", { uri: client.uri("kiln.py"), position })).symbol, "glaze");
});

Deno.test("meditate lists near-duplicates, and an action merges them", async () => {
  const twin = "- A second call restarts the whole ramp.\n  _(uncertain, source: exploration)_\n- Firing ignores";
  using repo = kiln({ [SHADOW]: NOTES.replace("- Firing ignores", twin) });
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  assert.equal((await client.run("shadow.meditate")).pairs.length, 1);
  assert.match(lastPage(client), /may say the same[^]*whole ramp/);
  await client.act("kiln.py", "fire", /Merge its near-duplicate into: A second call restarts the ramp/);
  const diagnostics = await client.diagnostics("kiln.py");
  assert.ok(has(/restarts the ramp/)(diagnostics) && lacks(/whole ramp/)(diagnostics));
});

Deno.test("report writes its page outside the working tree, and opens it in the browser", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.run("shadow.report");
  assert.equal(client.shown[0].external, true);
  assert.match(lastPage(client), /^<!doctype html>/i);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("a shadow file shows its format problems as they are typed, leads to the code, and has actions", async () => {
  using repo = kiln({
    ...crossOf("order", "Order matters.", ["kiln.py::glaze", "shelf.py::stack", "dial.py"]),
    [SHADOW]: `${NOTES}\n## Cross-References\n\n- [order](_cross/order.md)\n`,
    "dial.py": "",
  });
  await using client = await Client.start(repo);
  assert.deepEqual(withCode(await client.open(SHADOW), "format"), []);
  await client.open(".shadow/_cross/order.md");
  const targetOf = async (place, file = SHADOW) =>
    (await client.at("textDocument/definition", file, place))?.map(({ uri, range }) => [uri, range.start.line]);
  assert.deepEqual(await targetOf("Kiln.cool"), [[client.uri("kiln.py"), 8]]);
  assert.deepEqual(await targetOf("second call"), [[client.uri("kiln.py"), 4]]);
  assert.deepEqual(await targetOf("stack"), [[client.uri("shelf.py"), 0]]);
  assert.deepEqual(await targetOf("order]"), [[client.uri(".shadow/_cross/order.md"), 0]]);
  assert.deepEqual(await targetOf("glaze", ".shadow/_cross/order.md"), [[client.uri("kiln.py"), 16]]);
  await client.open("kiln.py");
  assert.equal(await targetOf("fire", "kiln.py"), undefined);

  const [problem] = withCode(await client.edit(SHADOW, "uncertain", "unsure"), "format");
  assert.match(client.covered(SHADOW, problem.range), /unsure|Cooling/);
  assert.deepEqual(withCode(await client.edit(SHADOW, "unsure", "uncertain"), "format"), []);
  assert.equal((await client.act(SHADOW, "ignores the door", /Confirm/)).status, "verified");
  await client.diagnostics("kiln.py", has(/ignores the door/));
});
