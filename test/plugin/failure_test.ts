import assert from "node:assert/strict";
import { record } from "../../src/notes/write/record.ts";
import { until } from "../support/programs.ts";
import { LAUNCHER, Repo } from "../support/repo.ts";
import { KILN, PLACE, userConfig, withPlugins } from "./support.ts";

const PATIENT = { timeoutMs: 30_000 };

const FAILURES = {
  "throws": [`throw new Error("Out of\\nclay.")`, /^Plugin bad failed in hover: Out of clay\.$/],
  "hangs": ["while (true);", /^Plugin bad failed in hover: it gave no answer within 900 ms/, { timeoutMs: 900 }],
  "exits": ["Deno.exit(3)", /^Plugin bad failed in hover: its process ended \(exit code 3\)/],
  "fills the heap": ["for (const all = [];;) all.push(Array(1e6).fill(0.5))", /hover: it ran out of memory/, {
    maxMemoryMb: 200,
  }],
  "fills buffers": ["for (const all = [];;) all.push(new Uint8Array(1e7).fill(1))", /hover: it ran out of memory/, {
    maxMemoryMb: 200,
  }],
  "prints": [`Deno.stdout.writeSync(new TextEncoder().encode("{"))`, /^Plugin bad printed to stdout in hover/],
  "returns nonsense": ["return [1]", /^Plugin bad failed in hover: its answer is wrong at "0" \(expected string/],
  "returns a cycle": ["const all = []; all.push(all); return all", /^Plugin bad failed in hover: .*circular/],
  "drops a promise": [
    `Promise.reject(new Error("Lost.")); await new Promise((done) => setTimeout(done))`,
    /^Plugin bad left an error unhandled in hover: Lost\.$/,
  ],
};

for (const [what, [body, report, setting]] of Object.entries(FAILURES)) {
  Deno.test(`a plugin that ${what} is reported once, and its other hooks go on`, async () => {
    const source = `{ name: "bad", async hover() { ${body} }, redact: (text) => text + "!" }`;
    await using it = await withPlugins([{ source, ...PATIENT, ...setting }]);
    const hover = () => it.host.sequence("hover", ["ours"], PLACE);
    assert.deepEqual(await Promise.all([hover(), hover(), it.host.sequence("redact", "a")]), [
      ["ours"],
      ["ours"],
      "a!",
    ]);
    assert.equal(it.warnings.length, 1, it.warnings.join("\n"));
    assert.match(it.warnings[0], report);
  });
}

Deno.test("a beforeRecord that refuses or fails stores nothing, and the next note has its turn", async () => {
  await using it = await withPlugins([`{ name: "gate", beforeRecord(note) {
    if (note.text === "refuse") throw new Error("Name a ticket.");
    if (note.text === "exit") Deno.exit(1);
    return { fault: () => note.no.such, null: () => null, label: () => ({ ...note, labels: ["odd"] }),
      escape: () => ({ ...note, file: "../x.py" }) }[note.text]?.();
  } }`]);
  const refusals = {
    refuse: /^Plugin gate refused the note: Name a ticket\.$/,
    exit: /^Plugin gate failed in beforeRecord, so nothing was stored: its process ended/,
    fault: /failed in beforeRecord, so nothing was stored: Cannot read/,
    null: /its answer is wrong \(expected object, received null\)/,
    label: /its answer is wrong at "labels.0"/,
    escape: /\.\.\/x\.py/,
  };
  for (const [text, message] of Object.entries(refusals)) {
    await assert.rejects(record(it.project, { anchor: "kiln.py::fire", text }, { by: "person" }), {
      name: "UserError",
      message,
    });
  }
  assert.equal(it.repo.exists(".shadow"), false);
  assert.equal(
    (await record(it.project, { anchor: "kiln.py::fire", text: "Fine." }, { by: "person" })).outcome,
    "added",
  );
});

Deno.test("a plugin that cannot be loaded is named with the cause, and keeps notes out", async () => {
  await using it = await withPlugins([
    "{ name: ",
    `() => ({ name: "factory" })`,
    { source: "{}", path: "/no/such/plugin.ts" },
    `{ name: "typo", beforeRecords() {}, helper() {}, hover: () => ["still here"] }`,
  ]);
  for (const _ of [1, 2]) assert.deepEqual(await it.host.sequence("hover", [], PLACE), ["still here"]);
  const causes = [
    /0\.ts cannot be loaded: .*0\.ts:1/,
    /plain object with a `name`/,
    /no such file/,
    /"beforeRecords" is no hook/,
  ];
  assert.equal(it.warnings.length, causes.length, it.warnings.join("\n"));
  for (const [index, cause] of causes.entries()) assert.match(it.warnings[index], cause);
  await assert.rejects(
    record(it.project, { anchor: "kiln.py", text: "Hot." }, { by: "person" }),
    /cannot be loaded, so nothing was stored/,
  );
});

Deno.test("a plugin in a busy loop does not outlive shadow-ls", async () => {
  using repo = Repo.create({ "kiln.py": KILN });
  repo.write({
    "../spin.ts": `export default { name: "spin", beforeRecord() {
      Deno.openSync("lock", { write: true, create: true }).lockSync(true);
      Deno.writeTextFileSync("spinning", "");
      while (true);
    } }`,
    ...userConfig({ plugins: [{ path: `${repo.base}/spin.ts`, permissions: { write: ["."] }, ...PATIENT }] }),
  });
  const child = new Deno.Command(LAUNCHER, { args: ["record", "kiln.py", "Hot."], cwd: repo.root, env: repo.env })
    .spawn();
  await until("the loop", () => repo.exists("spinning"));
  using lock = Deno.openSync(repo.path("lock"));
  assert.equal(lock.tryLockSync(true), false);
  child.kill("SIGKILL");
  await child.status;
  await until("the plugin to end", () => lock.tryLockSync(true));
});
