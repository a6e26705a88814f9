import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { openProject } from "../../src/notes/project.ts";
import { notesOn } from "../../src/notes/target.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Client } from "../support/lsp.ts";
import { Repo } from "../support/repo.ts";

const APP = { "app.py": "from glaze import mix\n\n\ndef coat():\n    return mix(1)\n" };
const GLAZE = {
  "pyproject.toml": "",
  "src/glaze/__init__.py": "from glaze.core import blend as mix\n",
  "src/glaze/core.py": "def blend(parts):\n    return parts\n\n\ndef mix():\n    pass\n",
  "tools/release.py": "def publish():\n    pass\n",
};
const DRIPS = "Thin glaze drips.";

async function glaze() {
  const repo = Repo.create(GLAZE);
  await repo.json("record", "src/glaze/core.py::blend", DRIPS, "--label", "bug");
  await repo.json("record", "src/glaze/core.py::mix", "A namesake.");
  await repo.json("record", "tools/release.py::publish", "The upload drips out slowly.");
  await repo.json("record", "pkg:requests::get", "A body that drips never times out.");
  await repo.json("record", "--pref", "Wipe drips at once.");
  repo.commit();
  return repo;
}

function bare(repo) {
  repo.git("clone", "-q", "--bare", ".", "../glaze.git");
  return `${repo.base}/glaze.git`;
}

const found = async (repo, ...args) =>
  (await repo.json(...args)).discoveries.map(({ text, origin }) => `${origin}: ${text}`);

Deno.test("a linked folder's notes show after ours, marked and read-only, where they bear on us", async () => {
  using library = await glaze();
  using repo = Repo.create(APP);
  await repo.json("record", "app.py::coat", "A second coat is slow, and takes a whole day to dry if it drips.");
  repo.write({ ".shadow/_config.json": '// Ours.\n{ "expireAfterDays": 9, }\n' });
  const { links } = await repo.json("link", library.root);
  assert.deepEqual(links, [{ name: "project", source: library.root, scope: "repository", state: "ready" }]);
  assert.match(repo.read(".shadow/_config.json"), /^\/\/ Ours[^]*expireAfterDays[^]*links/);
  assert.deepEqual(await repo.json("link", `${library.root}/.shadow`), { links });

  const [first, ...rest] = await found(repo, "search", "drips");
  assert.match(first, /^null: A second coat/);
  assert.deepEqual(rest.sort(), [
    "project: A body that drips never times out.",
    `project: ${DRIPS}`,
    "project: Wipe drips at once.",
  ]);
  assert.match((await repo.run(["brief", "thin glaze"])).stdout, /"Thin glaze drips\." \(linked from project/);
  const [{ id }] = (await repo.json("show", "pkg:glaze::mix")).discoveries;
  for (const verdict of ["confirm", "refute", "resolve", "forget"]) {
    assert.match((await repo.run([verdict, id])).stderr, /linked shadow project, which is read-only/);
  }
  assert.equal(library.git("status", "--porcelain"), "");
  await repo.json("record", "pkg:requests::get", "A body that drips never times out.", "--status", "refuted");
  assert.deepEqual(await found(repo, "search", "body"), []);

  await using client = await Client.start(repo);
  await client.open("app.py");
  const hover = await client.hover("app.py", "mix(1");
  assert.match(hover, /Thin glaze drips[^]*linked from project/);
  assert.doesNotMatch(hover, /namesake/);
  await client.edit("app.py", "mix(1)", "mix(2)");
  await client.diagnostics("app.py", (all) => all.some(({ code }) => code === "call-guard"));

  const start = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: repo.root });
  const greeting = JSON.parse((await repo.spawn(["hook", "claude"], { stdin: start })).stdout);
  assert.match(greeting.hookSpecificOutput.additionalContext, /"Wipe drips at once\." \(linked from project\)/);

  repo.write({ "app.py": "def coat():\n    pass\n" });
  assert.ok(!(await found(repo, "search", "drips")).includes(`project: ${DRIPS}`));
  assert.deepEqual(await repo.json("link", "--remove", "project"), { links: [] });
});

