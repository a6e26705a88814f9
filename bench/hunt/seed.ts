/** Makes the repository that is hunted in: bugs in, and tests, notes and history out. */
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeAll } from "../../src/dream/machine/folders.ts";
import type { Sandbox } from "../../src/dream/machine/sandbox.ts";
import { isMutable, isTestFile } from "../../src/dream/mutate/dialects.ts";
import { UserError } from "../../src/errors.ts";
import { statOf } from "../../src/files.ts";
import { git, gitFields } from "../../src/git/run.ts";
import { Random } from "../support/random.ts";
import { type Bug, bugsIn, seeded } from "./bugs.ts";

export interface Seeding {
  repo: string;
  /** A folder of the repository, or nothing for all of it. */
  scope?: string;
  bugs: number;
  seed: number;
  /** Installs dependencies, in each copy. */
  setup?: string;
  /** Must fail with each bug, so that it is known to change behaviour. */
  test?: string;
  /** Must pass with each bug, so that it is not just a compile error. */
  build?: string;
  sandbox: Sandbox;
  log(line: string): void;
}

/** The answers. It must never be where the hunter can read it. */
export interface Key {
  commit: string;
  seed: number;
  /** Whether the project's tests caught each bug. */
  confirmed: boolean;
  bugs: Bug[];
}

/** It keeps a clean clone, of which it makes blind copies. */
export interface Seeded extends AsyncDisposable {
  key: Key;
  copyTo(folder: string): Promise<void>;
}

const TELLTALE = /(?:^|\/)(?:\.shadow|tests?|specs?|__tests__|__snapshots__|testdata)\/|(?:^|\/)conftest\.py$/;
const TRIES_PER_FILE = 3;
const COMMAND_MS = 600_000;

export async function seed(seeding: Seeding): Promise<Seeded> {
  const root = Deno.makeTempDirSync({ prefix: "shadow-hunt-" });
  try {
    await git(".", ["clone", "-q", "--", seeding.repo, root]);
    const files = await gitFields(root, ["ls-files", "-z"]);
    const commit = await git(root, ["rev-parse", "HEAD"]);
    const bugs = await chooseBugs(root, files, seeding);
    // The commands may have changed tracked files.
    await git(root, ["restore", "."]);
    return {
      key: { commit, seed: seeding.seed, confirmed: seeding.test !== undefined, bugs },
      copyTo: (folder) => blindCopy(root, files, bugs, folder, seeding),
      [Symbol.asyncDispose]: () => removeAll(root),
    };
  } catch (error) {
    await removeAll(root);
    throw error;
  }
}

/** One to a file, so that naming a file finds one bug at most. */
async function chooseBugs(root: string, files: string[], seeding: Seeding): Promise<Bug[]> {
  const { scope, test, build, log } = seeding;
  const random = new Random(seeding.seed);
  const bugs: Bug[] = [];
  await setUp(root, seeding);
  for (const command of [build, test]) if (command) await mustPass(command, root, "probe", seeding);
  const targets = files.filter((file) => isMutable(file) && isKept(file) && (!scope || file.startsWith(`${scope}/`)));
  for (const file of random.shuffled(targets)) {
    const path = join(root, file);
    if (!statOf(path, { follow: false })?.isFile) continue;
    const text = Deno.readTextFileSync(path);
    // Bytes that are not UTF-8 would not survive being written back.
    if (text.includes("\uFFFD")) continue;
    for (const bug of random.shuffled(await bugsIn(file, text)).slice(0, TRIES_PER_FILE)) {
      Deno.writeTextFileSync(path, seeded(text, bug));
      const builds = !build || (await run(build, root, "probe", seeding)).exitCode === 0;
      const tested = builds && test ? await run(test, root, "probe", seeding) : null;
      Deno.writeTextFileSync(path, text);
      if (!builds || tested?.exitCode === 0 || tested?.timedOut) continue;
      log(`Seeded ${bugs.push(bug)} of ${seeding.bugs}`);
      break;
    }
    if (bugs.length === seeding.bugs) return bugs;
  }
  throw new UserError(`Only ${bugs.length} of the files can take a bug; lower --bugs, or widen --scope.`);
}

function isKept(file: string): boolean {
  return !isTestFile(file) && !TELLTALE.test(file);
}

async function blindCopy(root: string, files: string[], bugs: Bug[], folder: string, seeding: Seeding): Promise<void> {
  if (statOf(folder)) throw new UserError(`${folder} is there already; name a new folder.`);
  for (const file of files.filter(isKept)) {
    const [from, to] = [join(root, file), join(folder, file)];
    const bug = bugs.find((bug) => bug.file === file);
    Deno.mkdirSync(dirname(to), { recursive: true });
    // In one pass, so that no file's time sets it apart.
    cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    if (bug) Deno.writeTextFileSync(to, seeded(Deno.readTextFileSync(from), bug));
  }
  await git(folder, ["init", "-q", "-b", "main"]);
  await git(folder, ["config", "user.name", "Hunt"]);
  await git(folder, ["config", "user.email", "hunt@example.invalid"]);
  await git(folder, ["add", "-f", "."]);
  await git(folder, ["commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Import"]);
  await setUp(folder, seeding);
}

async function setUp(root: string, seeding: Seeding): Promise<void> {
  if (seeding.setup) await mustPass(seeding.setup, Deno.realPathSync(root), "setup", seeding);
}

async function mustPass(command: string, root: string, role: "probe" | "setup", seeding: Seeding): Promise<void> {
  const { exitCode, output } = await run(command, root, role, seeding);
  if (exitCode !== 0) throw new UserError(`\`${command}\` must pass, and it failed:\n${output.slice(-2000)}`);
}

function run(command: string, root: string, role: "probe" | "setup", { sandbox }: Seeding) {
  // Python would take a cached module for one that has changed within the second.
  const env = { PYTHONDONTWRITEBYTECODE: "1" };
  return sandbox.run(command, { role, cwd: root, writable: [root], env, timeoutMs: COMMAND_MS });
}
