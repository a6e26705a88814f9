/** `setup` with no target: finds the user's editors and agents, shows what it would set up, and asks. */
import { installedAgents } from "../../agents/installed.ts";
import { UserError } from "../../errors.ts";
import { findOnPath } from "../../programs.ts";
import { Shadow } from "../../store/shadow.ts";
import { plural } from "../../text.ts";
import type { CliContext } from "../context.ts";
import { paint, plain, print, warn } from "../terminal.ts";
import { askForDreamer, dreamerAdvice } from "./dreamer.ts";
import { pick } from "./question.ts";
import type { SetupOptions, SetupResult } from "./target.ts";
import { setUpTarget, TARGETS } from "./targets.ts";

const EDITORS = { neovim: ["nvim"], helix: ["hx", "helix"] };

interface Step extends SetupResult {
  target: string;
  /** Why it cannot be set up. The others go on without it. */
  problem?: string;
}

export async function setUpWhatIsFound(context: CliContext, options: SetupOptions, yes: boolean): Promise<number> {
  const say = (lines: string[]) => context.json || lines.length === 0 || print(lines.join("\n"));
  const here = Shadow.around(".", ".");
  const isProject = here.git !== null || here.exists();
  const editors = Object.entries(EDITORS).filter(([, programs]) => programs.some(findOnPath)).map(([name]) => name);
  const agents = installedAgents();
  const run = async (target: string, dryRun: boolean): Promise<Step> => {
    try {
      return { target, ...await setUpTarget(context, target, { ...options, dryRun }) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(`${target} cannot be set up: ${error.message}`);
      return { target, changes: [], notes: [], problem: error.message };
    }
  };

  const planned = await Promise.all([...editors, ...isProject ? agents : []].map((target) => run(target, true)));
  say(planned.flatMap(describePlan));
  const pending = planned.filter(({ changes }) => changes.length > 0).map(({ target }) => target);
  const asks = !yes && !options.dryRun && !context.json && Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
  const applies = asks || (yes && !options.dryRun);
  const chosen = !applies ? [] : asks ? await askForTargets(pending) : pending;
  const done: Step[] = [];
  for (const target of chosen) done.push(await run(target, false));
  say(done.filter(({ problem }) => !problem).flatMap(({ target, notes }) => [`Set up ${target}.`, ...indented(notes)]));
  const dreamer = asks ? await askForDreamer(here) : null;

  const notes = [
    editors.length + agents.length === 0 &&
    `No editor or agent that setup knows is on PATH. \`shadow-ls setup NAME\` sets up one of ${TARGETS.join(", ")}.`,
    !isProject && agents.length > 0 && `Run this again in a repository, to set up ${agents.join(", ")} there.`,
    !applies && pending.length > 0 && "Nothing was changed; `shadow-ls setup --yes` sets all of this up.",
    dreamer ?? await dreamerAdvice(here),
    isProject && !here.exists() && "This repository has no shadow yet; `shadow-ls init` or a first dream starts one.",
  ].filter((note) => typeof note === "string");
  const targets = planned.map((step) =>
    done.find(({ target }) => target === step.target) ?? (applies ? { ...step, changes: [] } : step)
  );
  const changes = targets.flatMap((step) => step.changes);
  context.report({ target: null, dryRun: !applies, targets, changes, notes }, () => notes.map(plain));
  return targets.some(({ problem }) => problem) ? 2 : 0;
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${plain(line)}`);
}

function describePlan({ target, changes, problem }: Step): string[] {
  if (problem) return [];
  const name = paint("bold", target);
  if (changes.length === 0) return [`Found ${name}, which is set up.`];
  const skills = changes.filter(({ file }) => file.endsWith("/SKILL.md"));
  const files = changes.filter((change) => !skills.includes(change))
    .map(({ file, action }) => `${action.slice(0, -1)} ${file}`);
  const folder = skills[0]?.file.split("/").slice(0, -2).join("/");
  const summary = folder ? [`write ${plural(skills.length, "skill")} in ${folder}/`] : [];
  return [`Found ${name}. Setting it up would:`, ...indented([...files, ...summary])];
}

async function askForTargets(pending: string[]): Promise<string[]> {
  if (pending.length === 0) return [];
  const question = `Set up ${pending.join(", ")}? [y/N${pending.length > 1 ? ", or the names that you want" : ""}]`;
  return await pick(question, (answer) => {
    if (/^(?:no?)?$/.test(answer)) return [];
    const names = /^y(?:es)?$/.test(answer) ? pending : [...new Set(answer.split(/[\s,]+/).filter(Boolean))];
    return names.every((name) => pending.includes(name)) ? names : undefined;
  }) ?? [];
}
