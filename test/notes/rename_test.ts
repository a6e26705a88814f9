import assert from "node:assert/strict";
import { answer, editEvent } from "../hook/support.ts";
import { crossOf, note } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";
import { notesOf } from "../upkeep/update/support.ts";

const PYTHON = {
  "kiln.py": `LIMIT = 1300
SAFE = LIMIT - 100


class Kiln:
    def fire(self, heat):
        if heat > SAFE:
            raise ValueError("cannot fire")
        return plan(heat)

    def twice(self, heat):
        return self.fire(heat) + self.fire(heat)


def plan(heat):
    return [0, heat] if heat < LIMIT else plan(heat - 1)


def cool(heat):
    return heat - 20
`,
  "shop.py": `from kiln import Kiln, cool, plan


def bake(pots, oven):
    steps = plan(len(pots))
    return Kiln().fire(steps[0]) + oven.fire(1)
`,
};
const JAVASCRIPT = {
  "kiln.js": `const LIMIT = 1300;

export class Kiln {
  fire(heat) {
    return plan(Math.min(heat, LIMIT));
  }
}

export function plan(heat) {
  return [0, heat];
}
`,
  "shop.js":
    'import { Kiln, plan } from "./kiln.js";\n\nexport function bake(pots) {\n  return `${plan(1)}` + new Kiln().fire(pots);\n}\n',
};

/** Every symbol and file has a bug note: half of them recorded, and a cross-cutting one written by hand. */
async function noted(files) {
  const [kiln, shop] = Object.keys(files);
  const refs = [`${kiln}::plan`, `${shop}::bake`];
  const repo = Repo.create({ ...files, ...crossOf("both", "They disagree.", refs, "verified, source: user") });
  for (const file of [kiln, shop]) {
    await note(repo, file, `On ${file}.`);
    for (const { name } of (await repo.json("outline", file)).symbols) {
      await note(repo, `${file}::${name}`, `On ${name}.`, { labels: ["bug"] });
    }
  }
  await repo.run(["check", "--fix"]);
  repo.commit();
  return repo;
}

/** As a language server does: strings stay. */
function rename(repo, files, from, to) {
  for (const file of files) {
    repo.write({ [file]: repo.read(file).replace(new RegExp(`(?<!cannot )\\b${from}\\b`, "g"), to) });
  }
}

async function changed(repo) {
  return (await notesOf(repo)).filter(({ freshness }) => freshness === "changed").map(({ text }) => text).sort();
}

async function codesSince(repo, base) {
  const { findings } = JSON.parse((await repo.run(["check", "--since", base, "--json"])).stdout);
  return findings.map(({ code, message }) => `${code} ${/On \S+|They/.exec(message)?.[0]}`);
}

for (const [language, files] of Object.entries({ PYTHON, JAVASCRIPT })) {
  Deno.test(`renames of a function, a method, a class and a constant change no note: ${language}`, async () => {
    using repo = await noted(files);
    const base = repo.git("rev-parse", "HEAD");
    for (const [from, to] of [["plan", "lay"], ["fire", "heat_up"], ["Kiln", "Oven"], ["LIMIT", "CAP"], ["lay", "x"]]) {
      rename(repo, Object.keys(files), from, to);
      assert.deepEqual(await changed(repo), [], to);
      assert.deepEqual((await codesSince(repo, base)).filter((code) => !code.startsWith("orphaned")), [], to);
      await repo.json("update");
      repo.commit();
      assert.deepEqual(new Set((await notesOf(repo)).map(({ freshness }) => freshness)), new Set(["fresh"]), to);
    }
    assert.deepEqual(await codesSince(repo, base), []);
  });
}

