import { LAYOUTS } from "../agents/mod.ts";
import { GitError, messageOf, UserError } from "../errors.ts";
import { readIfThere } from "../files.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { installedDreamers } from "../agents/installed.ts";
import { findOnPath } from "../programs.ts";
import { BUILT_IN } from "../dream/dreamers/traits.ts";
import { openSandbox } from "../dream/machine/sandbox.ts";
import { readConfig } from "../git/config.ts";
import { isPartialClone, shallowCommits } from "../git/folders.ts";
import { gitVersion, isTooOld, OLDEST_GIT, tryHistory, tryRepository } from "../git/health.ts";
import { tryPromisor } from "../git/partial.ts";
import { packagingWarnings } from "../check/packaging.ts";
import { openProject } from "../notes/project.ts";
import { NoteFiles } from "../notes/stored.ts";
import { NoteIndex } from "../search/index.ts";
import { checkedModel } from "../search/meaning/install.ts";
import { isMeaningWanted } from "../search/meaning/model.ts";
import { Vectors } from "../search/meaning/vectors.ts";
import type { Shadow } from "../store/shadow.ts";
import { outline } from "../symbols/mod.ts";
import { plural } from "../text.ts";
import { LAUNCHER } from "../installation.ts";
import { configPath } from "./setup/editor_file.ts";

/** `missing` is for a part that one can do without; `error` is for what stops the main job. */
export interface Check {
  name: string;
  status: "ok" | "missing" | "warning" | "error";
  message: string;
}

type Answer = [Check["status"], string];

const CHECKS: Record<string, (shadow: Shadow) => Answer | Promise<Answer>> = {
  "git": checkGit,
  "symbols": checkSymbols,
  "shadow": checkShadow,
  "settings": checkSettings,
  "packaging": checkPackaging,
  "merges": checkMerges,
  "path": checkPath,
  "neovim": () => checkEditor("neovim", ["nvim"], `${Deno.env.get("NVIM_APPNAME") || "nvim"}/plugin/shadow-ls.lua`),
  "helix": () => checkEditor("helix", ["hx", "helix"], "helix/languages.toml"),
  "sandbox": checkSandbox,
  "dreamers": checkDreamers,
  "hooks": checkHooks,
  "search": checkSearch,
};

export function runChecks(shadow: Shadow): Promise<Check[]> {
  return Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => {
      const [status, message] = await Promise.try(check, shadow).catch((error): Answer =>
        error instanceof GitError && name !== "git"
          ? ["missing", "not checked, since git fails"]
          : ["error", messageOf(error)]
      );
      return { name, status, message };
    }),
  );
}

/** What the default dream needs, which includes a run of the tests. */
export async function runDreamChecks(shadow: Shadow, signal: AbortSignal): Promise<Check[]> {
  const [{ rehearse }, { describeAwaitedTrust }] = await Promise.all([
    import("../dream/mutate/rehearsal.ts"),
    import("../dream/campaign/request.ts"),
  ]);
  const checks: Check[] = [];
  const warn = (message: string) => void checks.push({ name: "dream", status: "warning", message });
  const project = await openProject(shadow, { warn });
  try {
    const awaited = describeAwaitedTrust(project);
    if (awaited) warn(awaited);
    const verdicts = await rehearse(project, signal);
    return [...checks, ...verdicts.map((verdict) => ({ name: "tests", ...verdict }))];
  } catch (error) {
    if (signal.aborted || !(error instanceof UserError)) throw error;
    return [...checks, { name: "dream", status: "error", message: error.message }];
  } finally {
    await project.close();
  }
}

async function checkGit({ root, git }: Shadow): Promise<Answer> {
  if (!findOnPath("git")) {
    return [
      "warning",
      "git is not on PATH; dreams and --since need it, and so do `update` and the freshness of some notes.",
    ];
  }
  const version = await gitVersion(root);
  if (isTooOld(version)) return ["error", `${version} is too old; install git ${OLDEST_GIT} or later.`];
  if (!git) return ["warning", `${root} is in no git repository; dreams and --since need one.`];
  await tryRepository(git);
  const isPartial = isPartialClone(root);
  const unreachable = isPartial ? await tryPromisor(root).catch(messageOf) : await tryHistory(root);
  if (unreachable) {
    return [
      "warning",
      `This partial clone cannot reach its remote, so some notes have unknown freshness: ${unreachable}`,
    ];
  }
  if (shallowCommits(git).length > 0) {
    return ["warning", "This clone is shallow, so some notes have unknown freshness; run `git fetch --unshallow`."];
  }
  return [
    "ok",
    isPartial ? `${version}; this partial clone fetches old versions of files when notes need them` : version,
  ];
}

