import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { openWorktree, reopenWorktree, sweepWorktrees } from "../../../src/dream/machine/worktree.ts";
import { git } from "../../../src/git/run.ts";
import { testWith } from "../../support/programs.ts";
import { CHECKOUT, Repo } from "../../support/repo.ts";

const sandbox = await openSandbox("auto", () => {});

async function open(repo, options = {}) {
  const worktree = await openWorktree({
    root: repo.root,
    commit: "HEAD",
    name: "a",
    sandbox,
    base: repo.env.DREAM_WORKTREE_BASE,
    ...options,
  });
  return Object.assign(worktree, {
    [Symbol.asyncDispose]: worktree.remove,
    sh: async (command, within = sandbox) =>
      (await within.run(command, { role: "probe", cwd: worktree.path, env: worktree.env, writable: [worktree.path] }))
        .output.trim(),
  });
}

function link(repo, path, target) {
  Deno.mkdirSync(dirname(repo.path(path)), { recursive: true });
  Deno.symlinkSync(target, repo.path(path));
}

Deno.test("a worktree commits to its own branch, with no hook, identity or signing, and leaves a dirty checkout alone", async () => {
  using repo = Repo.create({ "a.py": "1", "gone.py": "1" });
  for (const hook of ["post-checkout", "pre-commit", "reference-transaction", "post-index-change"]) {
    Deno.mkdirSync(repo.path(".git/hooks"), { recursive: true });
    Deno.writeTextFileSync(repo.path(`.git/hooks/${hook}`), `#!/bin/sh\ntouch ${repo.path("hooked")}`, { mode: 0o755 });
  }
  repo.git("config", "--remove-section", "user");
  repo.git("config", "commit.gpgSign", "true");
  repo.write({ "a.py": "dirty" });
  const index = Deno.readFileSync(repo.path(".git/index"));
  const start = repo.git("rev-parse", "HEAD");
  const worktree = await open(repo, { branch: "dream/n/a" });
  assert.equal(await worktree.commit("Nothing"), start);
  await worktree.sh(`echo 2 > a.py; rm gone.py; mkdir __pycache__; touch 'new é.py' __pycache__/a.pyc`);
  const snapshot = await worktree.snapshot();
  assert.equal(repo.git("rev-parse", "dream/n/a"), start);
  const commit = await worktree.commit("Try");
  await worktree.remove();
  assert.equal(repo.git("rev-parse", "dream/n/a"), commit);
  assert.equal(repo.git("diff", snapshot, commit), "");
  assert.equal(repo.git("ls-tree", "-rz", "--name-only", commit), "a.py\0new é.py\0");
  assert.deepEqual([repo.read("a.py"), repo.git("rev-parse", "HEAD"), repo.exists("hooked")], ["dirty", start, false]);
  assert.deepEqual(Deno.readFileSync(repo.path(".git/index")), index);
  assert.ok(!existsSync(worktree.top) && !existsSync(worktree.scratch));
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

Deno.test("node_modules works and can be written, workspace links lead into the worktree, and none is committed", async () => {
  using repo = Repo.create({
    ".gitignore": "node_modules/\n",
    "packages/b/index.js": "module.exports = 'committed'",
    "packages/a/x": "",
  });
  repo.write({
    "node_modules/dep/index.js": "module.exports = 'dep'",
    "node_modules/.cache/old": "",
    "packages/a/node_modules/inner/index.js": "module.exports = 'inner'",
    "packages/b/index.js": "module.exports = 'checkout'",
  });
  link(repo, "node_modules/@us/b", "../../packages/b");
  await using worktree = await open(repo, { root: repo.path("packages/a") });
  const load = `node -p "['dep', 'inner', '@us/b'].map(require).join()"`;
  assert.equal(
    await worktree.sh(`mkdir ../../node_modules/.cache && touch ../../node_modules/.cache/new y && ${load}`),
    "dep,inner,committed",
  );
  assert.deepEqual(readdirSync(repo.path("node_modules/.cache")), ["old"]);
  assert.equal(repo.git("diff", "--name-only", "HEAD", await worktree.commit("Try")), "packages/a/y");
  await worktree.sh("touch z; mkdir -p ro/ro; chmod 500 ro");
  await worktree.reset(repo.git("rev-parse", "HEAD"));
  assert.equal(await worktree.sh(`ls; ${load}`), "node_modules\nx\ndep,inner,committed");
});

testWith(["python3"], "a virtual environment works, and its editable install imports the worktree", async () => {
  using repo = Repo.create({ "lib/kiln.py": "WHERE = 'committed'" });
  new Deno.Command("python3", { args: ["-m", "venv", "--without-pip", ".venv"], cwd: repo.root }).outputSync();
  const site = `.venv/lib/${readdirSync(repo.path(".venv/lib"))[0]}/site-packages`;
  repo.write({
    [`${site}/kiln.pth`]: `${repo.path("lib")}\n`,
    [`${site}/dep.py`]: "",
    "lib/kiln.py": "WHERE = 'checkout'",
  });
  await using worktree = await open(repo);
  assert.equal(await worktree.sh("python -c 'import dep, kiln; print(kiln.WHERE)'"), "committed");
});

testWith(["python3"], "the environment that Poetry or tox keeps for a project is used", async () => {
  using repo = Repo.create({ "pyproject.toml": "", ".gitignore": ".tox\npoetry.toml" });
  repo.write({ "poetry.toml": `[virtualenvs]\npath = "${repo.base}/envs"` });
  const hash = createHash("sha256").update(repo.root).digest("base64url").slice(0, 8);
  for (const venv of [repo.path(".tox/py311"), `${repo.base}/envs/kiln-${hash}-py3.11`]) {
    new Deno.Command("python3", { args: ["-m", "venv", "--without-pip", venv] }).outputSync();
    await using worktree = await open(repo);
    assert.equal(await worktree.sh("python3 -c 'import sys; print(sys.prefix)'"), venv);
  }
});

Deno.test("a submodule's files are there, and stay out of the commit", async () => {
  using library = Repo.create({ "lib.txt": "library" });
  using repo = Repo.create({ "a": "" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "third");
  const head = repo.commit();
  await using worktree = await open(repo);
  assert.equal(await worktree.sh("echo more >> third/lib.txt && touch third/new && find third -type l"), "");
  await worktree.reset();
  assert.equal(await worktree.sh("ls third; cat third/lib.txt"), "lib.txt\nlibrary");
  assert.equal(await worktree.commit("Nothing"), head);
});

Deno.test("ignored files are copied, but for secrets, leftovers and what is too large, and none is committed", async () => {
  using repo = Repo.create({ ".gitignore": "dist/\n_version.py\n.env\n*.log\ndata/\n", "zoo/a.py": "" });
  const ignored = [
    "dist/a.js",
    "dist/secrets.js",
    "dist/.env",
    "zoo/_version.py",
    ".env",
    "a.log",
    "data/big",
    "draft",
  ];
  repo.write(Object.fromEntries(ignored.map((file) => [file, "theirs"])));
  Deno.truncateSync(repo.path("data/big"), 2 ** 30);
  await using worktree = await open(repo);
  const list = "find . -type f ! -name '.git*' | sort | xargs";
  assert.equal(await worktree.sh(list), "./dist/a.js ./dist/secrets.js ./zoo/_version.py ./zoo/a.py");
  await worktree.sh("echo ours > dist/a.js; rm .gitignore");
  assert.equal(repo.git("diff", "--name-only", "HEAD", await worktree.snapshot()), ".gitignore");
  await worktree.reset();
  assert.deepEqual([await worktree.sh("cat dist/a.js"), repo.read("dist/a.js")], ["theirs", "theirs"]);
});

Deno.test("a checkout filter finds its script and its key, as in the user's checkout", async () => {
  using repo = Repo.create({ "a": "" });
  repo.write({ "rot.sh": `tr "$(cat "$(git rev-parse --git-dir)/key")" n-za-m`, ".git/key": "a-z" });
  for (const kind of ["smudge", "clean"]) repo.git("config", `filter.my.rot.${kind}`, `sh "./rot.sh" %f`);
  repo.git("config", "filter.my.rot.required", "true");
  repo.write({ ".gitattributes": "*.txt filter=my.rot", ".git/info/exclude": "rot.sh", "b.txt": "abc" });
  repo.commit();
  await using worktree = await open(repo);
  assert.equal(await worktree.sh("cat b.txt; printf d >> b.txt"), "abc");
  assert.equal(repo.git("show", `${await worktree.commit("Try")}:b.txt`), "nopq");
});

Deno.test("an emptied worktree is mended, with its packages and what a setup command made", async () => {
  using repo = Repo.create({ ".gitignore": "node_modules/\nmade\n", "app/a": "tracked " });
  repo.write({ "node_modules/dep/a": "linked ", "app/made": "made" });
  for (
    const setupCommand of [
      undefined,
      "mkdir -p ../node_modules/dep; printf 'linked ' > ../node_modules/dep/a; printf made > made",
    ]
  ) {
    await using worktree = await open(repo, { root: repo.path("app"), setupCommand });
    await worktree.sh("cd ..; rm -rf app node_modules/*");
    await worktree.mend([], { sandbox });
    assert.equal(await worktree.sh("cat a ../node_modules/dep/a made"), "tracked linked made");
  }
});

Deno.test("Yarn's map leads from the worktree to a cache outside the checkout", async () => {
  using repo = Repo.create({ ".gitignore": ".pnp.*" });
  const places = ["./packages/a/", "../cache/a.zip/a/", "./.yarn/__virtual__/b-1/2/cache/b.zip/b/"];
  repo.write({ ".pnp.cjs": places.map((place) => `"packageLocation": "${place}",`).join("\n") });
  await using worktree = await open(repo);
  const [own, plain, virtual] = (await worktree.sh("cat .pnp.cjs")).match(/(?<=: ").*(?=")/g);
  const up = virtual.replace(/__virtual__\/b-1\/(\d+)\//, (_, count) => "../".repeat(count));
  assert.deepEqual([own, join(worktree.top, plain), join(worktree.top, up)], [
    places[0],
    join(repo.root, "../cache/a.zip/a/"),
    join(repo.root, "../cache/b.zip/b/"),
  ]);
});

Deno.test("a probe is stopped once it holds too much memory", async () => {
  const command = `node -e 'const all = Buffer.alloc(2e8, 1); setInterval(() => all[0]++, 100)'; echo after`;
  const { exitCode, output } = await sandbox.run(command, {
    role: "probe",
    cwd: "/",
    writable: [],
    memoryBytes: 2 ** 27,
  });
  assert.deepEqual([exitCode, output.trim()], [null, "Error: stopped for using more than 128 MB of memory"]);
});

Deno.test("what setupCommand makes survives a reset and is never committed, and its failure leaves nothing", async () => {
  using repo = Repo.create({ "lock": "1" });
  const plain = await openSandbox("off", assert.fail);
  const base = repo.env.DREAM_WORKTREE_BASE;
  await assert.rejects(
    open(repo, { setupCommand: "echo no such package; exit 4", sandbox: plain, branch: "dream/n/a" }),
    /exited 4 \(no such package\)/,
  );
  assert.deepEqual(readdirSync(join(base, readdirSync(base)[0])), []);
  assert.equal(repo.git("branch", "--list", "dream/*"), "");
  await using worktree = await open(repo, {
    setupCommand: "mkdir 'deps [1]'; echo made > 'deps [1]/a'; echo 2 > lock",
    sandbox: plain,
  });
  await worktree.reset();
  assert.equal(await worktree.sh("cat deps*/a lock"), "made\n1");
  assert.equal(await worktree.commit("Nothing"), repo.git("rev-parse", "HEAD"));
});

Deno.test("a command cannot turn our git calls elsewhere by a .git entry, a link or a checkout", async () => {
  using repo = Repo.create({ "app/a": "1", "docs/a": "1" });
  repo.git("branch", "theirs");
  const start = repo.git("rev-parse", "HEAD");
  const plain = await openSandbox("off", assert.fail);
  await using worktree = await open(repo, { root: repo.path("app"), branch: "dream/n/a" });
  await worktree.sh(
    `git checkout -q theirs; git init -q .; cd ..; echo "gitdir: ${repo.path(".git")}" > .git
    git init -q nested; rm -r docs; ln -s ${repo.path("docs")} docs; echo 2 > app/a`,
    plain,
  );
  const commit = await worktree.commit("Try");
  assert.equal(repo.git("diff", "--name-status", start, commit), "M\tapp/a\nA\tdocs\nD\tdocs/a");
  assert.equal(await git(worktree.path, ["rev-parse", "HEAD"]), commit);
  await worktree.sh(`cd ..; rm -r app; ln -s ${repo.path("app")} app`, plain);
  await worktree.reset(start);
  assert.equal(Deno.realPathSync(worktree.path), worktree.path);
  assert.deepEqual([repo.git("rev-parse", "theirs"), repo.git("rev-parse", "main"), repo.git("status", "-s")], [
    start,
    start,
    "",
  ]);
});

Deno.test("a sweep removes the worktree of a dead process, and neither a live nor a kept one", async () => {
  using repo = Repo.create({ "a": "" });
  using namesake = Repo.create({ "a": "" });
  const base = repo.env.DREAM_WORKTREE_BASE;
  const script = `import { openWorktree } from "${CHECKOUT}/src/dream/machine/worktree.ts";
    for (const [root, name, keep] of [["${repo.root}", "dead"], ["${repo.root}", "kept", true], ["${namesake.root}", "dead"]]) {
      console.log((await openWorktree({ root, name, keep, commit: "HEAD" })).top);
    }`;
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--config", join(CHECKOUT, "deno.json"), script],
    env: repo.env,
  }).output();
  const [dead, kept, others] = new TextDecoder().decode(stdout).trim().split("\n");
  const live = await Promise.all([1, 2, 3, 4].map(() => open(repo)));
  assert.equal((await sweepWorktrees(repo.root, base)).length, 1);
  assert.deepEqual([dead, kept, others, ...live.map(({ top }) => top)].map(existsSync), [
    false,
    true,
    true,
    true,
    true,
    true,
    true,
  ]);
  await Promise.all(live.map((worktree) => worktree.remove()));
  const reopened = await reopenWorktree({ root: repo.root, name: "kept" });
  assert.equal(reopened.top, kept);
  await reopened.remove();
  assert.equal(await reopenWorktree({ root: repo.root, name: "kept" }), null);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

Deno.test("a base inside the repository, an unknown commit and a branch that exists are refused", async () => {
  using repo = Repo.create({ "a": "" });
  await assert.rejects(open(repo, { base: repo.path("dreams/here") }), /inside the repository/);
  await assert.rejects(open(repo, { commit: "--all" }), /has no commit --all/);
  await assert.rejects(open(repo, { branch: "main" }), /refs\/heads\/main/);
  assert.deepEqual([repo.git("status", "-sb"), repo.git("worktree", "list").split("\n").length], ["## main", 1]);
});
