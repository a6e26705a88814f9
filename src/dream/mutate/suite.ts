/** Finds the command that tests a file. */
import { dirname, join } from "node:path";
import { readIfThere } from "../../files.ts";
import { quote } from "../../text.ts";
import { failuresIn, SIEVES, without } from "./aside.ts";
import { isTestFile, type Language, languageOf } from "./dialects.ts";
import type { SetAside } from "./left_out.ts";
import { isPlain, type Narrow, narrowing, runnerOf } from "./runners.ts";
import { BUN_FILES, type Found, npmCommand, scriptsIn, stepsOf, withPrograms } from "./scripts.ts";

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
  /** The tests that fail, from its output with the paths in it relative to `folder`. */
  failuresIn(output: string): SetAside[];
  /** The suite that was found, with this adjustment and no earlier one. */
  adjusted(adjustment: Adjustment): Suite;
}

/** What it takes for a suite to pass. */
export interface Adjustment {
  setAside: SetAside[];
  /** Only the test runner is started, without the checks that the project's script puts around it. */
  bare?: boolean;
}

const PYTEST_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", ".pytest.ini", "pytest.toml"];

/** `files` are the project's tracked files. A given command is taken as it is, for any language that it may test. */
export function findSuite(root: string, files: string[], file: string, given?: string): Suite | null {
  const language = languageOf(file)!;
  const folders = ["."];
  for (let folder = dirname(file); folder !== "."; folder = dirname(folder)) folders.splice(1, 0, folder);
  if (given) {
    const steps = stepsOf(given, scriptsIn(root));
    const runners = steps.flatMap((step) => runnerOf(step) ?? []);
    const isForOthers = runners.length === steps.length && runners.every((runner) => runner.language !== language);
    const command = withoutPytestCov(given, root);
    return isForOthers ? null : suiteOf(language, root, ".", { command, steps: command === given ? steps : [command] });
  }
  const workspace = language === "go" && goWorkspace(root, folders, file);
  if (workspace) return workspace;
  // The outermost suite has the most tests that could catch a change; but Go leaves a nested module out of it.
  for (const folder of language === "go" ? folders.reverse() : folders) {
    const path = join(root, folder);
    const found = DETECTORS[language](path, filesIn(folder, files));
    if (!found) continue;
    return suiteOf(language, path, folder, typeof found === "string" ? { command: found, steps: [found] } : found);
  }
  return null;
}

/** The tests of any module of a `go.work` may check another's code. */
function goWorkspace(root: string, folders: string[], file: string): Suite | null {
  for (const folder of folders) {
    const text = readIfThere(join(root, folder, "go.work"))?.replace(/\/\/.*/g, "") ?? "";
    const modules = [...text.matchAll(/^use\s*(?:\(([^)]*)\)|(.+))/gm)]
      .flatMap(([, many, one]) => (many ?? one).match(/"[^"]+"|\S+/g) ?? [])
      .map((path) => join(path.replaceAll('"', ""), ".")).filter((path) => !/^(?:\.\.|\/)/.test(path));
    if (!modules.some((path) => join(folder, path) === "." || file.startsWith(join(folder, path, "/")))) continue;
    const command = `go test ${modules.map((path) => quote(`./${join(path, "...")}`)).join(" ")}`;
    return suiteOf("go", join(root, folder), folder, { command, steps: [command] });
  }
  return null;
}

/** These take options from a variable, so it does not matter what starts them. */
const USUAL_RUNNER: Record<Language, string> = { python: "pytest", go: "go" };

