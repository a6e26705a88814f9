import assert from "node:assert/strict";
import { LAUNCHER } from "../../src/installation.ts";
import { pathToFileURL } from "node:url";
import { shadowOf } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { has, KILN, kiln, lacks, NOTES, SHELF } from "../support/lsp_kiln.ts";
import { Repo } from "../support/repo.ts";

const uriOf = (path) => pathToFileURL(path).href;
const messagesOf = (diagnostics) => diagnostics.map(({ message }) => message.split(" (")[0]);
const stackNote = (file, text) => shadowOf(file, "## `stack`", `- ${text}`, "  _(verified, source: user)_");
const isEmpty = (diagnostics) => diagnostics.length === 0;

function filesBelow(folder) {
  return [...Deno.readDirSync(folder)]
    .flatMap(({ name, isDirectory }) => [`${folder}/${name}`, ...isDirectory ? filesBelow(`${folder}/${name}`) : []])
    .sort();
}

Deno.test("an odd file name works in each editor's spelling, and diagnostics return under that spelling", async () => {
  const file = "é [x]+@#.py";
  using repo = kiln({ [file]: SHELF, ...stackNote(file, "It sorts.") });
  await using client = await Client.start(repo);
  for (const name of ["%c3%a9%20%5bx%5d+@%23", "%C3%A9%20[x]+@%23", "%C3%A9%20%5Bx%5D%2B%40%23"]) {
    const uri = `${uriOf(repo.root)}/${name}.py`;
    assert.ok(has(/It sorts/)(await client.open(uri)), name);
    await client.run("shadow.record", { uri, position: { line: 1 }, text: `Spelled ${name}.` });
    assert.ok((await client.diagnostics(uri)).some(({ message }) => message.includes(name)));
    assert.equal((await client.request("workspace/symbol", { query: "sorts" }))[0].location.uri, uri);
    assert.deepEqual(await client.close(uri), []);
  }
  assert.equal(client.published.size, 3);
});

Deno.test("what is no file, as a document or as the root, crashes nothing and makes no files", async () => {
  using repo = Repo.create({}, { git: false });
  const uris = ["file://", "untitled:1", "vscode-vfs://host/a.py", "file://host/a.py", "file:///%zz", "file:///a%00b"];
  for (const folders of [[], ["file://"], ["untitled:1"]]) {
    await using client = await Client.start(repo, { folders });
    for (const uri of uris) {
      const textDocument = { uri, languageId: "python", version: 1, text: KILN };
      const position = { line: 4, character: 9 };
      await client.notify("textDocument/didOpen", { textDocument });
      await client.notify("textDocument/didChange", { textDocument, contentChanges: [{ text: "x" }] });
      await client.notify("textDocument/didSave", { textDocument });
      assert.equal(await client.hover(uri, position), null);
      assert.equal(await client.actions(uri, position), null);
      assert.match((await client.run("shadow.record", { uri, text: "Lost." })).error, /no file/);
      await client.notify("textDocument/didClose", { textDocument });
    }
    assert.match((await client.run("shadow.init")).error, /No folder is open/);
    assert.deepEqual(await client.request("workspace/symbol", { query: "a" }), []);
  }
  assert.deepEqual(filesBelow(repo.base), [repo.root]);
});

Deno.test("with no shadow it is silent and creates nothing, until the first note", async () => {
  for (const git of [true, false]) {
    using repo = Repo.create({ "src/kiln.py": KILN }, { git });
    const before = filesBelow(repo.base);
    const file = "src/kiln.py";
    await using client = await Client.start(repo);
    assert.deepEqual(await client.open(file), []);
    assert.deepEqual(await client.edit(file, "[0, degrees]", "[1, degrees]"), []);
    await client.save(file);
    assert.equal(await client.hover(file, "fire"), null);
    assert.deepEqual(await client.actions(file, "fire", { triggerKind: 2 }), []);
    assert.ok((await client.actions(file, "fire")).some(({ title }) => title === "Record a note on Kiln.fire"));
    assert.deepEqual(await client.request("workspace/symbol", { query: "fire" }), []);
    await client.notify("workspace/didRenameFiles", {
      files: [{ oldUri: client.uri("a.py"), newUri: client.uri("b.py") }],
    });
    assert.deepEqual([filesBelow(repo.base), client.messages], [before, []]);
    for (const command of ["update", "meditate", "reconcile", "verify", "dreamStatus"]) {
      await client.run(`shadow.${command}`);
    }
    assert.ok(!repo.exists(".shadow"));
    await client.run("shadow.record", { uri: client.uri(file), position: { line: 9 }, text: "First." });
    assert.deepEqual(messagesOf(await client.diagnostics(file)), ["First."]);
    assert.match(repo.read(".shadow/src/kiln.py.md"), /First\./);
  }
});

