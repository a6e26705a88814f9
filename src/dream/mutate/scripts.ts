/** Reads the `test` script of a package.json as the plain commands that it stands for. */
import { join } from "node:path";
import { readIfThere } from "../../files.ts";
import { quote } from "../../text.ts";
import { entryAt } from "../machine/paths.ts";
import { runnerOf, withoutCoverage } from "./runners.ts";

/** A command, with the plain commands that it stands for. */
export interface Found {
  command: string;
  steps: string[];
  typeCheck?: string;
  /** The steps for `Adjustment.bare`. */
  bare?: string[];
}

type Scripts = Record<string, string | undefined>;

/** A linter objects to how a mutant is written, which says nothing of what the tests check. */
const LINTER =
  /^(?:(?:npx|bunx|yarn|pnpm)(?: exec| run)? )?(?:eslint|standard|xo|prettier|biome|oxlint|jshint|tslint|deno (?:lint|fmt))\b/;
const LINT_SCRIPT = /^(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?lint\b/;
const BUILD = /\b(?:build|compile|tsc|tshy|tsup|tsdown|unbuild|babel|rollup|esbuild|swc|webpack)\b/;
/** It needs the network, and is no test. */
const AUDIT = /^(?:npx )?(?:npm|pnpm|yarn)(?:@.*)? audit\b/;
const TYPE_CHECKER = /^(?:(?:npx|bunx|yarn|pnpm)(?: exec| run)? )?(?:tsc|tsgo|vue-tsc)\b/;
const VITEST_TYPES = /^vitest\b[^;|]* --typecheck(?: [^;|]*)?$/;
const RUNS_A_SCRIPT = /^(?:npm|pnpm|yarn|bun(?= run )) (?:run(?:-script)? )?([\w:.-]+)$/;
const RUNS_SCRIPTS = /^(?:npm-run-all2?|run-[sp]) ([\w:.*"' -]+)$/;
const RUNS_MATCHING = /^pnpm run ["']?\/(.+)\/["']?$/;
const ORDERING =
  /^(?:-[splnc]|--(?:serial|sequential|parallel|print-label|print-name|continue-on-error|aggregate-output))$/;
const QUIETLY = / (?:-s|-q|--silent|--quiet|--if-present)(?= |$)/g;
export const BUN_FILES = ["bun.lock", "bun.lockb", "bunfig.toml"];

const usesPnp = (path: string) => [".pnp.cjs", ".pnp.js"].some((name) => entryAt(join(path, name)));

/** A command that runs a line of a script, with the programs of the package in `path`. */
export function withPrograms(line: string, path: string): string {
  return usesPnp(path) ? `yarn exec ${quote(line)}` : `PATH="$PWD/node_modules/.bin:$PATH" && ${line}`;
}

export function npmCommand(path: string): Found | null {
  const scripts = scriptsIn(path);
  if (!scripts.test || scripts.test.includes("no test specified")) return null;
  const all = stepsOf("npm test", scripts).flatMap((step) =>
    VITEST_TYPES.test(step)
      ? ["", " --typecheck.only --passWithNoTests"].map((flag) => step.replace(" --typecheck", flag))
      : step
  );
  const checks = all.filter((step) => isTypeCheck(step, path));
  const steps = all.filter((step) =>
    ![LINTER, LINT_SCRIPT, AUDIT].some((kind) => kind.test(step)) && !checks.includes(step)
  )
    .map((step) => /^vitest\b/.test(step) ? withoutCoverage(step) : step);
  if (steps.length === 0) return null;
  // A user of Bun may have no npm, and npm refuses a project whose `devEngines` name another manager.
  const avoidsNpm = BUN_FILES.some((name) => entryAt(join(path, name))) || "devEngines" in manifestIn(path);
  const asScript = (steps: string[]) =>
    avoidsNpm || usesPnp(path) ? withPrograms(steps.join(" && "), path) : `npm exec -c ${quote(steps.join(" && "))}`;
  return {
    command: steps.join() !== all.join() || avoidsNpm ? asScript(steps) : usesPnp(path) ? "yarn test" : "npm test",
    steps,
    typeCheck: checks.length > 0 ? asScript(checks) : undefined,
    bare: bareSteps(steps, path),
  };
}

/** The steps that test, with what builds their code. Where a tool starts the runner, that is the one installed. */
function bareSteps(steps: string[], path: string): string[] | undefined {
  const last = steps.findLastIndex(runnerOf);
  if (last >= 0) {
    return steps.filter((step, at) => runnerOf(step) || /test|spec/.test(step) || at < last && BUILD.test(step))
      .map(withoutCoverage);
  }
  const installed = ["vitest run", "jest", "mocha"].filter((step) =>
    entryAt(join(path, "node_modules/.bin", step.split(" ")[0]))
  );
  // The packages of a workspace may have tests that this runner would miss.
  const isWorkspace = "workspaces" in manifestIn(path) ||
    /^packages:/m.test(readIfThere(join(path, "pnpm-workspace.yaml")) ?? "");
  return installed.length === 1 && !isWorkspace ? installed.map(withoutCoverage) : undefined;
}

function isTypeCheck(step: string, path: string): boolean {
  if (step.includes(" --typecheck.only")) return true;
  if (!TYPE_CHECKER.test(step)) return false;
  const config = step.match(/ (?:-p|--project) (\S+)/)?.[1] ?? "tsconfig.json";
  return step.includes("--noEmit") || /"noEmit"\s*:\s*true/.test(readIfThere(join(path, config)) ?? "");
}

function manifestIn(path: string): { scripts?: object } {
  try {
    return { ...JSON.parse(readIfThere(join(path, "package.json")) ?? "{}") };
  } catch {
    // A broken package.json counts as an empty one. npm reports what is wrong with it.
    return {};
  }
}

export function scriptsIn(path: string): Scripts {
  return Object.fromEntries(
    Object.entries(manifestIn(path).scripts ?? {}).filter(([, script]) => typeof script === "string"),
  );
}

/** The commands that are joined by `&&`, with package scripts written out. */
export function stepsOf(command: string, scripts: Scripts): string[] {
  return command.split("&&").map((step) => step.trim()).flatMap((step) => {
    const plain = step.replace(QUIETLY, "");
    const several = severalScripts(plain, Object.keys(scripts));
    if (several) return several.flatMap((name) => stepsOf(`npm run ${name}`, scripts));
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

/** The scripts that npm-run-all, or pnpm with a pattern, would run. Null for any other step, or one that says more. */
function severalScripts(step: string, names: string[]): string[] | null {
  const globs = step.match(RUNS_SCRIPTS)?.[1].split(/ +/).filter((word) => !ORDERING.test(word));
  const sources = globs?.map((glob) => {
    const parts = glob.replace(/^(["'])(.*)\1$/, "$2").split("**");
    return `^${parts.map((part) => part.split("*").map(RegExp.escape).join("[^:]*")).join(".*")}$`;
  }) ?? step.match(RUNS_MATCHING)?.slice(1) ?? [];
  try {
    const found = sources.map((source) => names.filter((name) => new RegExp(source).test(name)));
    return found.length > 0 && found.every(({ length }) => length > 0) ? [...new Set(found.flat())] : null;
  } catch {
    // pnpm reports a broken pattern.
    return null;
  }
}
