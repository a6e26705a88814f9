import assert from "node:assert/strict";
import * as fc from "fast-check";
import { proseOf } from "../../src/report/markdown.ts";
import { KILN, kilnRepo } from "../support/dreams.ts";
import { Repo } from "../support/repo.ts";

/** What the page is given, with each note's commands and code. */
async function contentsOf(repo) {
  const html = Deno.readTextFileSync((await repo.json("report")).file);
  const part = (id) => JSON.parse(new RegExp(`id="${id}">(.*)</script>`).exec(html)[1]);
  const { notes, steps, laterIds } = part("data");
  const code = part("code");
  for (const note of notes) {
    note.commands = steps[note.next].map(({ command }) => command.join(note.id));
    note.code = code.shown[note.id]?.map((index) => code.excerpts[index]) ?? [];
  }
  return { html, notes, code, laterIds };
}

/** But for `fix`, which needs an agent. */
async function assertEachWorks(repo, commands) {
  for (const command of commands.filter((command) => !command.startsWith("shadow-ls fix"))) {
    const { code, stderr } = await repo.run(command.split(" ").slice(1));
    assert.equal(code, 0, `${command}: ${stderr}`);
    repo.git("checkout", "--", ".");
  }
}

Deno.test("Code spans follow Markdown's rules, and nothing else in a note is markup", async () => {
  const cases = [
    ["a ``b `c` d`` e", ["a ", "b `c` d", " e"]],
    ["a lone ` and ``code``", ["a lone ` and ", "code", ""]],
    ["`a   b` ` `", ["", "a   b", " ", " ", ""]],
    ["\\`not\\` `C:\\` \\\\host\\_x", ["`not` ", "C:\\", " \\\\host\\_x"]],
    ["__init__ *a* &amp; <b> [c](d) `e`", ["__init__ *a* &amp; <b> [c](d) ", "e", ""]],
  ];
  for (const [text, parts] of cases) assert.deepEqual(proseOf(text), parts);
  const texts = fc.string({ unit: fc.constantFrom(..."`\\ \n*_a&<"), maxLength: 20 });
  const letters = (text) => text.replace(/[`\\\s]/g, "");
  await fc.assert(fc.property(texts, (text) => letters(proseOf(text).join("")) === letters(text)), { seed: 1 });
});

Deno.test("After a rename the advice is `update`, the code is shown at its new home, and a link follows", async () => {
  using repo = kilnRepo();
  await repo.json("record", "kiln.mjs::cool", "It can go below zero.", "--label", "bug");
  const renames = {
    "kiln.mjs::chill": () => repo.write({ "kiln.mjs": KILN.replaceAll("cool", "chill") }),
    "oven.mjs::chill": () => repo.git("mv", "kiln.mjs", "oven.mjs"),
  };
  for (const [home, rename] of Object.entries(renames)) {
    repo.commit();
    rename();
    const [{ id, commands, code }] = (await contentsOf(repo)).notes;
    assert.deepEqual(commands, ["shadow-ls update"]);
    assert.match(code[0].text, /function chill/);
    await repo.json("update");
    const { notes: [moved], laterIds } = await contentsOf(repo);
    assert.deepEqual([moved.place, moved.id], [home, laterIds[id]]);
  }
});

Deno.test("Each command that is offered for a changed note or an orphan works, however many orphans there are", async () => {
  const names = Array.from({ length: 27 }, (_, index) => `gone${index}`);
  using repo = kilnRepo({ "old.mjs": names.map((name, index) => `export const ${name} = () => ${index};\n`).join("") });
  await repo.json("record", "kiln.mjs::cool", "It can go below zero.", "--label", "bug");
  const section = (name) => `## \`${name}\`\n\n- It is ${name}.\n  _(verified, source: exploration, labels: [bug])_\n`;
  repo.write({ ".shadow/old.mjs.md": `# Shadow: old.mjs\n\n${names.map(section).join("\n")}` });
  repo.commit("Add notes");
  repo.write({ "old.mjs": "\n", "kiln.mjs": KILN.replace("- 100", "- 50") });
  repo.commit("Change the code");
  const { notes } = await contentsOf(repo);
  assert.deepEqual([notes[0].freshness, notes[1].freshness], ["changed", "orphaned"]);
  assert.ok(notes[0].commands.includes(`shadow-ls resolve ${notes[0].id}`));
  await assertEachWorks(repo, [notes[0], notes[1], notes.at(-1)].flatMap(({ commands }) => commands));
});

Deno.test("Each command that is offered for an expired orphan works", async () => {
  using repo = Repo.create({}, { git: false });
  repo.git("init", "-q", "-b", "main");
  const commitDaysAgo = (days) => {
    const date = new Date(Date.now() - days * 86_400_000).toISOString();
    Object.assign(repo.env, { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.invalid" });
    Object.assign(repo.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    repo.commit();
  };
  const note = "- It can go below zero.\n  _(verified, source: exploration, labels: [bug])_\n";
  repo.write({ "kiln.mjs": KILN, ".shadow/kiln.mjs.md": `# Shadow: kiln.mjs\n\n## \`cool\`\n\n${note}` });
  commitDaysAgo(90);
  repo.git("rm", "-q", "kiln.mjs");
  commitDaysAgo(40);
  const [{ id, freshness, commands }] = (await contentsOf(repo)).notes;
  assert.equal(freshness, "expired");
  assert.deepEqual(commands, ["refute", "resolve", "forget"].map((name) => `shadow-ls ${name} ${id}`));
  await assertEachWorks(repo, commands);
});

Deno.test("The code on the page holds no secret, and nothing that is ignored or outside the repository", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const holding = (word) => `export function open() {\n  return "${word}";\n}\n`;
  const files = ["token.mjs", "ignored.mjs", "link.mjs", "linked/file.mjs", "long.mjs"];
  using repo = kilnRepo({
    ".gitignore": "ignored.mjs\n",
    "settings.yaml": "password: PRIVATE\n",
    ...Object.fromEntries(files.map((file) => [file, holding("nothing")])),
  });
  for (const file of files) await repo.json("record", `${file}::open`, "It opens.");
  await repo.json("record", "settings.yaml", "It is read once.");
  repo.write({
    "token.mjs": holding(token),
    "ignored.mjs": holding("PRIVATE"),
    "long.mjs": `export function open() {\n${"  open();\n".repeat(1000)}}\n`,
    "../outside/file.mjs": holding("PRIVATE"),
  });
  for (const [link, target] of [["link.mjs", "outside/file.mjs"], ["linked", "outside"]]) {
    Deno.removeSync(`${repo.root}/${link}`, { recursive: true });
    Deno.symlinkSync(`${repo.root}/../${target}`, `${repo.root}/${link}`);
  }
  const { html, code } = await contentsOf(repo);
  assert.ok(!html.includes("PRIVATE") && !html.includes(token));
  const [long, redacted, ...others] = code.excerpts.sort((a, b) => a.file.localeCompare(b.file));
  assert.deepEqual([redacted.text, others], [holding("[REDACTED]").trim(), []]);
  assert.ok(long.text.length <= 3000);
  assert.equal(long.text.split("\n").length + long.left, 1002);
});
