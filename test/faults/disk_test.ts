import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { shadowFiles } from "../support/dreams.ts";
import { testWith } from "../support/programs.ts";
import { LAUNCHER } from "../support/repo.ts";
import { busyRepo, WRITERS } from "./work.ts";

/** Runs a shell script in the project, with mounts of its own. `$0` is the program. */
function mounted(repo, mounts, script, ...args) {
  const command = ["--dev-bind", "/", "/", ...mounts, "--chdir", repo.root, "sh", "-c", script, LAUNCHER, ...args];
  return spawnSync("bwrap", command, { env: { ...Deno.env.toObject(), ...repo.env }, encoding: "utf8" });
}

testWith(["bwrap"], "on a full disk each writer says so, and leaves the shadow as it was", async () => {
  using repo = await busyRepo();
  const kept = `${repo.base}/kept`;
  spawnSync("cp", ["-a", repo.path(".shadow"), kept]);
  // One free page lets a write begin, and not end.
  const script =
    `cp -a '${kept}/.' .shadow; head -c 4096 /dev/zero > .shadow/spare; cat /dev/zero > .shadow/filler 2>/dev/null
    rm .shadow/spare; "$0" "$@"; code=$?; diff -r -x filler '${kept}' .shadow | grep -v '_dreams$'; exit $code`;
  for (const args of Object.values(WRITERS)) {
    const { status, stdout, stderr } = mounted(
      repo,
      ["--size", "262144", "--tmpfs", repo.path(".shadow")],
      script,
      ...args,
    );
    assert.match(stderr, /\.shadow\/ cannot be written \(no space left on device\), so nothing was changed/, args[0]);
    assert.deepEqual([status, stdout], [2, ""], args[0]);
  }
});

testWith(
  ["bwrap"],
  "a read-only shadow refuses each writer by name, and a read-only project can still be read",
  async () => {
    using repo = await busyRepo();
    const before = shadowFiles(repo);
    const within = (folder, args) => mounted(repo, ["--ro-bind", folder, folder], `"$0" "$@"`, ...args);
    for (const args of Object.values(WRITERS)) {
      const { status, stderr } = within(repo.path(".shadow"), args);
      assert.match(stderr, /\.shadow\/ cannot be written \(read-only file system\), so nothing was changed/, args[0]);
      assert.equal(status, 2);
    }
    assert.deepEqual(shadowFiles(repo), before);
    for (const args of [["show", "kiln.mjs"], ["search", "caps"], ["check", "--fail-on", "bug"], ["list"]]) {
      const { status, stdout, stderr } = within(repo.root, args);
      assert.deepEqual([status, stdout.includes("Caps at 1300.")], [0, true], `${args[0]}: ${stderr}`);
    }
  },
);