Deno.test("a repository is fetched only by link, a clone's link waits for trust, and a missing one is said once", async () => {
  using library = await glaze();
  using repo = Repo.create(APP);
  const url = bare(library);
  await repo.json("link", url);
  await library.json("record", "--pref", "Stir first.");
  library.commit();
  library.git("push", "-q", url, "main");
  assert.deepEqual(await found(repo, "search", "stir"), []);
  await repo.json("link", "--update");
  assert.deepEqual(await found(repo, "search", "stir"), ["glaze: Stir first."]);

  using clone = Repo.create({ ...APP, ".shadow/_config.json": repo.read(".shadow/_config.json") });
  assert.equal((await clone.json("link", "--update")).links[0].state, "untrusted");
  assert.match((await clone.run(["search", "stir"])).stderr, /shadow-ls trust/);
  assert.deepEqual(JSON.parse((await clone.spawn(["trust", "--yes", "--json"])).stdout).settings, { links: [url] });
  const missing = await clone.run(["search", "stir"]);
  assert.deepEqual([missing.code, missing.stderr.match(/glaze is missing/g).length], [0, 1]);
  await clone.json("link", "--update");
  assert.deepEqual(await found(clone, "search", "stir"), ["glaze: Stir first."]);

  Deno.removeSync(`${library.base}/glaze.git`, { recursive: true });
  assert.equal((await clone.run(["link", "--update"])).code, 1);
  assert.deepEqual(await found(clone, "search", "stir"), ["glaze: Stir first."]);
  for (const wrong of [url, "../nowhere", "..", `ext::touch ${repo.base}/ran`]) {
    assert.equal((await repo.run(["link", wrong, "--user"])).code, 2, wrong);
  }
  assert.ok(!repo.exists("../ran") && !repo.exists("../config/shadow-ls/config.json"));
});

Deno.test("nothing in a linked shadow runs, and its symlinks lead nowhere", async () => {
  using library = await glaze();
  using repo = Repo.create(APP);
  const mark = `${repo.base}/ran`;
  const outside = `${library.base}/outside`;
  mkdirSync(outside);
  Deno.writeTextFileSync(`${outside}/os.md`, "## `getenv`\n\n- Hidden drips.\n");
  library.write({
    ".shadow/_meta/dependencies": null,
    ".shadow/_prefs.md": null,
    ".shadow/_config.json": JSON.stringify({ plugins: [{ path: "plugin.ts", permissions: { write: true } }] }),
    "plugin.ts": `Deno.writeTextFileSync("${mark}", ""); export default { name: "mark" };`,
    ".gitattributes": "*.md filter=mark\n",
  });
  symlinkSync(outside, library.path(".shadow/_meta/dependencies"));
  symlinkSync(`${outside}/os.md`, library.path(".shadow/_prefs.md"));
  library.commit();
  repo.env.GIT_CONFIG_GLOBAL = `${repo.base}/gitconfig`;
  repo.env.SHADOW_LS_TRUST = "1";
  Deno.writeTextFileSync(repo.env.GIT_CONFIG_GLOBAL, `[filter "mark"]\nsmudge = touch ${mark}\n`);
  for (const source of [`file://${bare(library)}`, library.root]) {
    const [{ name }] = (await repo.json("link", source, "--user")).links;
    assert.deepEqual(await found(repo, "search", "drips"), [`${name}: ${DRIPS}`]);
    assert.deepEqual(await found(repo, "show", "pkg:os"), []);
    await repo.json("link", "--remove", name);
  }
  assert.ok(!repo.exists("../ran") && !repo.exists(".shadow"));
});

Deno.test("the user's link reaches the editor and agents in a repository that has no shadow", async () => {
  using library = await glaze();
  using repo = Repo.create(APP);
  await repo.json("link", library.root, "--user");
  await using client = await Client.start(repo);
  await client.open("app.py");
  assert.match(await client.hover("app.py", "mix(1"), /Thin glaze drips/);
  const edit = { file_path: repo.path("app.py"), old_string: "mix(1)", new_string: "mix(2)" };
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd: repo.root, tool_name: "Edit", tool_input: edit };
  const { hookSpecificOutput } = JSON.parse(
    (await repo.spawn(["hook", "claude"], { stdin: JSON.stringify(event) })).stdout,
  );
  assert.match(hookSpecificOutput.permissionDecisionReason, /"Thin glaze drips\." \(linked from project/);
  assert.equal(repo.git("status", "--porcelain"), "");
});

const noteOn = (file, symbol) => ({
  [`.shadow/${file}.md`]: `## \`${symbol}\`\n\n- On ${symbol}.\n  _(verified, source: user)_\n`,
});

