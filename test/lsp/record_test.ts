import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { TOKEN } from "../support/dreams.ts";
import { Client } from "../support/lsp.ts";
import { has, KILN, kiln, withCode } from "../support/lsp_kiln.ts";

const glazeNotes = async (repo) => (await repo.json("show", "kiln.py::glaze")).discoveries;
const readDraft = (uri) => Deno.readTextFileSync(fileURLToPath(uri));
const writeDraft = (uri, text) => Deno.writeTextFileSync(fileURLToPath(uri), text);

async function startDraft(client, title = /Record a note on glaze/) {
  await client.open("kiln.py");
  const { draft } = await client.act("kiln.py", "kiln.fire", title);
  assert.equal(client.shown.at(-1).uri, draft);
  return draft;
}

Deno.test("each save of a draft updates one note, whether or not the editor tells of it", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const draft = await startDraft(client, /Record a bug in glaze/);
  const blank = readDraft(draft);
  await client.open(draft);
  await client.save(draft);
  await client.hover("kiln.py", "fire");
  assert.equal(repo.git("status", "--porcelain"), "");
  await client.edit(draft, "", "It fi");
  await client.save(draft);
  await client.message(/Recorded a note on kiln\.py::glaze/);
  const typed = `\uFEFFIt fires twice.${blank.replace("involves: ", "involves: `shelf.py::stack`")}`;
  writeDraft(draft, typed.replaceAll("\n", "\r\n"));
  await client.message(/Updated the note/);
  assert.ok(has(/It fires twice/)(await client.diagnostics("kiln.py", has(/twice/))));
  assert.deepEqual(
    (await glazeNotes(repo)).map(({ text, labels, alsoInvolves, source }) => [text, labels, alsoInvolves, source]),
    [
      ["It fires twice.", ["bug"], ["shelf.py::stack"], "user"],
    ],
  );
});

Deno.test("a refused draft opens again with the reason, and keeps its text", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const draft = await startDraft(client);
  writeDraft(draft, `It fires.${readDraft(draft).replace("::glaze", "::glase")}`);
  await client.message(/glase/);
  assert.deepEqual(client.shown.map(({ uri }) => uri), [draft, draft]);
  assert.match((await client.open(draft))[0].message, /glase/);
  await client.edit(draft, "glase", "glaze");
  await client.save(draft);
  await client.diagnostics(draft, (all) => all.length === 0);
  assert.equal((await glazeNotes(repo))[0].text, "It fires.");

  const text = "long ".repeat(2001);
  const { error } = await client.run("shadow.record", { uri: client.uri("kiln.py"), text });
  assert.match(error, /10,?000/);
  assert.ok(readDraft(client.shown.at(-1).uri).includes(text));
  await client.run("shadow.record", { anchor: "kiln.py::glase", text: "Typed at a prompt." });
  assert.match(readDraft(client.shown.at(-1).uri), /Typed at a prompt/);
});

Deno.test("with auto-save, a draft that is emptied records nothing, saved or only closed", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  for (const leave of ["save", "close"]) {
    const draft = await startDraft(client);
    await client.open(draft);
    await client.edit(draft, "", "It fi");
    await client.save(draft);
    await client.message(/Recorded a note/);
    await client.edit(draft, "It fi", "");
    await client[leave](draft);
    await client.message(/its note is gone: It fi/);
    assert.deepEqual(await glazeNotes(repo), []);
    assert.deepEqual((await client.offers("kiln.py", "kiln.fire")).filter(({ title }) => /Undo/.test(title)), []);
  }
  await client.quit();
  await using next = await Client.start(repo);
  const draft = await startDraft(next);
  writeDraft(draft, `It stays.${readDraft(draft)}`);
  await next.message(/Recorded a note/);
  Deno.removeSync(fileURLToPath(draft));
  await next.request("shutdown");
  assert.deepEqual((await glazeNotes(repo)).map(({ text }) => text), ["It stays."]);
});

