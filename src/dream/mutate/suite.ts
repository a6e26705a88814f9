/** Finds the command that tests a file. */
import { dirname, join } from "node:path";
import { readIfThere } from "../../files.ts";
import { isTestFile, type Language, languageOf } from "./dialects.ts";
import { type Narrow, narrowing, quote, runnerOf } from "./runners.ts";

export interface Suite {
  language: Language;
  /** Where its tests run, from the shadow's root; `.` for the root. */
  folder: string;
  /** Runs all of it. Every command here starts in the shadow's root. */
  command: string;
  /** The type check that the project runs with its tests. A mutant that fails it does not build. */
  typeCheck?: string;
  /** Ways to run a part of it, cheapest first. They may not work, so they are tried before they are relied on. */
  narrowings: Narrow[];
}

type Scripts = Record<string, string | undefined>;

/** A linter objects to how a mutant is written, which says nothing of what the tests check. */
const LINTER = /^(?:npx )?(?:eslint|standard|xo|prettier|biome|oxlint|jshint|tslint|deno (?:lint|fmt))\b/;
const LINT_SCRIPT = /^(?:npm|pnpm|yarn) (?:run(?:-script)? )?lint\b/;
/** It needs the network, and is no test. */
const AUDIT = /^(?:npx )?(?:npm|pnpm|yarn)(?:@.*)? audit\b/;
const TYPE_CHECKER = /^(?:npx )?(?:tsc|tsgo|vue-tsc)\b/;
const RUNS_A_SCRIPT = /^(?:npm|pnpm|yarn) (?:run(?:-script)? )?([\w:.-]+)$/;
const QUIETLY = / (?:-s|-q|--silent|--quiet|--if-present)(?= |$)/g;

/** `files` are the project's tracked files. A given command is taken as it is, for any language that it may test. */
export function findSuite(root: string, files: string[], file: string, given?: string): Suite | null {
  const language = languageOf(file)!;
  const folders = ["."];
  for (let folder = dirname(file); folder !== "."; folder = dirname(folder)) folders.splice(1, 0, folder);
  if (given) {
    const steps = stepsOf(given, scriptsIn(root));
    const runners = steps.flatMap((step) => runnerOf(step) ?? []);
    const isForOthers = runners.length === steps.length && runners.every((runner) => runner.language !== language);
    return isForOthers ? null : suiteOf(language, root, ".", { command: given, steps });
  }
  // The outermost suite has the most tests that could catch a change; but Go leaves a nested module out of it.
  for (const folder of language === "go" ? folders.reverse() : folders) {
    const path = join(root, folder);
    const found = DETECTORS[language](path, filesIn(folder, files));
    if (!found) continue;
    return suiteOf(language, path, folder, typeof found === "string" ? { command: found, steps: [found] } : found);
  }
  return null;
}

/** A command, with the plain commands that it stands for. */
interface Found {
  command: string;
  steps: string[];
  typeCheck?: string;
}

function suiteOf(language: Language, path: string, folder: string, { command, steps, typeCheck }: Found): Suite {
  const there = folder === "." ? "" : `cd ${quote(folder)} && `;
  const runner = steps.findIndex((step) => runnerOf(step)?.language === language);
  const narrow = runner < 0 ? null : narrowing(steps[runner], path);
  const programs = steps[runner] === command ? "" : `PATH="$PWD/node_modules/.bin:$PATH" && `;
  // A step before the runner may build the code that the tests load.
  const before = steps.slice(0, runner).map((step) => `${step} && `).join("");
  const narrowings = narrow ? [...new Set(["", before])] : [];
  return {
    language,
    folder,
    command: there + command,
    typeCheck: typeCheck && there + typeCheck,
    narrowings: narrowings.map((first) => (tests) => there + programs + first + narrow!(tests)),
  };
}

const DETECTORS: Record<Language, (path: string, files: string[]) => Found | string | null> = {
  javascript: (path, files) => npmCommand(path) ?? denoCommand(path) ?? nodeCommand(files),
  python: pythonCommand,
  go: (_path, files) => files.includes("go.mod") ? "go test ./..." : null,
  rust(path) {
    const manifest = readIfThere(join(path, "Cargo.toml"));
    return manifest === null ? null : `cargo test -q${/^\[workspace\]/m.test(manifest) ? " --workspace" : ""}`;
  },
};

