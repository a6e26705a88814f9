import assert from "node:assert/strict";
import { KILN, note } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";
import { connect, HELLO, line } from "./client.ts";

const FIRE = "oven/kiln.py::Kiln.fire";
const texts = ({ discoveries }) => discoveries.map(({ text }) => text);
const standing = ({ kind, source, status, via }) => [kind, source, status, via];

Deno.test("the tools are few and briefly described, and reading makes no shadow", async () => {
  using repo = Repo.create(KILN);
  await using mcp = await connect(repo);
  const { tools } = await mcp.request("tools/list");
  assert.equal(
    tools.map(({ name }) => name).join(" "),
    "show search brief record confirm refute update start_dream learn start_fix finish_fix try_probe finish_dream",
  );
  assert(tools.every(({ description }) => description.length <= 120));
  assert(
    tools.every(({ annotations }) => annotations.destructiveHint === false && annotations.openWorldHint === false),
  );
  assert.deepEqual(tools.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name), [
    "show",
    "search",
    "brief",
  ]);
  for (const [name, args] of [["show", { anchor: FIRE }], ["search", { query: "hot" }], ["brief", { text: "hot" }]]) {
    const { discoveries, total } = await mcp.call(name, args);
    assert.deepEqual([discoveries, total], [[], 0]);
  }
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("an agent's own claim is uncertain, also after it confirms it, and the user's words are marked", async () => {
  using repo = Repo.create(KILN);
  await using mcp = await connect(repo);
  const own = await mcp.call("record", { anchor: FIRE, text: "It takes negative heat.", status: "verified" });
  const told = await mcp.call("record", { anchor: FIRE, text: "The limit is the glaze's.", source: "user" });
  const wish = await mcp.call("record", { text: "Heat is in tenths.", source: "user" });
  assert.deepEqual([own, told, wish].map(standing), [
    ["file", "exploration", "uncertain", "agent"],
    ["file", "user", "verified", "agent"],
    ["preference", "user", "verified", "agent"],
  ]);
  assert.equal((await mcp.call("confirm", { id: own.id })).status, "uncertain");
  assert.deepEqual(texts(await mcp.call("show", { anchor: FIRE })), [told.text, own.text]);
  assert.deepEqual(await mcp.call("show", { anchor: FIRE }), await repo.json("show", FIRE));
  assert.equal((await mcp.call("refute", { id: told.id })).status, "refuted", "no person has confirmed it");
});

Deno.test("an agent can refute or fix a dream's note, but only dispute a person's", async () => {
  using repo = Repo.create(KILN);
  const persons = await note(repo, FIRE, "Never raise the limit.");
  const found = await note(repo, FIRE, "It lets NaN through.", { source: "exploration", labels: ["bug"] });
  await using mcp = await connect(repo);
  assert.equal((await mcp.call("refute", { id: persons.id, reason: "It was raised." })).status, "verified");
  assert.match((await repo.run(["show", FIRE])).stdout, /An agent says.*It was raised\./);
  assert.equal((await mcp.call("refute", { id: found.id, fixed: true })).status, "refuted");
  assert.deepEqual(texts(await mcp.call("search", { query: "NaN" })), []);
  assert.deepEqual(texts(await mcp.call("search", { query: "NaN", all: true })), [found.text]);
  await repo.json("refute", persons.id);
  assert.match(await mcp.refusal("confirm", { id: persons.id }), /only a person can confirm/);
});

Deno.test("a running server sees others' notes, and update follows a rename", async () => {
  using repo = Repo.create(KILN);
  await using mcp = await connect(repo);
  assert.equal((await mcp.call("brief", { text: "Steps come out in another order" })).total, 0);
  const { text } = await note(repo, "oven/ramp.py::plan", "It sorts the steps, so their order is lost.");
  assert.deepEqual(texts(await mcp.call("brief", { text: "Steps come out in another order" })), [text]);
  repo.commit();
  repo.edit("oven/ramp.py", "def plan", "def schedule");
  repo.commit();
  assert.match(JSON.stringify((await mcp.call("update", { dryRun: true })).changes[0]), /schedule/);
  assert.equal(repo.git("status", "--porcelain"), "");
  await mcp.call("update");
  assert.deepEqual(texts(await mcp.call("show", { anchor: "oven/ramp.py::schedule" })), [text]);
});

Deno.test("paths may be absolute, or from the agent's folder or the root, and reach a package's shadow", async () => {
  using repo = Repo.create({ ...KILN, ".shadow/_prefs.md": "", "ui/.shadow/_prefs.md": "" });
  await using mcp = await connect(repo, { cwd: "oven" });
  const anchors = ["kiln.py::fire", FIRE, repo.path(FIRE)];
  await Promise.all(anchors.map((anchor, index) => mcp.call("record", { anchor, text: `Claim ${index}.` })));
  assert.equal((await repo.json("show", FIRE)).total, 3);
  const { id } = await mcp.call("record", { anchor: "ui/dial.py::Dial.set", text: "It keeps any value." });
  assert.match(repo.read("ui/.shadow/dial.py.md"), /keeps any value/);
  assert.equal((await mcp.call("refute", { id, file: "ui/dial.py" })).status, "refuted");
});

Deno.test("a bad call is refused with its cause, writes nothing, and leaves the server running", async () => {
  using repo = Repo.create({ ...KILN, "../outside.py": "def f():\n    pass\n" });
  await using mcp = await connect(repo);
  for (
    const [name, args, cause] of [
      ["record", { text: "Mine." }, /Give the note an anchor/],
      ["record", { anchor: FIRE, text: "  " }, /text/],
      ["record", { anchor: FIRE, text: "Odd.", labels: ["odd"] }, /labels/],
      ["record", { anchor: FIRE, text: "long ".repeat(10_000) }, /limit/],
      ["record", { anchor: "../outside.py::f", text: "Out." }, /no file of this project/],
      ["record", { anchor: FIRE, text: "Out.", alsoInvolves: ["../outside.py"] }, /no file of this project/],
      ["record", { anchor: ".git/config", text: "In git." }, /\.git\/config/],
      ["show", { anchor: "oven/kiln.py::Kiln.fier" }, /no symbol "Kiln\.fier"/],
      ["show", { anchor: "" }, /no file of this project/],
      ["confirm", { id: "nothing" }, /nothing/],
    ]
  ) assert.match(await mcp.refusal(name, args), cause);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("requests that are piped in are answered, past a line that is not JSON", async () => {
  using repo = Repo.create(KILN);
  const stdin = line({ id: 1, method: "initialize", params: HELLO }) + "{ nope\n" +
    line({ id: 2, method: "tools/call", params: { name: "record", arguments: { anchor: FIRE, text: "Piped." } } });
  const { code, stdout } = await repo.run(["mcp"], { stdin });
  assert.deepEqual([code, ...stdout.trim().split("\n").map((text) => JSON.parse(text).id)], [0, 1, 2]);
  assert.match(repo.read(".shadow/oven/kiln.py.md"), /Piped\./);
});
