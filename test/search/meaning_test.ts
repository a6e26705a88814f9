import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { Embedder } from "../../src/search/meaning/embedder.ts";
import { event, hook } from "../hook/support.ts";
import { connect } from "../mcp/client.ts";
import { dream, frogDream, KILN as KILN_MJS } from "../support/dreams.ts";
import { runs } from "../support/fuzz.ts";
import { KILN, note, shadowOf } from "../support/kiln.ts";
import { succeed } from "../support/package.ts";
import { until } from "../support/programs.ts";
import { LAUNCHER } from "../support/repo.ts";
import {
  ANSWER,
  assertFindsByMeaning,
  entry,
  MODEL,
  NOTES,
  repoWithModel,
  searched,
  SYMPTOM,
  testWithModel,
} from "./support.ts";

const vectorFiles = (repo) => globSync(repo.path(".git/shadow-ls/*/cache/vectors/*"));

testWithModel([], "search, brief and MCP find a note by its meaning, and a hook starts no model", async () => {
  using repo = repoWithModel();
  assert.match(await hook(repo, event(repo, "UserPromptSubmit", { prompt: "why does Kiln.cool fail" })), /ceramics/);
  assert.deepEqual(vectorFiles(repo), []);

  await assertFindsByMeaning(repo);
  assert.doesNotMatch((await searched(repo, SYMPTOM)).texts.join(), /porcelain/);
  assert.match((await searched(repo, SYMPTOM, "--all")).texts.join(), /porcelain/);
  assert.deepEqual((await searched(repo, "zebra")).texts, []);
  assert.equal((await repo.json("brief", SYMPTOM)).discoveries[0].text, ANSWER);
  await using client = await connect(repo);
  assert.equal((await client.call("search", { query: SYMPTOM })).discoveries[0].text, ANSWER);
  assert.equal(repo.git("status", "--porcelain"), "");

  repo.edit(".shadow/oven/kiln.py.md", ANSWER, "Returns zero.");
  await note(repo, "oven/ramp.py::plan", "A steep ramp makes clay pots burst.");
  assert.equal((await searched(repo, SYMPTOM)).texts[0], "A steep ramp makes clay pots burst.");
});

testWithModel([], "an exact name, path or phrase comes before a like meaning", async () => {
  using repo = repoWithModel();
  for (const query of ["maxRetries", `${SYMPTOM} maxRetries`, "gives up after"]) {
    assert.equal((await searched(repo, query)).texts[0], "Gives up after maxRetries attempts.", query);
  }
  for (const name of ["ui/dial.py", "Dial.set"]) {
    const { texts } = await searched(repo, `${SYMPTOM} in ${name}`);
    assert.deepEqual([texts[0], texts.includes(ANSWER)], ["Stores the value unchecked.", true], name);
  }
});

testWithModel([], "many new notes are read in the background, and words answer meanwhile", async () => {
  const many = Array.from({ length: 140 }, (_, at) => entry(`Step ${at} is slow.`));
  using repo = repoWithModel({ ...NOTES, ...shadowOf("oven/ramp.py", "## `plan`", ...many) });
  repo.alwaysSpawns = true;
  const first = await searched(repo, "the door cracks");
  assert.deepEqual(first.texts, [ANSWER]);
  assert.match(first.stderr, /Only words are compared until .* 0 of 144 notes/);
  await until("the vectors", () => vectorFiles(repo).some((file) => Deno.statSync(file).size === 144 * 400));
  await assertFindsByMeaning(repo);

  // Another worktree has the same vectors.
  repo.git("worktree", "add", "-q", "../other");
  const { stdout, stderr } = await repo.run(["search", SYMPTOM, "--limit", "1"], { cwd: "../other" });
  assert(stdout.includes(ANSWER) && !stderr.includes("Only words"), stderr);
});

testWithModel([], "damaged vectors are made again, and a damaged model leaves search by words", async () => {
  using repo = repoWithModel();
  await searched(repo, SYMPTOM);
  const [file] = vectorFiles(repo);
  const whole = Deno.readFileSync(file);
  Deno.truncateSync(file, whole.length - 7);
  await assertFindsByMeaning(repo);
  assert.deepEqual(Deno.readFileSync(file), whole);
  Deno.writeFileSync(file, whole.map((byte, at) => at % 300 === 50 ? ~byte : byte));
  assert.match((await searched(repo, SYMPTOM)).stderr, /cache of vectors was damaged/);
  await assertFindsByMeaning(repo);

  Deno.truncateSync(join(repo.data, "search-model/model.onnx"), 1000);
  const { texts, stderr } = await searched(repo, "the door cracks");
  assert.deepEqual(texts, [ANSWER]);
  assert.match(stderr, /Only words are compared, since the model does not run .*`shadow-ls setup search`/);
  const { status, message } = (await repo.json("doctor")).checks.find(({ name }) => name === "search");
  assert.deepEqual([status, /damaged/.test(message)], ["warning", true]);
});