function npmCommand(path: string): Found | null {
  const scripts = scriptsIn(path);
  if (!scripts.test || scripts.test.includes("no test specified")) return null;
  const all = stepsOf("npm test", scripts);
  const checks = all.filter((step) => isTypeCheck(step, path));
  const steps = all.filter((step) =>
    ![LINTER, LINT_SCRIPT, AUDIT].some((kind) => kind.test(step)) && !checks.includes(step)
  )
    // Measuring coverage can double the time, and checks nothing.
    .map((step) => /^vitest\b(?!.*(?:coverage|[;|]))/.test(step) ? `${step} --coverage.enabled=false` : step);
  if (steps.length === 0) return null;
  const asScript = (steps: string[]) => `npm exec -c ${quote(steps.join(" && "))}`;
  return {
    command: steps.join() === all.join() ? "npm test" : asScript(steps),
    steps,
    typeCheck: checks.length > 0 ? asScript(checks) : undefined,
  };
}

function isTypeCheck(step: string, path: string): boolean {
  if (!TYPE_CHECKER.test(step)) return false;
  const config = step.match(/ (?:-p|--project) (\S+)/)?.[1] ?? "tsconfig.json";
  return step.includes("--noEmit") || /"noEmit"\s*:\s*true/.test(readIfThere(join(path, config)) ?? "");
}

function denoCommand(path: string): string | null {
  const config = readIfThere(join(path, "deno.json")) ?? readIfThere(join(path, "deno.jsonc"));
  if (config === null) return null;
  const task = config.match(/"test"\s*:\s*"((?:[^"\\]|\\.)*)"/)?.[1];
  if (task === undefined) return "deno test -A";
  return /^deno test\b[^;|&\\]*$/.test(task) ? task : "deno task test";
}

function nodeCommand(files: string[]): string | null {
  return files.includes("package.json") && files.some((file) => /\.test\.[cm]?js$/.test(file)) ? "node --test" : null;
}

function pythonCommand(path: string, files: string[]): string | null {
  const tests = files.filter((file) => file.endsWith(".py") && isTestFile(file));
  if (tests.length === 0) return null;
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"];
  const usesPytest = files.some((file) => /(?:^|\/)conftest\.py$/.test(file)) ||
    [...settings, ...tests].some((file) =>
      /\bpytest\b|^(?:async )?def test/m.test(readIfThere(join(path, file)) ?? "")
    );
  if (usesPytest) return "python3 -m pytest -q";
  // Discovery does not look into a folder that is no package.
  const folder = ["tests", "test"].find((name) => tests.some((file) => file.startsWith(`${name}/`)));
  return `python3 -m unittest${folder && !files.includes(`${folder}/__init__.py`) ? ` discover -s ${folder}` : ""}`;
}

function scriptsIn(path: string): Scripts {
  try {
    const scripts = Object.entries(JSON.parse(readIfThere(join(path, "package.json")) ?? "{}").scripts ?? {});
    return Object.fromEntries(scripts.filter(([, script]) => typeof script === "string")) as Scripts;
  } catch {
    // A broken package.json counts as having no scripts. npm reports what is wrong with it.
    return {};
  }
}

/** The commands that are joined by `&&`, with package scripts written out. */
function stepsOf(command: string, scripts: Scripts): string[] {
  return command.split("&&").map((step) => step.trim()).flatMap((step) => {
    const plain = step.replace(QUIETLY, "");
    const name = plain.match(RUNS_A_SCRIPT)?.[1];
    if (!name || !Object.hasOwn(scripts, name)) return step;
    const { [name]: script, ...others } = scripts;
    const steps = [scripts[`pre${name}`], script, scripts[`post${name}`]].flatMap((each) =>
      each ? stepsOf(each, others) : []
    );
    // A lint script stays one step, to be left out whole, but for a type check or tests that it holds.
    return LINT_SCRIPT.test(plain)
      ? [plain, ...steps.filter((each) => TYPE_CHECKER.test(each) || runnerOf(each))]
      : steps;
  });
}

/** The files below a folder, relative to it. */
function filesIn(folder: string, files: string[]): string[] {
  if (folder === ".") return files;
  return files.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1));
}