Deno.test("an edit that comes with a rename, or only looks like one, still counts", async () => {
  using repo = await noted(PYTHON);
  const both = Object.keys(PYTHON);
  const cases = {
    "another function that was there": ["bake", () => repo.edit("shop.py", "plan(", "cool(")],
    "a name that nothing defines": ["bake", () => rename(repo, ["shop.py"], "plan", "lay")],
    "a copy beside the old function": ["bake", () => {
      repo.edit("kiln.py", "def cool", "def lay(heat):\n    return [0, heat]\n\n\ndef cool");
      rename(repo, ["shop.py"], "plan", "lay");
    }],
    "an operator": ["bake", () => (rename(repo, both, "plan", "lay"), repo.edit("shop.py", ") + ", ") - "))],
    "a string": ["Kiln.fire", () => both.forEach((file) => repo.edit(file, "fire", "light"))],
    "its own body": ["plan", () => (rename(repo, both, "plan", "lay"), repo.edit("kiln.py", "[0, ", "[1, "))],
    "a deletion": ["cool", () => repo.edit("kiln.py", "def cool(heat):\n    return heat - 20\n", "")],
  };
  for (const [name, [symbol, change]] of Object.entries(cases)) {
    change();
    const guards = (await codesSince(repo, "HEAD")).filter((code) => /^edit-guard On/.test(code));
    assert.deepEqual(guards.filter((code) => !code.endsWith(" Kiln.")), [`edit-guard On ${symbol}.`], name);
    if (symbol === "bake") assert.ok((await changed(repo)).includes("On bake."), name);
    repo.git("restore", ".");
  }
});

Deno.test("code that gets new names and a new file, and exports what it needs, changes no symbol's note", async () => {
  using repo = await noted(JAVASCRIPT);
  const base = repo.git("rev-parse", "HEAD");
  for (const [from, to] of [["Kiln", "Oven"], ["fire", "heat_up"], ["plan", "lay"]]) {
    rename(repo, Object.keys(JAVASCRIPT), from, to);
  }
  const [limit, oven, lay] = repo.read("kiln.js").split(/(?=export )/);
  repo.write({
    "kiln.js": `export ${limit}${lay}`,
    "oven.js": `import { lay, LIMIT } from "./kiln.js";\n\n${oven}`,
    "shop.js": `import { Oven } from "./oven.js";\n${repo.read("shop.js").replace("Oven, ", "")}`,
  });
  await repo.json("update");
  for (const step of [() => {}, () => repo.commit()]) {
    step();
    assert.deepEqual(await changed(repo), ["On kiln.js.", "On shop.js."]);
    assert.deepEqual((await codesSince(repo, base)).filter((code) => code.includes("guard")), []);
  }
  repo.edit("kiln.js", "export function", "function");
  assert.ok((await codesSince(repo, base)).includes("edit-guard On plan."));
});

Deno.test("a caller stays fresh when what it calls is renamed, and later rewritten", async () => {
  using repo = await noted(PYTHON);
  rename(repo, Object.keys(PYTHON), "plan", "lay");
  repo.edit("shop.py", "    steps =", "    # One for each pot.\n    steps =");
  await repo.json("update");
  repo.commit();
  repo.edit("kiln.py", "[0, heat] if", "[1, heat] if");
  repo.commit();
  assert.deepEqual(await changed(repo), ["On kiln.py.", "On plan.", "They disagree."]);
});

Deno.test("the hook lets an agent rename a function and then its callers, and holds an edit", async () => {
  using repo = await noted(PYTHON);
  const isHeld = async (file_path, old_string, new_string) => {
    const held = await answer(editEvent(repo, { file_path, old_string, new_string }, { session_id: new_string }));
    repo.edit(file_path, old_string, new_string);
    return held?.deny ?? false;
  };
  assert.equal(await isHeld("kiln.py", "def plan(", "def lay("), false);
  assert.equal(await isHeld("kiln.py", "return plan(", "return lay("), false);
  assert.equal(await isHeld("shop.py", "cool, plan", "cool, lay"), false);
  assert.equal(await isHeld("shop.py", "= plan(", "= lay("), false);
  assert.equal(await isHeld("shop.py", "= lay(", "= cool("), true);
});