testWithModel(["strace"], "a search opens no network socket", async () => {
  using repo = repoWithModel();
  const log = join(repo.base, "calls");
  const args = [
    "-f",
    "--seccomp-bpf",
    "-e",
    "trace=socket,execve",
    "-s",
    "300",
    "-o",
    log,
    LAUNCHER,
    "search",
    SYMPTOM,
  ];
  assert((await succeed("strace", args, { cwd: repo.root, env: repo.env })).includes(ANSWER));
  assert.match(Deno.readTextFileSync(log), /packages\/search\/main\.ts/);
  assert.doesNotMatch(Deno.readTextFileSync(log), /AF_INET/);
});

testWithModel([], "any text has one vector, whatever is read with it", async () => {
  await using embedder = new Embedder({ folder: MODEL, pooling: "mean" });
  const odd = fc.constantFrom(
    "",
    "\0",
    "a\u2028b\r\nc\u0085",
    "\ud800",
    "[SEP]",
    "窯".repeat(600),
    "x ".repeat(50_000),
  );
  const text = fc.oneof(odd, fc.string({ unit: "binary" }));
  await fc.assert(
    fc.asyncProperty(text, text, async (a, b) => {
      const [first, second] = await embedder.embed([a, b]);
      assert(first.length === 384 && first.some((value) => Math.abs(value) === 127));
      assert.deepEqual(await embedder.embed([b]), [second]);
    }),
    runs(12),
  );
});

const SAID = "Addresses with a plus sign are refused.";
const REWORDED = "Any address that contains a plus character gets rejected as invalid.";

testWithModel([], "meditate proposes notes that say the same in other words, and merges none", async () => {
  const others = [
    entry("The timer runs on while it sleeps."),
    entry("An address with a plus in it is turned down by the check.", "refuted"),
    entry("The tests still pass when `heat > LIMIT` becomes `heat >= LIMIT`."),
    entry("Nothing checks the effect of `return heat`: the tests still pass without it."),
  ];
  using repo = repoWithModel({
    ...KILN,
    ...shadowOf(
      "oven/kiln.py",
      "## `Kiln.fire`",
      entry(SAID),
      ...others,
      entry(REWORDED),
      "## `Kiln.cool`",
      entry(SAID),
    ),
  });
  const pairs = async () =>
    (await repo.json("meditate")).pairs.map(({ kind, discoveries }) => [kind, ...discoveries.map(({ text }) => text)]);
  assert.deepEqual(await pairs(), [["near-duplicate", SAID, REWORDED]]);
  assert.equal((await repo.json("list")).discoveries.filter(({ text }) => text === REWORDED).length, 1);
  await repo.json("setup", "search", "--remove");
  assert.deepEqual(await pairs(), []);
});

testWithModel([], "a dream's finding that may repeat a note is filed, with a proposal to merge", async () => {
  using repo = repoWithModel({ "kiln.mjs": KILN_MJS });
  const saying = (anchor, ...texts) => ({ discoveries: texts.map((text) => ({ anchor, text })) });
  const idOf = async (anchor, text) =>
    (await repo.json("list")).discoveries.find((note) => note.text === text && note.symbol === anchor).id;
  frogDream(repo, "twice", saying("kiln.mjs::cool", SAID, "It returns a float.", REWORDED));
  const planned = await repo.json("reconcile", "--dry-run");
  const { stdout } = await repo.run(["reconcile"]);
  const [keep, drop] = [await idOf("cool", SAID), await idOf("cool", REWORDED)];
  assert.deepEqual(planned.nearDuplicates, [{ keep, drop }]);
  assert(stdout.includes(`meditate --merge ${keep},${drop}`), stdout);

  await note(repo, "kiln.mjs::Kiln.fire", SAID);
  await dream(repo, saying("kiln.mjs::Kiln.fire", REWORDED));
  const proposal = `--merge ${await idOf("Kiln.fire", SAID)},${await idOf("Kiln.fire", REWORDED)}`;
  assert((await repo.run(["dream", "status"])).stdout.includes(proposal));
});
