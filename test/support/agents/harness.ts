import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram, testWith } from "../programs.ts";
import { CHECKOUT } from "../repo.ts";

/** Filled by `scripts/install-agents`. An agent that is merely on PATH is someone's own, and is never run. */
const AGENTS = Deno.env.get("SHADOW_TEST_AGENTS");
const NEEDED_IN_CI = ["claude", "copilot"];

/** `Deno.test` for a test that runs a real agent. Without the agent it is skipped, loudly; in CI it fails instead. */
export function testWithAgent(agent, name, fn) {
  if (AGENTS && existsSync(join(AGENTS, "bin", agent))) return testWith(["bwrap"], name, fn);
  if (!Deno.env.get("CI") || !NEEDED_IN_CI.includes(agent)) {
    return Deno.test({ name: `SKIPPED, no ${agent} in SHADOW_TEST_AGENTS: ${name}`, ignore: true, fn });
  }
  Deno.test(name, () => {
    throw new Error(`CI is set, and ${agent} is missing; run scripts/install-agents DIR and set SHADOW_TEST_AGENTS.`);
  });
}

/**
 * Runs a command in the repository, with the installed agents and shadow-ls on PATH, an empty home, and no network but
 * its own loopback, where the scripted model answers. Gives `{ code, stdout, stderr, requests }`.
 */
export async function runIsolated(repo, command, { script = [], watch = undefined, login = true, env = {} } = {}) {
  const home = join(repo.base, "home");
  mkdirSync(home, { recursive: true });
  const path = [join(AGENTS, "bin"), join(CHECKOUT, "bin"), dirname(findProgram("node")), "/usr/bin", "/bin"];
  const child = new Deno.Command(findProgram("bwrap"), {
    args: [
      ...["--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"],
      ...[Deno.execPath(), "run", "-A", "--no-config", join(import.meta.dirname, "inside.ts")],
    ],
    cwd: repo.root,
    clearEnv: true,
    env: {
      ...repo.env,
      HOME: home,
      PATH: path.join(":"),
      DENO_DIR: Deno.env.get("DENO_DIR") ?? join(Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "deno"),
      DENO_NO_PACKAGE_JSON: "1",
      // Copilot unpacks itself on its first run; this spares the later ones.
      COPILOT_CACHE_HOME: join(AGENTS, "copilot-cache"),
      ...env,
    },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
    signal: AbortSignal.timeout(240_000),
  }).spawn();
  await new Blob([JSON.stringify({ command, script, watch: watch && repo.path(watch), login })]).stream()
    .pipeTo(child.stdin);
  const { success, stdout, stderr } = await child.output();
  if (!success || stderr.length > 0) throw new Error(`The harness failed: ${new TextDecoder().decode(stderr)}`);
  return JSON.parse(new TextDecoder().decode(stdout));
}