async function checkSymbols(): Promise<Answer> {
  const { symbols } = await outline("trial.py", "def trial(): pass\n");
  return symbols.length === 1
    ? ["ok", `tree-sitter runs on Deno ${Deno.version.deno}`]
    : ["error", "tree-sitter finds no symbols; install shadow-ls again."];
}

function checkShadow(shadow: Shadow): Answer {
  if (!shadow.exists()) {
    return ["missing", `There is no ${SHADOW_FOLDER}/ in ${shadow.root} yet; the first note makes it.`];
  }
  const reader = new NoteFiles(shadow);
  const files = shadow.notePaths().map((path) => reader.read(path));
  const broken = files.filter(({ problems }) => problems.length > 0).length;
  if (broken > 0) {
    return ["warning", `${plural(broken, "shadow file")} cannot be read whole; \`shadow-ls check\` says where.`];
  }
  return ["ok", `${plural(files.flatMap(({ notes }) => notes).length, "note")} in ${shadow.folder}`];
}

async function checkSettings(shadow: Shadow): Promise<Answer> {
  const warnings: string[] = [];
  const project = await openProject(shadow, { warn: (message) => warnings.push(message) });
  await project.plugins.working();
  await project.close();
  if (project.awaitsTrust) return ["warning", "This repository's plugins or commands wait for `shadow-ls trust`."];
  return warnings.length > 0 ? ["warning", warnings.join(" ")] : ["ok", "valid"];
}

async function checkPackaging(shadow: Shadow): Promise<Answer> {
  const warnings = await packagingWarnings(shadow);
  return warnings.length > 0
    ? ["warning", warnings.join(" ")]
    : ["ok", "neither cargo nor npm would publish the shadow"];
}

async function checkMerges({ root, git }: Shadow): Promise<Answer> {
  if (git && await readConfig(root, "merge.shadow.driver")) return ["ok", "git merges notes one by one"];
  return ["missing", "Two branches' notes on one symbol may conflict; run `shadow-ls setup git`."];
}

function checkPath(): Answer {
  const found = findOnPath("shadow-ls");
  return found
    ? ["ok", found]
    : ["missing", `shadow-ls is not on PATH, where agents' hooks look for it; link ${LAUNCHER} there.`];
}

function checkEditor(name: string, programs: string[], file: string): Answer {
  if (!programs.some(findOnPath)) return ["missing", "not on PATH"];
  if (readIfThere(configPath(file))?.includes("shadow-ls")) return ["ok", `set up in ${configPath(file)}`];
  return ["missing", `It is installed; unless you have set it up by hand, run \`shadow-ls setup ${name}\`.`];
}

async function checkSandbox(): Promise<Answer> {
  let warning = "";
  const { name } = await openSandbox("auto", (message) => warning = message);
  return warning ? ["warning", warning] : ["ok", name];
}

function checkDreamers(): Answer {
  return ["ok", [...BUILT_IN.keys(), ...installedDreamers()].join(", ")];
}

function checkHooks({ root }: Shadow): Answer {
  const hooked = Object.entries(LAYOUTS).filter(([, { hooksFile }]) =>
    readIfThere(`${root}/${hooksFile}`)?.includes("shadow-ls hook")
  );
  if (hooked.length > 0) return ["ok", hooked.map(([agent]) => agent).join(", ")];
  return ["missing", `No coding agent is warned here; run \`shadow-ls setup ${Object.keys(LAYOUTS).join("|")}\`.`];
}

async function checkSearch(shadow: Shadow): Promise<Answer> {
  if (!isMeaningWanted()) return ["missing", "Search compares only words; `shadow-ls setup search` adds meaning."];
  try {
    const model = await checkedModel();
    const vectors = new Vectors(shadow, model);
    vectors.load();
    const notes = NoteIndex.use({ shadow, files: new NoteFiles(shadow) }, (index) => index.list());
    const read = notes.length - vectors.lacking(notes).length;
    return ["ok", `by meaning, with ${model.name}, which has read ${read} of ${plural(notes.length, "note")}`];
  } catch (error) {
    return ["warning", `Search compares only words, since ${messageOf(error)}; run \`shadow-ls setup search\`.`];
  }
}