/** A library, and the imported names that lead to its notes. */
const LIBRARIES = [
  [{
    "package.json": '{"name": "@clay/wheel", "main": "dist/index.js"}',
    "src/index.ts": 'export * from "./wheel.ts";\nexport { stop as default } from "./stop.ts";\n',
    "src/wheel.ts": "export class Wheel {\n  spin() {}\n}\n",
    "src/stop.ts": "export function stop() {}\n",
    ...noteOn("src/wheel.ts", "Wheel.spin"),
    ...noteOn("src/stop.ts", "stop"),
  }, { "@clay/wheel::Wheel.spin": "Wheel.spin", "@clay/wheel::default": "stop", "@clay/wheel::stop": null }],
  [{
    "go.mod": "module example.com/clay\n",
    "wheel/wheel.go": "package wheel\n\ntype Wheel struct{}\n\nfunc (w *Wheel) Spin() {}\n",
    ...noteOn("wheel/wheel.go", "Wheel.Spin"),
  }, { "example.com/clay/wheel::Wheel.Spin": "Wheel.Spin", "example.com/clay::Wheel.Spin": null }],
  [{
    "Cargo.toml": '[package]\nname = "wet-clay"\n',
    "src/lib.rs": "mod wheel;\npub use wheel::Wheel;\n",
    "src/wheel.rs": "pub struct Wheel;\nimpl Wheel {\n    pub fn spin(&self) {}\n}\n",
    ...noteOn("src/wheel.rs", "Wheel.spin"),
  }, { "wet_clay::Wheel.spin": "Wheel.spin" }],
  [{
    "src/main/java/org/clay/Wheel.java":
      "package org.clay;\npublic class Wheel {\n  public void spin(int turns) {}\n}\n",
    ...noteOn("src/main/java/org/clay/Wheel.java", "Wheel.spin"),
  }, { "org.clay::Wheel.spin": "Wheel.spin", "org.other::Wheel.spin": null }],
];

async function assertLeads(repo, overrides, expected) {
  const before = Deno.env.get("XDG_STATE_HOME");
  Deno.env.set("XDG_STATE_HOME", repo.env.XDG_STATE_HOME);
  try {
    const project = await openProject(new Shadow(repo.root), { overrides });
    for (const [name, symbol] of Object.entries(expected)) {
      const [imported, used] = name.split("::");
      const notes = await notesOn(project, { package: imported, symbol: used });
      assert.deepEqual(notes.map(({ text }) => text), symbol ? [`On ${symbol}.`] : [], name);
    }
  } finally {
    if (before === undefined) Deno.env.delete("XDG_STATE_HOME");
    else Deno.env.set("XDG_STATE_HOME", before);
  }
}

Deno.test("an imported name leads through a linked library's re-exports, in each language", async () => {
  using repo = Repo.create({}, { git: false });
  for (const [files, expected] of LIBRARIES) {
    using library = Repo.create(files, { git: false });
    await assertLeads(repo, { links: [library.root] }, expected);
  }
});

Deno.test("a shadow inside an installed package works as a link", async () => {
  const within = (folder, files) =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
  const site = ".venv/lib/python3.12/site-packages";
  const python = (name) => ({
    "__init__.py": `from ${name}.core import blend as mix\n`,
    "core.py": "def blend():\n    pass\n",
  });
  using repo = Repo.create({
    ...APP,
    ".gitignore": ".venv\nnode_modules\n",
    ...within(`${site}/glaze`, { ...python("glaze"), ...noteOn("core.py", "blend") }),
    ...within(`${site}/slip`, { ...python("slip"), ...noteOn("slip/core.py", "blend") }),
    ...within("node_modules/@clay/wheel", LIBRARIES[0][0]),
    ...within("node_modules/built", {
      "package.json": '{"name": "built", "main": "dist/index.js"}',
      "dist/index.js": "export function fire() {}\n",
      ...noteOn("src/fire.ts", "fire"),
    }),
  });
  await assertLeads(repo, {}, {
    ...LIBRARIES[0][1],
    "glaze::mix": "blend",
    "slip::mix": "blend",
    "built::fire": "fire",
  });
  assert.deepEqual(await found(repo, "search", "blend"), ["glaze: On blend."]);
  assert.equal((await repo.json("link")).links.filter(({ scope }) => scope === "installed").length, 4);
});