Deno.test("a pause inside a draft's field raises no error, until the draft is left like that", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  const draft = await startDraft(client);
  await client.open(draft);
  await client.edit(draft, "", "It fires.");
  const pause = async (from, to, pattern) => {
    await client.edit(draft, from, to);
    await client.save(draft);
    assert.equal((await client.diagnostics(draft, has(pattern)))[0].severity, 4);
  };
  await pause("Labels: ", "Labels: bu", /^Not recorded yet: "bu"/);
  await client.edit(draft, "Labels: bu", "Labels: bug");
  await pause("involves: ", "involves: shel", /shel is no file/);
  assert.deepEqual([client.messages, client.shown.length], [[], 1]);
  await client.edit("kiln.py", "math", "os");
  await client.message(/shel is no file/);
  await pause(": shel", ": shelf.py::st", /no symbol "st"/);
  await client.close(draft);
  await client.message(/no symbol "st"/);
  assert.equal(client.shown.length, 3);
  assert.deepEqual(await glazeNotes(repo), []);
});

Deno.test("a note needs a place that the user has shown, and the prompt names it", async () => {
  const ride = "export class Ride {\n  #id = 1;\n  /**\n   * Ends it.\n   Twice is fine.\n   */\n  end() {}\n" +
    "  // Old.\n\n  // Goes.\n  go() {\n    // Inside.\n  }\n}\n";
  using repo = kiln({ "package.json": "{}\n", "ride.ts": ride });
  await using client = await Client.start(repo);
  const isRefused = async (argument) =>
    assert.match((await client.run("shadow.record", argument)).error, /needs a source/);
  await client.open("package.json");
  await isRefused({ text: "Lost." });
  await client.open("ride.ts");
  await client.hover("ride.ts", "end()");
  await isRefused({ ask: true });
  const untitled = { uri: "untitled:Untitled-1", languageId: "", version: 1, text: "" };
  await client.notify("textDocument/didOpen", { textDocument: untitled });
  await isRefused({ text: "Lost." });

  const titles = [];
  client.input = ({ title }) => (titles.push(title), null);
  const places = { "/**": "Ride.end", "Twice": "Ride.end", "Old": "Ride", "Goes": "Ride.go", "Inside": "Ride.go" };
  const at = (place) => ({ uri: client.uri("ride.ts"), position: client.position("ride.ts", place), ask: true });
  for (const place of Object.keys(places)) assert.equal(await client.run("shadow.record", at(place)), null);
  assert.deepEqual(titles, Object.values(places).map((symbol) => `Record a note on ride.ts::${symbol}`));
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.ok((await client.offers("ride.ts", "Ends")).some(({ title }) => title === "Record a note on Ride.end"));
  client.input = () => " +bug +security It ends a+b.";
  const { symbol, labels, text } = await client.run("shadow.record", at("Ends"));
  assert.deepEqual([symbol, labels.toSorted(), text], ["Ride.end", ["bug", "security"], "It ends a+b."]);
});

Deno.test("a shadow: comment of several lines is one note, and takes in no other comment", async () => {
  const dial = "// Turns it.\nexport function turn() {\n  return 1;\n}\n/* The end. */\n";
  using repo = kiln({ "dial.ts": dial });
  await using client = await Client.start(repo);
  const cases = [
    ["export", "// shadow: It is\n// two. And\n//   three.\nexport", "two", "It is two. And three."],
    ["// Turns", "// shadow: Above\n// an old one\n// Turns", "Above", "Above an old one"],
    ["export", "/* shadow:\n * In a\n * block.\n */\nexport", "block", "In a block."],
    ["1;", "1; // shadow: Beside\n            // the code.", "Beside", "Beside the code."],
    ["  return", "  // shadow: Alone\n  // @ts-ignore\n  return", "Alone", "Alone", "  // @ts-ignore\n  return"],
    ["  return", "  // shadow: A\n  // shadow: B\n  return", ": A", "A", "  // shadow: B\n  return"],
  ];
  for (const [from, to, cursor, text, left = from] of cases) {
    await client.open("dial.ts", dial.replace(from, to));
    const note = await client.act("dial.ts", cursor, /Record this comment/);
    assert.deepEqual([note.text, note.symbol, client.text("dial.ts")], [text, "turn", dial.replace(from, left)]);
  }
  await client.open("dial.ts", dial.replace("  return", "  /* shadow: Not closed\n  return"));
  assert.ok((await client.offers("dial.ts", "Not")).every(({ title }) => !/comment/.test(title)));
});

