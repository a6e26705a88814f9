/** Finds out why tests fail in a dream's worktree, by trying them with one difference at a time. None has the network. */
import { homedir } from "node:os";
import { basename, join, relative } from "node:path";
import { childEnvironment } from "../../environment.ts";
import { ignoredPaths, untrackedPaths } from "../../git/worktree.ts";
import { isSecret } from "../machine/access.ts";
import { isDependencyFolder } from "../machine/dependencies.ts";
import { isLeftover, MOST_COPIED } from "../machine/ignored.ts";
import { entryAt, namesIn } from "../machine/paths.ts";
import type { Finished } from "../machine/process.ts";
import type { SandboxRunOptions } from "../machine/sandbox.ts";
import { scrubbedEnvironment } from "../machine/variables.ts";
import { NO_NETWORK } from "./aside.ts";
import type { WorkingCopy } from "./working_copy.ts";

/** A command that fails in the worktree with no change. */
export interface Failure {
  copy: WorkingCopy;
  command: string;
  run: Finished;
  deadline: number;
}

const NO_SANDBOX = `set "sandbox" to "off" under "dream" in the settings`;
const OTHER_COMMAND = "give --test-command a command that passes";

/** The cause and its cure, as far as they can be told with no more than a dream may do. */
export async function blame(failure: Failure): Promise<string> {
  const isConfined = failure.copy.sandbox.name !== "none";
  return blameSandbox(failure) ?? await blameWorktree(failure, isConfined) ??
    `If they pass in your shell, \`shadow-ls doctor --dream\` finds what differs; if not, mend them, or ${OTHER_COMMAND}.`;
}

/** As `blame`, but the tests are also shown the user's variables and home. So the worktree must not be kept. */
export async function blameThoroughly(failure: Failure): Promise<string> {
  return blameSandbox(failure) ?? await blameWorktree(failure, true) ?? await blameVariables(failure) ??
    await blameHome(failure) ??
    `The worktree is not the cause: they fail in your checkout too, and with your variables. Mend them, or ${OTHER_COMMAND}` +
      (failure.copy.sandbox.name === "none" ? "." : `; if they do pass in your shell, ${NO_SANDBOX}.`);
}

function blameSandbox({ copy, run: { output } }: Failure): string | null {
  if (copy.sandbox.name === "none") return null;
  if (NO_NETWORK.test(output)) return `The sandbox is the cause: it has no network. To allow that, ${NO_SANDBOX}.`;
  if (/ECONNREFUSED|[Cc]onnection refused/.test(output)) {
    return `The sandbox is the likely cause: it reaches no server that the tests did not start. To allow that, ${NO_SANDBOX}.`;
  }
  return /\bEROFS\b|[Rr]ead-only file system/.test(output)
    ? `The sandbox is the cause: it lets tests write only in the worktree. To allow more, ${NO_SANDBOX}.`
    : null;
}

async function blameWorktree(failure: Failure, triesCheckout: boolean): Promise<string | null> {
  const { top, checkout, path, env } = failure.copy.site;
  const [untracked, ignored] = await Promise.all([untrackedPaths(checkout), ignoredPaths(checkout)]);
  const lacking = untracked.filter((each) => !isLeftover(each) && !entryAt(join(top, each)));
  const named = lacking.find((each) => {
    const name = basename(each).replace(/(?<=.)\.(?:py|[cm]?[jt]sx?)$/, "");
    return new RegExp(`['"/]${RegExp.escape(name)}(?:\\.\\w+)?['"/]|\\.${RegExp.escape(name)}'`).test(
      failure.run.output,
    );
  });
  const lacks = `The worktree is the cause: it lacks ${named}`;
  if (named && isSecret(basename(named))) {
    return `${lacks}, which may hold a secret. Let "setupCommand" write one that is fit for tests.`;
  }
  if (named && isDependencyFolder(join(checkout, named))) return `${lacks}. Let "setupCommand" install it.`;
  if (named && !ignored.includes(named)) return `${lacks}, which is not committed. Commit it.`;
  if (named) {
    return `${lacks}, since it gets only ${MOST_COPIED.files} ignored files or ${MOST_COPIED.bytes / 2 ** 20} MB, ` +
      `and none beside a setup command. Let "setupCommand" make or link it.`;
  }
  const theirs = Object.entries(env).map(([name, value]) => [name, value.replaceAll(top, checkout)]);
  const inCheckout = { cwd: join(checkout, relative(top, path)), env: Object.fromEntries(theirs) };
  if (!triesCheckout || !await passes(failure, inCheckout)) return null;
  const list = lacking.length > 0 ? `, and lacks ${lacking.slice(0, 5).join(", ")}` : "";
  return `The worktree is the cause, for they pass in your checkout: it holds the last commit${list}. ` +
    `Commit what they need, or let "setupCommand" make it.`;
}

async function blameVariables(failure: Failure): Promise<string | null> {
  const { env } = failure.copy.site;
  const [ours, theirs] = [
    scrubbedEnvironment({}),
    { CI: "", NO_COLOR: "", ...childEnvironment() } as Record<string, string>,
  ];
  const passesWith = (names: string[]) =>
    passes(failure, { env: { ...Object.fromEntries(names.map((name) => [name, theirs[name]])), ...env } });
  let names = Object.keys(theirs).filter((name) => theirs[name] !== ours[name]);
  if (!await passesWith(names)) return null;
  // Leaves out ever smaller parts, so that several which are needed together are all found.
  for (let size = Math.ceil(names.length / 2); size >= 1; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let at = 0; at < names.length && names.length > 1;) {
      const rest = names.toSpliced(at, size);
      if (rest.length > 0 && await passesWith(rest)) names = rest;
      else at += size;
    }
  }
  const shown = names.slice(0, 5);
  return `The sandbox is the cause: tests get few of your variables, and these pass with your ${shown.join(", ")}. ` +
    `Set "testCommand" to \`export ${shown.map((name) => `${name}=...`).join(" ")} && ${failure.command}\`; ` +
    "it is stored with each note, so put no secret in it.";
}

async function blameHome(failure: Failure): Promise<string | null> {
  const readable = namesIn(homedir()).map((name) => join(homedir(), name));
  return failure.copy.sandbox.name !== "none" && await passes(failure, { readable })
    ? `The sandbox is the cause: it hides most of your home folder, and they pass where they can read it. To allow that, ${NO_SANDBOX}.`
    : null;
}

async function passes({ copy, command, deadline }: Failure, differences: Partial<SandboxRunOptions>): Promise<boolean> {
  const { site: { path, top, env }, sandbox, signal } = copy;
  const usual = {
    role: "probe" as const,
    cwd: path,
    env,
    writable: [top],
    timeoutMs: Math.max(1, deadline - Date.now()),
    signal,
  };
  const { exitCode } = await sandbox.run(`unset NO_COLOR; ${command}`, { ...usual, ...differences });
  signal?.throwIfAborted();
  return exitCode === 0;
}
