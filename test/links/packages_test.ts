import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { mergeVersions } from "../../src/upkeep/merge/mod.ts";
import { connect } from "../mcp/client.ts";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";

const APP = {
  "app.py": "import requests\n\n\ndef load(url):\n    return requests.get(url)\n",
  "requirements.txt": "requests==2.31.0\n",
};
const GET = "pkg:requests::get";
const TIMEOUT = "It has no default timeout.";
const PATH = "_meta/dependencies/requests.md";

const texts = ({ discoveries }) => discoveries.map(({ text }) => text);

Deno.test("a note on a package is changed by another version, and each command handles it", async () => {
  using repo = Repo.create(APP);
  const { id, anchor, freshness, origin } = await repo.json("record", GET, TIMEOUT, "--label", "bug");
  assert.deepEqual([anchor, freshness, origin], [GET, "fresh", null]);
  const guess = await repo.json(
    "record",
    "pkg:requests",
    "Proxies come from the environment.",
    "--source",
    "exploration",
  );
  for (
    const command of [["show", GET], ["search", "timeout"], ["brief", "requests.get hangs"], ["list", "--label", "bug"]]
  ) {
    assert.equal(texts(await repo.json(...command))[0], TIMEOUT, command[0]);
  }
  assert.equal((await repo.json("show", "pkg:requests")).total, 2);
  const stored = repo.read(`.shadow/${PATH}`);
  repo.commit();
  for (const command of [["init"], ["update", "--all"], ["meditate"], ["check", "--fix"], ["status"]]) {
    await repo.json(...command);
  }
  assert.equal(repo.read(`.shadow/${PATH}`), stored);
  await repo.json("report", "-o", `${repo.base}/page.html`);

  repo.edit("requirements.txt", "2.31.0", "2.32.0");
  assert.match((await repo.run(["show", GET])).stdout, /changed since, from 2\.31\.0 to 2\.32\.0/);
  const { findings } = await repo.json("check");
  assert.ok(findings.some(({ code, file, id: of }) => code === "changed" && of === id && file === `.shadow/${PATH}`));
  const since = (await repo.json("check", "--since", "HEAD")).findings.filter((finding) => finding.id === id);
  assert.deepEqual(since.map(({ code, file }) => [code, file]), [["changed", "requirements.txt"]]);
  assert.ok((await repo.json("update")).changes.some(({ type, id }) => type === "changed" && id === guess.id));
  assert.equal((await repo.json("confirm", id)).freshness, "fresh");
  assert.equal((await repo.json("refute", guess.id)).status, "refuted");
  assert.equal((await repo.json("move", id, "pkg:httpx::get")).anchor, "pkg:httpx::get");
  assert.equal((await repo.json("resolve", id)).fixed, true);
  await repo.json("forget", id);
  assert.equal((await repo.json("list")).total, 1);
});

Deno.test("every kind of package name is stored below _meta/, and a wrong one is refused", async () => {
  using repo = Repo.create(APP);
  const anchors = [
    "@clay/wheel::spin",
    "node:fs::readFile",
    "net/http::Client.Do",
    "java.util::List.add",
    "os.path::join",
    "std::fs::read",
  ];
  for (const anchor of anchors) {
    assert.equal((await repo.json("record", `pkg:${anchor}`, `On ${anchor}.`)).freshness, "unknown");
  }
  for (
    const [index, spelt] of [
      "@clay/wheel",
      "fs::readFile",
      "net/http::Client",
      "java.util",
      "os::path.join",
      "std::fs.read",
    ].entries()
  ) {
    assert.deepEqual(texts(await repo.json("show", `pkg:${spelt}`)), [`On ${anchors[index]}.`]);
  }
  for (const args of [["pkg:"], ["pkg:../x"], ["pkg:a@1.0::b"], ["pkg:a::b`c"], ["app.py::load", "--also", GET]]) {
    const { code, stderr } = await repo.run(["record", args[0], "Text.", ...args.slice(1)]);
    assert.equal(code, 2, args[0]);
    assert.match(stderr, /package/);
  }
  assert.deepEqual(readdirSync(repo.path(".shadow")).filter((name) => !name.startsWith(".")), ["_meta"]);
});

Deno.test("a package's note follows the code that it also involves", async () => {
  using repo = Repo.create(APP);
  await repo.json("record", GET, TIMEOUT, "--also", "app.py::load");
  repo.commit();
  repo.git("mv", "app.py", "main.py");
  repo.commit();
  await repo.json("update");
  const [note] = (await repo.json("show", "main.py::load")).discoveries;
  assert.deepEqual([note.anchor, note.alsoInvolves, note.freshness], [GET, ["main.py::load"], "fresh"]);
});

Deno.test("two branches' notes on one package merge", async () => {
  const [ours, theirs] = [Repo.create(APP), Repo.create(APP)];
  using _ours = ours;
  using _theirs = theirs;
  await ours.json("record", GET, TIMEOUT);
  await theirs.json("record", GET, "It follows redirects.");
  const merged = mergeVersions(PATH, {
    base: "",
    ours: ours.read(`.shadow/${PATH}`),
    theirs: theirs.read(`.shadow/${PATH}`),
  });
  ours.write({ [`.shadow/${PATH}`]: merged.text });
  assert.deepEqual([merged.clashes, (await ours.json("show", GET)).total], [0, 2]);
});

Deno.test("the editor and a tool record on a package, and its uses show and guard the note", async () => {
  using repo = Repo.create(APP);
  await using mcp = await connect(repo);
  const { id, file } = await mcp.call("record", { anchor: GET, text: "It follows redirects." });
  await mcp.call("confirm", { id, file });
  await using client = await Client.start(repo);
  await client.open("app.py");
  await client.run("shadow.record", { uri: client.uri("app.py"), anchor: GET, text: TIMEOUT });
  assert.match(await client.hover("app.py", "get(url"), /no default timeout[^]*follows redirects/);
  await client.edit("app.py", "get(url)", "get(url + '/')");
  await client.diagnostics(
    "app.py",
    (all) => all.some(({ code, message }) => code === "call-guard" && message.includes(TIMEOUT)),
  );
});
