import assert from "node:assert/strict";
import { listDreams, readPatch, readReport } from "../../../src/dream/archive/mod.ts";
import { parseFrontmatter } from "../../../src/format/frontmatter.ts";
import {
  CAPPED,
  CAPPED_FILES,
  dream,
  KILN,
  kilnRepo,
  setUserSettings,
  shadowFiles,
  TOKEN,
  withProject,
} from "../../support/dreams.ts";

Deno.test("A dream's branch holds its experiment, its notes and three artifacts, but not its own edits to the shadow", async () => {
  using repo = kilnRepo({ ".shadow/_prefs.md": "# Preferences\n\n- Use tenths.\n" });
  const script =
    "echo '- Forged.' >> .shadow/_prefs.md; echo '- Forged.' > .shadow/ramp.mjs.md; printf '\\351\\r\\n' > latin.txt";
  const { id, branch } = await dream(repo, { script }, "--no-reconcile");
  const folder = `.shadow/_dreams/${id}`;
  const show = (file) => repo.git("show", `${branch}:${file}`);
  const manifest = JSON.parse(show(`${folder}/manifest.json`));
  assert.deepEqual([manifest.dream_id, manifest.branch, manifest.parent_branch], [id, branch, "main"]);
  const [{ op, anchor, status, source, receipt }] = manifest.discoveries;
  assert.deepEqual([op, anchor, status, source], ["add", CAPPED.anchor, "verified", "exploration"]);
  assert.deepEqual([receipt.tripwire, receipt.files], ["reached", CAPPED_FILES]);
  const { fields } = parseFrontmatter(show(`${folder}/report.md`));
  assert.deepEqual([fields.dream_id, fields.base_commit], [id, repo.git("rev-parse", "main")]);
  assert.match(show(".shadow/kiln.mjs.md"), /caps the temperature/);
  assert.doesNotMatch(repo.git("log", "-p", branch), /Forged/);
  assert.equal(repo.git("status", "--porcelain"), "");

  await withProject(repo, async (project) => {
    const [listed] = await listDreams(project);
    assert.deepEqual([listed.id, listed.reconciled, listed.targets], [id, false, [CAPPED.anchor]]);
    assert.match(await readReport(project, listed), /^# Overheating\n.*It was tried/s);
    Deno.writeFileSync(`${repo.base}/patch`, await readPatch(project, listed));
  });
  repo.git("apply", `${repo.base}/patch`);
  assert.equal(repo.git("status", "--porcelain"), "?? latin.txt\n?? probe.mjs");
  assert.deepEqual([...Deno.readFileSync(repo.path("latin.txt"))], [0xe9, 13, 10]);
});

Deno.test("A made-up token in a claim, an output or the code reaches neither the shadow nor a commit", async () => {
  const theirs = `// ${TOKEN.replace("wWP", "aAA")}\n`;
  using repo = kilnRepo({ "kiln.mjs": theirs + KILN });
  const files = { "probe.mjs": `console.log("${TOKEN}");\n${CAPPED_FILES["probe.mjs"]}` };
  const script =
    `echo '// ${TOKEN}' >> kiln.mjs; git add -A; git -c user.name=A -c user.email=a@b.invalid commit -qm ${TOKEN}`;
  const discoveries = [{ ...CAPPED, text: `It ignores the password ${TOKEN}.` }];
  setUserSettings(repo, { dream: { sandbox: "off" } });
  const { branch } = await dream(repo, { files, script, discoveries, title: `Try ${TOKEN}`, report: TOKEN });
  const everywhere = JSON.stringify(shadowFiles(repo)) + repo.git("log", "-p", "--all", "--reflog");
  assert.doesNotMatch(everywhere, new RegExp(TOKEN.slice(4), "i"));
  assert.match(repo.read(".shadow/kiln.mjs.md"), /ignores the password/);
  assert.ok(repo.git("show", `${branch}:kiln.mjs`).startsWith(theirs + KILN));
});

Deno.test("With a git-ignored shadow the notes land, and a visit to the dream's branch costs the user none", async () => {
  using repo = kilnRepo({ ".gitignore": ".shadow/\n", ".shadow/kiln.mjs.md": "# Shadow: kiln.mjs\n\n- Mine.\n" });
  const { id, branch } = await dream(repo, { files: {}, discoveries: [{ anchor: "kiln.mjs", text: "Theirs." }] });
  assert.match(repo.read(`.shadow/_dreams/${id}/patch.diff`), /^--- /);
  repo.git("switch", "-q", branch);
  repo.git("switch", "-q", "main");
  assert.match(repo.read(".shadow/kiln.mjs.md"), /Mine\..*Theirs\./s);
  await repo.json("reconcile");
  assert.ok(repo.exists(`.shadow/_dreams/${id}/manifest.json`));
});

Deno.test("A plugin rewords a dream's note once, can refuse another, and hears of the reconcile", async () => {
  const plugin = `export default {
    name: "house",
    beforeRecord(note) {
      if (note.text.includes("maybe")) throw new Error("Be sure.");
      return { ...note, text: "House: " + note.text };
    },
    afterReconcile: (merged, { root }) => Deno.writeTextFile(root + "/heard.json", JSON.stringify(merged)),
  };`;
  using repo = kilnRepo({ "house.ts": plugin });
  setUserSettings(repo, { plugins: [{ path: repo.path("house.ts"), permissions: { write: [repo.root] } }] });
  const { id } = await dream(repo, { discoveries: [{ anchor: "kiln.mjs", text: "It maybe works." }, CAPPED] });
  const { dreams, discoveries } = JSON.parse(repo.read("heard.json"));
  assert.deepEqual([dreams, discoveries.map(({ text }) => text)], [[id], [`House: ${CAPPED.text}`]]);
  assert.equal(discoveries[0].receipt.index, 0);
  assert.match((await withProject(repo, listDreams))[0].skipped[0].reason, /Be sure/);
});
