import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { parse } from "yaml";
import { KILN, note } from "../support/kiln.ts";
import { succeed } from "../support/package.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

const ODD = 'x: "y" <!-- @team $(touch no) a_b --- [z](w)';

async function noted() {
  const repo = Repo.create(KILN);
  const { id } = await note(repo, "oven/ramp.py::plan", ODD, { labels: ["bug"] });
  await note(repo, "oven/kiln.py::Kiln.fire", "An exploit.", { labels: ["bug", "security"] });
  await note(repo, "oven/kiln.py::Kiln.cool", "Maybe.", { labels: ["bug"], status: "uncertain" });
  repo.commit();
  return Object.assign(repo, { id });
}

Deno.test("The example workflow files each verified bug once, also after a rename", async () => {
  using repo = await noted();
  const { steps } = parse(Deno.readTextFileSync(`${CHECKOUT}/examples/workflows/shadow-issues.yml`)).jobs.issues;
  repo.write({
    "../bin/gh":
      `#!/bin/sh\nif [ $2 = list ]; then cat ../bodies; else echo "$4" >> ../titles; cat "$6" >> ../bodies; fi\n`,
    "../bodies": "",
  });
  Deno.chmodSync(repo.path("../bin/gh"), 0o755);
  const env = { ...repo.env, RUNNER_TEMP: repo.base, PATH: `${repo.base}/bin:${CHECKOUT}/bin:${Deno.env.get("PATH")}` };
  const file = () => succeed("bash", ["-eo", "pipefail", "-c", steps.at(-1).run], { cwd: repo.root, env });
  await file();
  repo.edit("oven/ramp.py", "def plan", "def schedule");
  await repo.json("update");
  await file();
  assert.equal(readdirSync(repo.path("../issues")).length, 1);
  assert.equal(repo.read("../titles"), `plan: ${ODD.replace("@", "@\u2060")}\n`);
  assert.doesNotMatch(repo.read("../bodies"), /exploit|@team/);
});

Deno.test("An export keeps the user's files, and drops a security note that it wrote before", async () => {
  using repo = await noted();
  repo.write({ "out/index.md": "Mine.", "out/aaaaaaaaaaaa.md": "Mine." });
  assert.equal((await repo.json("export", "issues", "-o", "out", "--publish-security")).issues, 2);
  assert.equal((await repo.json("export", "issues", "-o", "out")).withheld, 1);
  assert.equal((await repo.run(["export", "okf", "-o", "out"])).code, 2);
  assert.deepEqual(readdirSync(repo.path("out")).sort(), ["aaaaaaaaaaaa.md", "index.md", `${repo.id}.md`].sort());
  assert.equal(repo.read("out/index.md"), "Mine.");
});

Deno.test("An OKF bundle conforms: each concept has a type, and the index lists them all", async () => {
  using repo = await noted();
  assert.equal((await repo.json("export", "okf", "-o", "kb")).concepts, 2);
  const headOf = (name) => parse(/^---\n([^]*?)\n---\n/.exec(repo.read(`kb/${name}`))[1]);
  assert.deepEqual(headOf("index.md"), { okf_version: "0.2" });
  const listed = [...repo.read("kb/index.md").matchAll(/^\* \[.*?\]\((\w+\.md)\) - /gm)].map(([, name]) => name);
  assert.deepEqual([...listed, "index.md"].sort(), readdirSync(repo.path("kb")).sort());
  assert.deepEqual(listed.map((name) => headOf(name).status).sort(), ["draft", "stable"]);
  const { type, description, verified: [{ by, at }] } = headOf(`${repo.id}.md`);
  assert.deepEqual([type, description, by], ["Code Note", ODD, "human:Test"]);
  assert.match(at, /^\d{4}-.*T.*(Z|[+-]\d\d:\d\d)$/);
});
