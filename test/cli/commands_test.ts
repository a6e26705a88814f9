import assert from "node:assert/strict";
import { flagsOf, parseArguments } from "../../src/cli/arguments.ts";
import { helpFor } from "../../src/cli/help.ts";
import { loadCommand, SUMMARIES } from "../../src/cli/table.ts";
import { KILN, note } from "../support/kiln.ts";
import { testWith } from "../support/programs.ts";
import { LAUNCHER, Repo } from "../support/repo.ts";

const FIRE = "oven/kiln.py::Kiln.fire";

async function shell(repo, program, args, env = {}) {
  const command = new Deno.Command(program, { args, cwd: repo.root, env: { ...repo.env, ...env }, stdin: "null" });
  const { stdout, stderr } = await command.output();
  return { stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

Deno.test("every command has help, with examples that it would accept", async () => {
  for (const name of SUMMARIES.keys()) {
    const command = await loadCommand(name);
    const help = helpFor(name, command);
    for (const { flag } of flagsOf(command)) assert(help.includes(`--${flag}`));
    assert(command.examples.length > 0, name);
    for (const example of command.examples) {
      const [first, ...words] = example.replace(/^-C \S+ /, "").split(/ [<>|#]/)[0].match(/"[^"]*"|'[^']*'|\S+/g).map((
        word,
      ) => word.replace(/^["']|["']$/g, ""));
      assert.equal(first, name);
      parseArguments(name, command, words);
    }
  }
});

Deno.test("a note's whole life on the command line, from a subfolder", async () => {
  using repo = Repo.create(KILN);
  const recorded = await repo.json(
    "-C",
    "oven",
    "record",
    "kiln.py::fire",
    "- 1 is refused.",
    "--label",
    "bug",
    "--also",
    "../ui/dial.py::set",
  );
  assert.deepEqual(recorded, {
    accepted: false,
    author: "Test",
    date: recorded.date,
    lastReplay: null,
    anchor: "oven/kiln.py::Kiln.fire",
    id: recorded.id,
    kind: "file",
    file: "oven/kiln.py",
    symbol: "Kiln.fire",
    text: "- 1 is refused.",
    status: "verified",
    source: "user",
    labels: ["bug"],
    alsoInvolves: ["ui/dial.py::Dial.set"],
    dream: null,
    receipt: null,
    freshness: "fresh",
    via: null,
    fixed: false,
    conflict: null,
    origin: null,
  });
  const preference = await repo.json("record", "--pref", "Keep it small.");
  const ids = async (...args) => (await repo.json(...args)).discoveries.map(({ id }) => id);
  assert.deepEqual(
    await Promise.all([
      ids("show", "ui/dial.py"),
      ids("show", recorded.id),
      ids("list", "--label", "bug"),
      ids("list", "--recent", "1"),
      ids("brief", "Kiln.fire"),
    ]),
    [[recorded.id], [recorded.id], [recorded.id], [preference.id], [recorded.id]],
  );
  assert.equal((await repo.json("refute", recorded.id, "--reason", "Tried it.")).status, "refuted");
  assert.equal((await repo.json("confirm", recorded.id)).status, "verified");
  assert.equal((await repo.json("resolve", recorded.id)).fixed, true);
  await repo.json("forget", recorded.id);
  assert.deepEqual(await ids("list"), [preference.id]);
});

Deno.test("bad usage exits 2 with one sentence, and reading with no shadow makes none", async () => {
  using repo = Repo.create(KILN);
  const wrong = [
    ["recrod"],
    ["record", FIRE],
    ["list", "--label", "bgu"],
    ["search", "x", "--limit", "-1"],
    ["confirm", "nope"],
    ["show", "no.py"],
    ["show", "k3x9qa7t2m4c"],
    ["view", "--prefs", "--recent"],
  ];
  for (const { code, stdout, stderr } of await Promise.all(wrong.map((args) => repo.run(args)))) {
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /^shadow-ls: [^\n]+[.?]\n$/);
  }
  await Promise.all(
    [["list"], ["status"], ["check", "--fix"], ["search", "x"], ["meditate"]].map((args) => repo.json(...args)),
  );
  assert(!repo.exists(".shadow"));
});

Deno.test("status counts notes and coverage, and says how far the shadow is behind", async () => {
  using repo = Repo.create(KILN);
  await repo.json("init");
  await note(repo, FIRE, "A bug.", { labels: ["bug"] });
  repo.commit();
  assert.equal((await repo.json("status")).behind.commits, 0);
  repo.edit("oven/kiln.py", "return heat", "return 0");
  repo.commit();
  const { total, labels, freshness, coverage, behind } = await repo.json("status");
  assert.deepEqual([total, labels.bug, freshness.changed, coverage, behind.commits, behind.files], [
    1,
    1,
    1,
    { files: 3, covered: 1 },
    1,
    1,
  ]);
});

Deno.test("view takes ShadowFrog's flags", async () => {
  using repo = Repo.create(KILN);
  await note(repo, FIRE, "Overshoots.", { labels: ["bug"], source: "exploration" });
  await note(repo, FIRE, "Leaks.", { labels: ["security"] });
  await note(repo, FIRE, "Was wrong.", { labels: ["bug"], status: "refuted" });
  const view = async (...args) =>
    (await repo.run(["view", "--shadow-dir", "../.shadow", ...args], { cwd: "ui" })).stdout;
  const [top, cut, found, recent, invariants] = await Promise.all([
    view("--top", "oven/kiln.py", "--top-limit", "1"),
    view("--top", "oven/kiln.py", "--top-max-chars", "60"),
    view("--search", "RSHOO"),
    view("--recent"),
    view("--check-invariants"),
  ]);
  assert.equal(
    top,
    "Top 1 of 2 actionable discoveries for oven/kiln.py:\n- [security] `Kiln.fire` (verified): Leaks.\n",
  );
  assert(cut.length === 61 && cut.endsWith("\n(...)\n"));
  assert(found.includes("Overshoots.") && !found.includes("Leaks."));
  assert.match(recent, /Was wrong[^]*Leaks[^]*Overshoots/);
  assert.match(invariants, /hold/);
});

testWith(
  ["script"],
  "there is colour only on a terminal, a note cannot steer it, and a closed pipe is quiet",
  async () => {
    using repo = Repo.create({ ...KILN, ".shadow/oven/kiln.py.md": "- \x1b]0;title\x07 Hello.\n".repeat(2000) });
    const onTerminal = async (NO_COLOR) =>
      (await shell(repo, "script", ["-qec", `'${LAUNCHER}' list --recent 1`, "/dev/null"], { NO_COLOR, TERM: "xterm" }))
        .stdout;
    const coloured = await onTerminal("");
    assert(coloured.includes("\x1b[1m") && !coloured.includes("\x1b]"));
    assert(!(await onTerminal("1")).includes("\x1b[1m"));
    assert.deepEqual(await shell(repo, "sh", ["-c", `'${LAUNCHER}' list | head -1`], { NO_COLOR: "" }), {
      stdout: "oven/kiln.py\n",
      stderr: "",
    });
  },
);

testWith(["bash", "fish", "zsh"], "each shell completes commands, options and their values", async () => {
  using repo = Repo.create({}, { git: false });
  const scripts = await Promise.all(["bash", "fish", "zsh"].map((name) => repo.run(["completions", name])));
  repo.write({ "c.bash": scripts[0].stdout, "c.fish": scripts[1].stdout, "functions/_shadow-ls": scripts[2].stdout });
  const zsh = (line, word) =>
    `zmodload zsh/zpty; zpty z zsh -f
    zpty -w z 'fpath=(functions $fpath); autoload -U compinit; compinit -u -D; shadow-ls() { echo "ran $*." }'
    zpty -w z $'shadow-ls ${line}\\t'; zpty -r -m z out '*ran [a-z]*.*'; [[ $out == *"${word}."* ]] && echo ${word}`;
  for (
    const [line, word] of [["medi", "meditate"], ["check --sin", "--since"], ["list --label sec", "security"], [
      "setup neo",
      "neovim",
    ]]
  ) {
    const answers = await Promise.all([
      shell(repo, "bash", [
        "-c",
        `. c.bash; COMP_WORDS=(shadow-ls ${line}); COMP_CWORD=${
          line.split(" ").length
        }; _shadow_ls; echo "\${COMPREPLY[@]}"`,
      ]),
      shell(repo, "fish", ["-N", "-c", `source c.fish; complete -C 'shadow-ls ${line}' | cut -f1`]),
      shell(repo, "zsh", ["-fc", zsh(line, word)]),
    ]);
    assert.deepEqual(answers.map(({ stdout }) => stdout.trim()), [word, word, word], line);
  }
});

testWith(["cargo"], "doctor warns exactly when cargo or npm would publish the shadow", async () => {
  const cargo = (more) => ({
    "Cargo.toml": `[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n${more}`,
    "src/lib.rs": "",
  });
  const npm = (more, files = {}) => ({
    "package.json": JSON.stringify({ name: "k", version: "1.0.0", ...more }),
    ...files,
  });
  const projects = [
    cargo(""),
    cargo('exclude = ["/.shadow"]'),
    cargo('include = ["src/**/*.rs"]'),
    npm({}),
    npm({ files: ["lib"] }),
    npm({}, { ".npmignore": ".shadow\n" }),
  ];
  const verdicts = await Promise.all(projects.map(async (files) => {
    using repo = Repo.create({ ...files, ".shadow/src/a.js.md": "# Shadow: src/a.js\n" });
    const listing = files["Cargo.toml"]
      ? await shell(repo, "cargo", ["package", "--list", "--offline", "--allow-dirty"])
      : await shell(repo, "npm", ["pack", "--dry-run", "--json"]);
    const { status } = (await repo.json("doctor")).checks.find(({ name }) => name === "packaging");
    assert.equal(status === "warning", listing.stdout.includes(".shadow/"), JSON.stringify(files));
    return status;
  }));
  assert.deepEqual(verdicts, ["warning", "ok", "ok", "warning", "ok", "ok"]);
});
