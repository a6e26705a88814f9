import assert from "node:assert/strict";
import { textFingerprint } from "../../src/symbols/plain.ts";
import { note, projectOf, shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const latin1 = (text) => Uint8Array.from(text, (char) => char.charCodeAt(0));
const states = async (repo) =>
  (await repo.json("list")).discoveries.map(({ symbol, freshness }) => `${symbol} ${freshness}`).sort();

Deno.test("a name with :: takes a note, keeps one heading through update, and passes check", async () => {
  const heading = (name, text) => [`## \`${name}\``, "", `- ${text}`, "  _(verified, source: user)_"];
  using repo = Repo.create({
    "lib.sh": 'log::info() {\n  echo "a $1"\n}\nlog::warn() {\n  echo b\n}\n',
    "kiln.hpp": "namespace oven {\nclass Kiln {\n  Kiln();\n};\n}\n",
    ...shadowOf("lib.sh", ...heading("log::warn", "Ignores its arguments.")),
    ...shadowOf("kiln.hpp", ...heading("class oven::Kiln", "Starts cold.")),
  });
  await note(repo, "lib.sh::log::info", "Drops all but the first.", { alsoInvolves: ["lib.sh::log::warn"] });
  await note(repo, "lib.sh::log::warn", "Writes to stdout.");
  repo.commit();
  await repo.run(["update"]);
  assert.deepEqual(repo.read(".shadow/lib.sh.md").match(/^## `.*/gm), ["## `log.info`", "## `log::warn`"]);
  assert.match((await repo.run(["show", "lib.sh::log::warn"])).stdout, /Ignores its arguments/);
  assert.deepEqual((await repo.json("check")).findings.filter(({ code }) => code !== "note"), []);
  assert.deepEqual(await states(repo), ["Kiln fresh", "log.info fresh", "log.warn fresh", "log.warn fresh"]);
});

Deno.test("a Latin-1 byte costs no symbol, and the release's note on such a file stays fresh", async () => {
  const text = 'def size():\n    return "é"\n';
  using repo = Repo.create({ "a.py": latin1(text) });
  repo.commit();
  await note(repo, "a.py", "On the file.");
  await note(repo, "a.py::size", "On the function.");
  // The release took a hash of such a file's words.
  const source = (await projectOf(repo)).sources.get("a.py");
  const ledger = ".shadow/_meta/ledger/a.py.jsonl";
  const released = repo.read(ledger).replace((await source.outline()).fingerprint, textFingerprint(source.text));
  assert.notEqual(released, repo.read(ledger));
  repo.write({ [ledger]: released });
  assert.deepEqual(await states(repo), ["null fresh", "size fresh"]);
  repo.write({ "a.py": latin1(text.replace("é", "é!")) });
  assert.deepEqual(await states(repo), ["null changed", "size changed"]);
});
