import assert from "node:assert/strict";
import { run } from "../../../src/dream/machine/process.ts";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { openWorktree } from "../../../src/dream/machine/worktree.ts";
import { testWith } from "../../support/programs.ts";
import { CHECKOUT, Repo } from "../../support/repo.ts";

const open = () => openSandbox("required", assert.fail);

/** Runs a script that has `openSandbox`, in a Deno of its own, so that it can have its own environment. */
async function inOwnProcess(script, env, wrapper = []) {
  const source = `import { openSandbox } from "${CHECKOUT}/src/dream/machine/sandbox.ts";\n${script}`;
  const command = [...wrapper, Deno.execPath(), "run", "-A", "--no-config", "-"];
  return (await run(command, { cwd: "/", env: { ...Deno.env.toObject(), NO_COLOR: "1", ...env }, stdin: source }))
    .output;
}

for (const role of ["probe", "agent", "setup"]) {
  testWith(["bwrap"], `${role} writes only where it was told, and in a temporary folder of its own`, async () => {
    using repo = Repo.create({ "in/a": "", "out/a": "", "home/a": "" }, { git: false });
    const stray = `${repo.base}-stray`;
    const { output } = await (await open()).run(
      `echo 1 > a; echo 1 > ${repo.path("out/a")}; echo 1 > ~/a; echo 1 > ~/b; echo kept > ${stray}; cat ${stray}`,
      { role, cwd: repo.path("in"), writable: [repo.path("in")], env: { HOME: repo.path("home") } },
    );
    assert.match(output, /^kept$/m);
    assert.deepEqual(["in/a", "out/a", "home/a"].map((file) => repo.read(file)), ["1\n", "", ""]);
    assert.ok(!repo.exists("home/b"));
    assert.throws(() => Deno.statSync(stray));
  });
}

testWith(["bwrap"], "an agent reaches our loopback, and a probe only its own", async () => {
  using repo = Repo.create({}, { git: false });
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("outside"));
  const script = `const get = (port) => fetch("http://127.0.0.1:" + port).then((r) => r.text(), () => "unreachable");
    const outer = await get(${server.addr.port});
    const own = require("http").createServer((_, r) => r.end("own")).listen(0, "127.0.0.1", async () => {
      console.log(outer, await get(own.address().port)); process.exit(); });`;
  const sandbox = await open();
  const options = { cwd: repo.root, writable: [], env: { HOME: repo.root } };
  const as = async (role) =>
    (await sandbox.run(["node", "-e", `(async () => { ${script} })()`], { ...options, role, readable: toolchain }))
      .output;
  const toolchain = Deno.env.get("PATH").split(":");
  assert.equal(await as("agent"), "outside own\n");
  assert.equal(await as("probe"), "unreachable own\n");
});

testWith(["bwrap"], "a probe sees the toolchains of a home folder, and none of its credentials", async () => {
  const secrets = [
    ".ssh/id_ed25519",
    ".aws/credentials",
    ".config/gh/hosts.yml",
    ".npmrc",
    ".netrc",
    ".git-credentials",
    ".claude.json",
    ".cargo/credentials.toml",
    ".fly/config.yml",
    "other/.env",
  ];
  const tools = [
    ".cargo/registry/a",
    ".pyenv/versions/a",
    "go/pkg/mod/a",
    ".fly/bin/a",
    "tools/v1/lib/a",
    "../disk/rustup/a",
  ];
  using repo = Repo.create(Object.fromEntries([...secrets, ...tools].map((file) => [`home/${file}`, `${file}\n`])), {
    git: false,
  });
  Deno.symlinkSync(repo.path("disk/rustup"), repo.path("home/.rustup"));
  const HOME = repo.path("home");
  const PATH = `${HOME}/.fly/bin:${HOME}/tools/v1/bin:/usr/bin:/bin`;
  const files = [...secrets, ...tools.slice(0, -1), ".rustup/a"].join(" ");
  const { output } = await (await open()).run(`cd; cat ${files} 2>/dev/null`, {
    role: "probe",
    cwd: "/",
    writable: [],
    env: { HOME, PATH },
  });
  assert.deepEqual(output.trim().split("\n"), tools);
});

testWith(["bwrap"], "a probe reads neither the checkout's .env nor its git settings, and git still works", async () => {
  using repo = Repo.create({ "api/a.txt": "", ".gitignore": ".env*\n" });
  repo.write({ ".env": "made-up-secret", "api/.env.local": "made-up-secret" });
  repo.git("config", "http.extraHeader", "made-up-secret");
  const sandbox = await open();
  const worktree = await openWorktree({
    root: repo.root,
    commit: "HEAD",
    name: "a",
    sandbox,
    base: repo.env.DREAM_WORKTREE_BASE,
  });
  const command = `git log --format=%s; git config -l; cd ${repo.root}; cat .env api/.env.local .git/config`;
  const { output } = await sandbox.run(command, { role: "probe", cwd: worktree.path, writable: [worktree.path] });
  await worktree.remove();
  assert.match(output, /^Start$/m);
  assert.doesNotMatch(output, /made-up-secret/);
});

testWith(["bwrap"], "an agent keeps its state, but cannot change the settings that run programs", async () => {
  using repo = Repo.create({ ".claude/settings.json": "{}", "opencode": "" }, { git: false });
  const command = "echo 1 > ~/.claude/state; echo 1 > ~/.claude/settings.json; echo 1 > ~/.local/share/opencode/state";
  await (await open()).run(["sh", "-c", command], { role: "agent", cwd: "/", writable: [], env: { HOME: repo.root } });
  assert.deepEqual(
    [".claude/state", ".claude/settings.json", ".local/share/opencode/state"].map((file) => repo.read(file)),
    ["1\n", "{}", "1\n"],
  );
});

Deno.test("even with no sandbox, a probe gets none of the user's variables and an agent gets them all", async () => {
  const output = await inOwnProcess(
    `const sandbox = await openSandbox("off", console.log);
    for (const role of ["probe", "agent"]) {
      console.log(role, (await sandbox.run("echo $MADE_UP_KEY-$B", { role, cwd: "/", writable: [], env: { B: "b" } })).output.trim());
    }`,
    { MADE_UP_KEY: "key" },
  );
  assert.equal(output, "probe -b\nagent key-b\n");
});

if (Deno.build.os === "linux") {
  Deno.test("with no sandbox on the machine, auto warns once and required refuses", async () => {
    const output = await inOwnProcess(
      `console.log((await openSandbox("auto", console.log)).name);
      await openSandbox("required", console.log).catch((error) => console.log(error.name, error.message));`,
      { PATH: "/nowhere" },
    );
    assert.match(
      output,
      /^This machine has no sandbox.*own rights.*\nnone\nUserError .*"required".*install bubblewrap.*\n$/,
    );
  });
}

testWith(["bwrap"], "the sandbox works inside another, as a user who is not root", async () => {
  using repo = Repo.create({}, { git: false });
  const output = await inOwnProcess(
    `const sandbox = await openSandbox("required", console.log);
    console.log((await sandbox.run("id -u", { role: "probe", cwd: "/", writable: [] })).output.trim());`,
    { TMPDIR: repo.root },
    ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-user", "--uid", "4321"],
  );
  assert.equal(output, "4321\n");
});