function suiteOf(language: Language, path: string, folder: string, found: Found, adjustment?: Adjustment): Suite {
  const { setAside = [], bare } = adjustment ?? {};
  const steps = bare && found.bare || found.steps;
  const there = folder === "." ? "" : `cd ${quote(folder)} && `;
  const start = (line: string) =>
    there + (found.steps.join(" && ") === found.command ? line : withPrograms(line, path));
  const runner = steps.findIndex((step) => runnerOf(step)?.language === language);
  const name = runnerOf(steps[runner] ?? "")?.name;
  const sieve = SIEVES[name ?? USUAL_RUNNER[language]];
  const sifted = (step: string) => sieve && runnerOf(step)?.name === name ? without(sieve, step, setAside) : step;
  const narrow = runner < 0 ? null : narrowing(steps[runner], path);
  const kept = (tests: string[]) => tests.filter((test) => !setAside.some(({ name }) => name === test));
  // A step before the runner may build the code that the tests load.
  const before = steps.slice(0, runner).map((step) => `${step} && `).join("");
  const line = steps.map(sifted).join(" && ");
  return {
    language,
    folder,
    command: line === found.steps.join(" && ") ? there + found.command : start(line),
    typeCheck: found.typeCheck && there + found.typeCheck,
    narrowings: (narrow ? [...new Set(["", before])] : []).map((first) => (tests) =>
      start(first + sifted(narrow!(kept(tests))))
    ),
    failuresIn: (output) => sieve ? failuresIn(sieve, output) : [],
    adjusted: (adjustment) => suiteOf(language, path, folder, found, adjustment),
  };
}

const DETECTORS: Record<Language, (path: string, files: string[]) => Found | string | null> = {
  javascript: (path, files) => npmCommand(path) ?? denoCommand(path) ?? unscriptedCommand(files),
  python: pythonCommand,
  go: (_path, files) => files.includes("go.mod") ? "go test ./..." : null,
  rust(path) {
    const manifest = readIfThere(join(path, "Cargo.toml"));
    return manifest === null ? null : `cargo test -q${/^\[workspace\]/m.test(manifest) ? " --workspace" : ""}`;
  },
};

function denoCommand(path: string): string | null {
  const config = readIfThere(join(path, "deno.json")) ?? readIfThere(join(path, "deno.jsonc"));
  if (config === null) return null;
  const task = config.match(/"test"\s*:\s*"((?:[^"\\]|\\.)*)"/)?.[1];
  if (task === undefined) return "deno test -A";
  return /^deno test\b[^;|&\\]*$/.test(task) ? task : "deno task test";
}

function unscriptedCommand(files: string[]): string | null {
  if (
    BUN_FILES.some((name) => files.includes(name)) && files.some((file) => /[._](?:test|spec)\.[jt]sx?$/.test(file))
  ) {
    return "bun test";
  }
  return files.includes("package.json") && files.some((file) => /\.test\.[cm]?js$/.test(file)) ? "node --test" : null;
}

function pythonCommand(path: string, files: string[]): string | null {
  const tests = files.filter((file) => file.endsWith(".py") && isTestFile(file));
  if (tests.length === 0) return null;
  const usesPytest = files.some((file) => /(?:^|\/)conftest\.py$/.test(file)) ||
    [...PYTEST_SETTINGS, ...tests].some((file) =>
      /\bpytest\b|^(?:async )?def test/m.test(readIfThere(join(path, file)) ?? "")
    );
  if (usesPytest) return withoutPytestCov("python3 -m pytest -q", path);
  // Discovery does not look into a folder that is no package.
  const folder = ["tests", "test"].find((name) => tests.some((file) => file.startsWith(`${name}/`)));
  return `python3 -m unittest${folder && !files.includes(`${folder}/__init__.py`) ? ` discover -s ${folder}` : ""}`;
}

/** A branch that aborts lowers the coverage, and would seem to be caught by its threshold. */
function withoutPytestCov(command: string, path: string): string {
  if (runnerOf(command)?.name !== "pytest" || !isPlain(command)) return command;
  const options = PYTEST_SETTINGS.map((file) =>
    readIfThere(join(path, file))?.replace(/#.*/g, "").match(
      /\baddopts\s*=\s*(?:\[[^\]]*|("""|''')[^]*?\1|.*(?:\r?\n[ \t]+.*)*)/,
    )?.[0]
  );
  return /--cov\b/.test([command, ...options].join()) ? `${command} --no-cov` : command;
}

/** The files below a folder, relative to it. */
function filesIn(folder: string, files: string[]): string[] {
  if (folder === ".") return files;
  return files.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1));
}
