import assert from "node:assert/strict";
import { run, start } from "../../../src/dream/machine/process.ts";
import { openSandbox } from "../../../src/dream/machine/sandbox.ts";
import { UserError } from "../../../src/errors.ts";
import { testWith, until } from "../../support/programs.ts";
import { CHECKOUT, Repo } from "../../support/repo.ts";

const env = { PATH: Deno.env.get("PATH") };

/** Each way of getting away holds a lock for as long as it lives, which shows through any process namespace. */
const ESCAPES = `hold='flock "$0" sh -c "touch $0.up; exec sleep 600"'
sh -c "$hold" child &
(setsid sh -c "$hold" daemon >/dev/null 2>&1 &)
setsid env -i PATH="$PATH" sh -c "$hold" bare &
until [ -e child.up -a -e daemon.up -a -e bare.up ]; do sleep 0.02; done; touch ready`;

function allEnded(repo, names = ["child", "daemon", "bare"]) {
  return until("the processes to end", () =>
    names.every((name) => {
      using file = Deno.openSync(repo.path(name));
      return file.tryLockSync(true);
    }));
}

Deno.test("run gives the exit code, both streams, and only the environment that it was handed", async () => {
  const result = await run(`cat; echo "$A-$HOME" >&2; exit 3`, { cwd: "/", env: { ...env, A: "é" }, stdin: "in\n" });
  assert.deepEqual([result.exitCode, result.timedOut, result.output.split("\n").sort()], [3, false, ["", "in", "é-"]]);
  assert.equal((await run(["echo", "$A; b"], { cwd: "/", env })).output, "$A; b\n");
});

Deno.test("run keeps the head and the tail of a flood", async () => {
  const { output } = await run("echo first; yes | head -c 20000000; echo last", { cwd: "/", env });
  assert.ok(output.length < 1_000_000);
  assert.match(output, /^first\n[^]*characters left out[^]*last\n$/);
});

Deno.test("run stops at its time limit, and at once on a signal that is already aborted", async () => {
  const late = await run("sleep 600", { cwd: "/", env, timeoutMs: 20 });
  assert.deepEqual([late.exitCode, late.timedOut], [null, true]);
  const aborted = await run("sleep 600", { cwd: "/", env, signal: AbortSignal.abort() });
  assert.deepEqual([aborted.exitCode, aborted.timedOut], [null, false]);
});

Deno.test("a missing program is named", () => {
  assert.throws(
    () => start(["no-such-program"], { cwd: "/", env }),
    (error) => error instanceof UserError && /no-such-program/.test(error.message),
  );
});

for (const mode of ["off", "required"]) {
  const programs = ["flock", "setsid", ...mode === "off" ? [] : ["bwrap"]];

  testWith(programs, `an abort ends children, daemons and those with no environment (sandbox ${mode})`, async () => {
    using repo = Repo.create({}, { git: false });
    const stop = new AbortController();
    const sandbox = await openSandbox(mode, assert.fail);
    const running = sandbox.run(`${ESCAPES}; wait`, {
      role: "probe",
      cwd: repo.root,
      writable: [repo.root],
      signal: stop.signal,
    });
    await until("the processes to start", () => repo.exists("ready"));
    stop.abort();
    assert.equal((await running).exitCode, null);
    await allEnded(repo);
  });

  testWith(programs, `a command that exits leaves nothing behind (sandbox ${mode})`, async () => {
    using repo = Repo.create({}, { git: false });
    const sandbox = await openSandbox(mode, assert.fail);
    const script = mode === "off" ? ESCAPES.replace("env -i", "env") : ESCAPES;
    assert.equal((await sandbox.run(script, { role: "probe", cwd: repo.root, writable: [repo.root] })).exitCode, 0);
    await allEnded(repo);
  });

  testWith(programs, `a command ends when we are killed (sandbox ${mode})`, async () => {
    const script = `${mode === "off" ? ESCAPES.replace("env -i", "env") : ESCAPES}; wait`;
    using repo = Repo.create({
      "owner.ts": `import { openSandbox } from "${CHECKOUT}/src/dream/machine/sandbox.ts";
        const sandbox = await openSandbox("${mode}", console.log), cwd = Deno.cwd();
        await sandbox.run(${JSON.stringify(script)}, { role: "probe", cwd, writable: [cwd] });`,
    }, { git: false });
    const owner = new Deno.Command(Deno.execPath(), { args: ["run", "-A", "--no-config", "owner.ts"], cwd: repo.root })
      .spawn();
    await until("the processes to start", () => repo.exists("ready"));
    owner.kill("SIGKILL");
    await owner.status;
    await allEnded(repo);
  });
}