Deno.test(":wq on a draft loses nothing, whether the editor shuts down, closes stdin or goes away whole", async () => {
  using repo = kiln();
  const ways = {
    helix: (client) => client.request("shutdown"),
    neovim: (client) => client.quit(),
    gone: (client) => (client.child.stdout.destroy(), client.quit()),
  };
  for (const [name, leave] of Object.entries(ways)) {
    await using client = await Client.start(repo, { name });
    const draft = await startDraft(client);
    assert.equal(client.shown[0].takeFocus, name !== "helix");
    await client.open(draft);
    await client.edit(draft, "", `Written in ${name}.`);
    await client.save(draft);
    await leave(client);
    assert.ok(repo.read(".shadow/kiln.py.md").includes(`Written in ${name}.`), name);
  }
});

Deno.test("a draft that was saved as the server died is recorded by the next one, once", async () => {
  using repo = kiln();
  const crashed = await Client.start(repo);
  const draft = await startDraft(crashed);
  crashed.child.kill("SIGKILL");
  await crashed.exited;
  writeDraft(draft, `Saved too late.${readDraft(draft)}`);
  writeDraft(`${draft}.damaged.md.json`, "");
  for (const _ of [1, 2]) {
    await using client = await Client.start(repo);
    await client.open("kiln.py");
    await client.diagnostics("kiln.py", has(/Saved too late/));
  }
  assert.equal((await glazeNotes(repo)).length, 1);
});

Deno.test("a shadow: comment becomes a fresh note on its symbol, and is deleted", async () => {
  using repo = kiln({ "dial.ts": "export function turn() {\n  return 1;\n}\n" });
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.open("dial.ts");
  const cases = [
    ["kiln.py", "def glaze", "# shadow(bug): Above.\ndef glaze", "glaze", ["bug"]],
    ["kiln.py", "- 20", "- 20  #shadow: [security] Beside 😀.", "Kiln.cool", ["security"]],
    ["kiln.py", "degrees]\n", "degrees]\n    # Shadow: At the end.\n", "plan", []],
    ["kiln.py", "import", "# shadow: On the file.\nimport", null, []],
    ["dial.ts", "  return", "  /* shadow: Inside. */\n  return", "turn", []],
  ];
  for (const [file, from, to, symbol, labels] of cases) {
    const before = client.text(file);
    await client.edit(file, from, to);
    const note = await client.act(file, "hadow", /Record this comment/);
    assert.deepEqual([note.symbol, note.labels, note.freshness], [symbol, labels, "fresh"], to);
    assert.equal(client.text(file), before);
    const diagnostics = await client.diagnostics(file);
    assert.ok(diagnostics.some(({ data }) => data.id === note.id));
    assert.deepEqual([...withCode(diagnostics, "changed"), ...withCode(diagnostics, "edit-guard")], []);
  }
  await client.edit("kiln.py", "math", 'math\nX = "a # shadow: in a string"');
  assert.ok((await client.actions("kiln.py", "shadow:")).every(({ title }) => !/comment/.test(title)));
  await client.edit("kiln.py", "def glaze", `# shadow: ${"long ".repeat(2001)}\ndef glaze`);
  assert.ok((await client.act("kiln.py", "long", /Record this comment/)).error);
  assert.match(client.text("kiln.py"), /# shadow: long/);
});

Deno.test("shadow.record takes what key bindings send, unsaved symbols and several calls at once", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  assert.equal((await client.run("shadow.record", "kiln.py", 18, "By path.")).symbol, "glaze");
  await client.open("kiln.py", `${KILN}\n\ndef unsaved():\n    pass\n`);
  await client.hover("kiln.py", "unsaved");
  assert.equal((await client.run("shadow.record", "Where I was.")).symbol, "unsaved");
  assert.match((await client.run("shadow.record", `The key is ${TOKEN}.`)).text, /^The key is (?!ghp)/);
  assert.equal((await client.run("shadow.record", "A long one. ".repeat(100))).symbol, "unsaved");
  const texts = ["One.", "Two.", "Three.", "One."];
  await Promise.all(texts.map((text) => client.run("shadow.record", "kiln.py", 18, text)));
  assert.deepEqual((await glazeNotes(repo)).map(({ text }) => text).sort(), ["By path.", "One.", "Three.", "Two."]);
});
