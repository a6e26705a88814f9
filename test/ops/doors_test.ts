/** Each operation goes through every door that has it, each door on its own copy of one project. */
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { operationsOf } from "../../src/ops/core/table.ts";
import { connect } from "../mcp/client.ts";
import { KILN, note } from "../support/kiln.ts";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";

const FIRE = "oven/kiln.py::Kiln.fire";
const COOL = "oven/kiln.py::Kiln.cool";
const NO_NOTES = '{"discoveries": []}';
const DOORS = ["cli", "editor", "mcp"];

const isShared = (name) => DOORS.filter((door) => name in operationsOf(door)).length > 1;

/** In order, each as a command line and as the JSON input of the other doors. */
const calls = ([found, wrong, fixed, gone, astray]) => [
  ["show", [FIRE], { anchor: FIRE }],
  ["search", ["heat"], { query: "heat" }],
  ["brief", ["Kiln.fire is too hot"], { text: "Kiln.fire is too hot" }],
  ["record", [COOL, "It is instant.", "--label", "bug"], {
    anchor: COOL,
    text: "It is instant.",
    labels: ["bug"],
    source: "user",
  }],
  ["confirm", [found], { id: found }],
  ["refute", [wrong, "--reason", "It raises."], { id: wrong, reason: "It raises." }],
  ["update", [], {}],
  ["learn", ["oven/ramp.py", "--result", NO_NOTES, "--dry-run"], { files: ["oven/ramp.py"], result: NO_NOTES }],
  ["resolve", [fixed], { id: fixed }],
  ["forget", [gone], { id: gone }],
  ["accept", [found, "--reason", "It is rare."], { id: found, reason: "It is rare." }],
  ["undo", [], {}],
  ["move", [astray, COOL], { id: astray, anchor: COOL }],
  ["meditate", [], {}],
  ["init", [], {}],
  ["reconcile", [], {}],
  ["verify", [], {}],
  ["report", [], {}],
  ["run", [], {}],
];

/** A tool's answer says that an agent acted, and is cut to what a model needs. */
function forAgent(name, value) {
  if (name === "update") {
    return { changes: value.changes.toSorted((a, b) => !a.id - !b.id), total: value.changes.length };
  }
  if (name === "record") return { ...value, via: "agent", outcome: "added" };
  return name === "confirm" ? { ...value, via: "agent" } : value;
}

/** Each door does its work at another moment. */
function undated(value) {
  return JSON.parse(JSON.stringify(value, (key, part) => key === "date" ? typeof part : part));
}

function copyOf(repo) {
  const copy = new Repo();
  cpSync(repo.root, copy.root, { recursive: true });
  return copy;
}

function markdownOf(repo) {
  const files = readdirSync(repo.path(".shadow"), { recursive: true }).filter((file) => /\.py\.md$/.test(file));
  return files.sort().map((file) => repo.read(`.shadow/${file}`));
}

Deno.test("an operation gives the same result, and leaves the same shadow, through every door", async () => {
  using repo = Repo.create(KILN);
  const ids = [];
  for (
    const text of ["It takes negative heat.", "Never raises.", "NaN passes.", "Returns its input.", "Zero is cold."]
  ) {
    ids.push((await note(repo, FIRE, text, { source: "exploration", status: "uncertain" })).id);
  }
  await note(repo, "oven/ramp.py::plan", "Order is lost.");
  // A dream that the index has lost, which `meditate` must notice.
  const dream = "20260101-000000Z-lost";
  const manifest = { dream_id: dream, title: "Lost", category: "bug hunting", verdict: "useful" };
  repo.write({ [`.shadow/_dreams/${dream}/manifest.json`]: JSON.stringify(manifest) });
  repo.commit();
  repo.edit("oven/ramp.py", "def plan", "def schedule");
  repo.commit();
  using inEditor = copyOf(repo);
  using byAgent = copyOf(repo);
  await using client = await Client.start(inEditor);
  await using mcp = await connect(byAgent);

  const all = [...new Set(DOORS.flatMap((door) => Object.keys(operationsOf(door))))];
  assert.deepEqual(calls(ids).map(([name]) => name).sort(), all.filter(isShared).sort());
  for (const [name, args, input] of calls(ids)) {
    const { file: _, ...expected } = await repo.json(name, ...args);
    const assertSame = ({ file: _, ...value }, wanted) => assert.deepEqual(undated(value), undated(wanted), name);
    if (name === "meditate") assert.match(JSON.stringify(expected.changes), /_dreams\/_index\.md/);
    if (name in operationsOf("editor")) {
      assertSame(await client.run(`shadow.${name}`, input), expected);
      assert.deepEqual(markdownOf(inEditor), markdownOf(repo), name);
    }
    if (name in operationsOf("mcp")) {
      assertSame(await mcp.call(name, input), forAgent(name, expected));
      assert.deepEqual(markdownOf(byAgent), markdownOf(repo), name);
    }
  }
});