Deno.test("the notes are the same from the root, a subfolder, the parent or a symlink, with or without git", async () => {
  for (const git of [true, false]) {
    using repo = kiln({ "sub/shelf.py": SHELF, ...stackNote("sub/shelf.py", "It sorts.") }, { git });
    Deno.symlinkSync(repo.root, `${repo.base}/link`);
    for (const folder of git ? [repo.path("sub"), `${repo.base}/link`] : [repo.root, repo.path("sub"), repo.base]) {
      await using client = await Client.start(repo, { folders: [uriOf(folder)] });
      const root = folder.endsWith("link") ? folder : repo.root;
      assert.equal((await client.request("workspace/symbol", { query: "sorts" })).length, 1, folder);
      const diagnostics = await client.open(uriOf(`${root}/sub/shelf.py`));
      assert.deepEqual(messagesOf(diagnostics), ["It sorts."]);
      assert.equal(diagnostics[0].relatedInformation[0].location.uri, uriOf(`${root}/.shadow/sub/shelf.py.md`));
    }
  }
});

Deno.test("a package's own shadow wins, and two repositories with one folder name share nothing", async () => {
  using repo = kiln({ "pkg/shelf.py": SHELF, ...stackNote("pkg/shelf.py", "Outer.") });
  using twin = Repo.create({ "kiln.py": KILN, ".shadow/kiln.py.md": NOTES.replace("linear", "stepped") });
  await using client = await Client.start(repo);
  assert.deepEqual(messagesOf(await client.open("pkg/shelf.py")), ["Outer."]);
  repo.write({ "pkg/.shadow/shelf.py.md": stackNote("shelf.py", "Inner.")[".shadow/shelf.py.md"] });
  assert.deepEqual(messagesOf(await client.diagnostics("pkg/shelf.py", has(/Inner/))), ["Inner."]);
  repo.write({ "pkg/.shadow": null });
  await client.diagnostics("pkg/shelf.py", has(/Outer/));

  const folders = [{ uri: uriOf(twin.root), name: "project" }];
  const other = uriOf(twin.path("kiln.py"));
  const found = async () => (await client.request("workspace/symbol", { query: "stepped" })).length;
  await client.notify("workspace/didChangeWorkspaceFolders", { event: { added: folders, removed: [] } });
  assert.equal(await found(), 1);
  assert.ok(lacks(/linear/)(await client.open(other)));
  assert.ok(lacks(/stepped/)(await client.open("kiln.py")));
  await client.run("shadow.record", { uri: other, text: "Only the twin's." });
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.match(twin.read(".shadow/kiln.py.md"), /Only the twin's/);
  await client.close(other);
  await client.notify("workspace/didChangeWorkspaceFolders", { event: { added: [], removed: folders } });
  assert.equal(await found(), 0);
});

Deno.test("changes from a shell and from git switch show without a keystroke", async () => {
  using repo = Repo.create({ "deep/er/shelf.py": SHELF, "kiln.py": KILN });
  await using client = await Client.start(repo);
  const file = "deep/er/shelf.py";
  await client.open(file);
  repo.git("switch", "-qc", "noted");
  await repo.json("record", `${file}::stack`, "It sorts.");
  await client.diagnostics(file, has(/It sorts/));
  repo.commit();
  for (let round = 0; round < 3; round++) {
    repo.git("switch", "-q", "main");
    await client.diagnostics(file, isEmpty);
    repo.git("switch", "-q", "noted");
    await client.diagnostics(file, has(/It sorts/));
    repo.edit(`.shadow/${file}.md`, "sorts", "orders");
    await client.diagnostics(file, has(/It orders/));
    repo.git("restore", ".");
  }
  await repo.json("record", `${file}::stack`, "It feeds the plan.", "--also", "kiln.py::plan");
  await client.diagnostics(file, has(/feeds the plan/));
  repo.edit("kiln.py", "[0, ", "[1, ");
  await client.diagnostics(file, has(/Confirm or refute "It feeds/));
});

Deno.test("a shadow that is removed and put back at once is still watched", async () => {
  using repo = kiln();
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.hover("kiln.py", "fire");
  for (const round of [1, 2, 3]) {
    repo.write({ ".shadow": null, ".shadow/kiln.py.md": NOTES.replace("linear", `back ${round}`) });
    await client.diagnostics("kiln.py", has(RegExp(`back ${round}`)));
    repo.edit(".shadow/kiln.py.md", "back", "edited");
    await client.diagnostics("kiln.py", has(RegExp(`edited ${round}`)));
  }
});

Deno.test("a note notices a change on disk to code that it involves, in a folder with no open file", async () => {
  using repo = kiln({ "far/away.py": SHELF, ".shadow/kiln.py.md": NOTES.replace("shelf.py", "far/away.py") });
  await using client = await Client.start(repo);
  await client.open("kiln.py");
  await client.hover("kiln.py", "fire");
  repo.edit("far/away.py", "sorted", "list");
  await client.diagnostics("kiln.py", has(/Confirm or refute "A second/));
});

Deno.test("closed, deleted and renamed files lose their diagnostics, and notes follow a rename at once", async () => {
  using repo = kiln({ "lib/shelf.py": SHELF, ...stackNote("lib/shelf.py", "It sorts.") });
  await using client = await Client.start(repo);
  const rename = (from, to) => {
    Deno.renameSync(repo.path(from), repo.path(to));
    return client.notify("workspace/didRenameFiles", { files: [{ oldUri: client.uri(from), newUri: client.uri(to) }] });
  };
  await client.open("kiln.py");
  assert.deepEqual(await client.close("kiln.py"), []);
  await client.open("kiln.py");
  repo.write({ "kiln.py": null });
  await client.diagnostics("kiln.py", isEmpty);
  await client.save("kiln.py");
  await client.diagnostics("kiln.py", has(/restarts/));

  await rename("kiln.py", "oven.py");
  await client.open("oven.py");
  await client.diagnostics("oven.py", has(/restarts the ramp\. \(verified, exploration\)/));
  await client.diagnostics("kiln.py", isEmpty);
  assert.ok(!repo.exists(".shadow/kiln.py.md"));
  await rename("lib", "store");
  await client.open("store/shelf.py");
  await client.diagnostics("store/shelf.py", has(/It sorts/));
});

Deno.test("the exit code says whether shutdown came first, and a bad request harms nothing", async () => {
  using repo = kiln();
  await using client = await Client.start(repo, { capabilities: {} });
  await assert.rejects(client.request("textDocument/rename", {}), { code: -32601 });
  await assert.rejects(client.request("textDocument/hover", {}));
  assert.equal((await client.open("kiln.py")).length, 4);
  await client.request("shutdown");
  await client.notify("exit");
  assert.equal(await client.exited, 0);
  await using abrupt = await Client.start(repo);
  assert.equal(await abrupt.quit(), 1);
});

Deno.test("the server ends once the editor's process has, however it was named", async () => {
  using repo = Repo.create({});
  const editor = new Deno.Command("cat", { stdin: "piped" }).spawn();
  const servers = [[[], editor.pid], [[`--clientProcessId=${editor.pid}`], null]].map(async ([flags, processId]) => {
    const args = ["serve", ...flags];
    const server = new Deno.Command(LAUNCHER, { args, cwd: repo.root, stdin: "piped", stdout: "piped" }).spawn();
    const body = JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "initialize",
      params: { processId, capabilities: {} },
    });
    const input = server.stdin.getWriter();
    await input.write(new TextEncoder().encode(`Content-Length: ${body.length}\r\n\r\n${body}`));
    const output = server.stdout.getReader();
    await output.read();
    return { server, input, output };
  });
  const started = await Promise.all(servers);
  await editor.stdin.close();
  await editor.status;
  for (const { server, input, output } of started) {
    assert.equal((await server.status).code, 1);
    await Promise.all([input.abort(), output.cancel()]);
  }
});
