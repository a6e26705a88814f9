/** The first step of a campaign: choosing what to dream about. It writes nothing. */
import { unlessRefused, UserError } from "../../errors.ts";
import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";
import { slugOf } from "../../format/claim.ts";
import type { DreamCategory } from "../../format/vocabulary.ts";
import { currentBranch } from "../../git/refs.ts";
import { uncommittedFiles } from "../../git/survey.ts";
import { Memo } from "../../memo.ts";
import type { Project } from "../../notes/project.ts";
import { listDreams, type ListedDream } from "../archive/list.ts";
import { namespaceOf } from "../archive/namespace.ts";
import { traitsOf } from "../dreamers/traits.ts";
import { type Change, changeSince } from "./change.ts";
import { chooseChildren, chooseFiles, chooseTasks, type Chosen } from "./choose.ts";
import { headToDreamOn } from "./head.ts";
import { attemptsOf, categoryOf, parentNamed } from "./past.ts";
import { gatherFacts, locateAt } from "./facts.ts";
import { functionsAt } from "./functions.ts";
import type { Attempt, Choice, Plan, PlannedTask, Skipped } from "./types.ts";

export { backgroundOf } from "./background.ts";
export type { Plan, PlannedTask, Skipped } from "./types.ts";

export interface PlanOptions {
  agent: string;
  /** How many tasks; or every file, for a dreamer that takes whole files. */
  count: number | "files";
  /** A folder, a file or `file::Symbol`, from the shadow's root. */
  scope?: string;
  /** A revision, to plan only for the lines that differ from it. */
  since?: string;
  category?: DreamCategory;
  from?: string;
  accepts?(file: string): boolean;
  /** The tasks start together, so none can build on another of them. */
  allAtOnce?: boolean;
  /** Tasks that are being dreamt elsewhere just now. */
  underWay?: Pick<PlannedTask, "id" | "target" | "category" | "sweep">[];
}

export async function planDreams(project: Project, options: PlanOptions): Promise<Plan> {
  const { shadow } = project;
  const head = await headToDreamOn(project);
  const change = options.since === undefined ? undefined : await changeSince(project, options.since, head);
  const base = change?.base ?? head;
  const namespace = namespaceOf(shadow);
  const [dreams, branch, dirty] = await Promise.all([
    listDreams(project),
    currentBranch(shadow.root),
    change ? [] : uncommittedFiles(shadow.root),
  ]);
  const { choices, skipped } = options.from === undefined
    ? await chooseAfresh(project, options, dreams, base, change)
    : await chooseFrom(project, options, dreams);
  const amended = await askPlugins(project, options.agent, nameTasks(choices), { base, skipped });
  const tasks = await withBases(project, amended.flatMap((task) => aimed(task, options, change)), {
    dreams,
    base,
    skipped,
  });
  if (change && tasks.length === 0) {
    const reason = `They are in no code, outside the tests, that ${options.agent} can work on.`;
    skipped.push({
      target: `The changes since ${options.since}`,
      reason: change.lines.size > 0 ? reason : "There are none.",
    });
  }

  const files = new Set(tasks.map(({ target }) => target.file));
  const stale = dirty.filter((file) => files.has(file));
  if (stale.length > 0) {
    const more = stale.length > 1 ? ` and ${stale.length - 1} more` : "";
    project.warn(`Dreams start from your last commit, and do not see your uncommitted changes to ${stale[0]}${more}.`);
  }
  return { namespace, base, branch, tasks, skipped };
}

/** Tells a task what the user aimed it at. One that a plugin added outside the change is left out. */
function aimed(task: Named, { scope = "" }: PlanOptions, change?: Change): Named[] {
  const { file } = task.target;
  if (!change) return [parseAnchor(scope).file === file ? { ...task, aimed: true } : task];
  const lines = change.lines.get(file);
  return lines ? [{ ...task, aimed: true, change: { since: change.since, lines } }] : [];
}

async function chooseAfresh(
  project: Project,
  options: PlanOptions,
  dreams: ListedDream[],
  base: string,
  change?: Change,
): Promise<Chosen> {
  const { count, scope, accepts, underWay = [], allAtOnce } = options;
  const [{ files, aim }, past] = await Promise.all([
    gatherFacts(project, { base, scope, accepts, only: change?.lines }),
    // A dream on a whole file says nothing of what one on a function would find, nor the other way round.
    attemptsOf(project, dreams.filter(({ agent }) => traitsOf(agent).takesWholeFiles === (count === "files")), base),
  ]);
  if (aim && accepts && !accepts(aim.file)) {
    throw new UserError(`${options.agent} cannot work on ${aim.file}; choose another file, or another --agent.`);
  }
  const current = underWay.flatMap(({ id, category, target, sweep = [] }): Attempt[] => {
    const attempt = { id, category, target, verdict: "useful", fertile: false, depth: 0 } as const;
    return [attempt, ...sweep.slice(1).map((anchor) => ({ ...attempt, target: parseAnchor(anchor), swept: true }))];
  });
  const parsed = new Memo<ReturnType<typeof functionsAt>>(Infinity);
  const functionsOf = (file: string) =>
    parsed.get(file, "", () => functionsAt(project, base, file, change?.lines.get(file)));
  const { category = change && count !== "files" ? "bug hunting" : undefined } = options;
  // A change is looked at afresh, and no dream on it builds on another.
  const history = change
    ? { isChange: true, allAtOnce: true, attempts: [] }
    : { allAtOnce, attempts: [...current, ...past] };
  const input = { files, aim, category, functionsOf, ...history };
  return await (count === "files" ? chooseFiles(input) : chooseTasks(input, count));
}

async function chooseFrom(project: Project, options: PlanOptions, dreams: ListedDream[]): Promise<Chosen> {
  const { agent, from, count, scope, category } = options;
  if (count === "files") throw new UserError(`${agent} builds on no other dream; give --from with another --agent.`);
  const parent = await parentNamed(project, dreams, from!);
  const wanted = scope ?? parent.targets[0];
  if (!wanted) throw new UserError(`Dream ${parent.id} names no target; give a file with --scope.`);
  const target = await locateAt(project, parent.base, parseAnchor(wanted));
  return {
    choices: chooseChildren({ id: parent.id, target, category: categoryOf(parent) }, count, category),
    skipped: [],
  };
}

type Named = Omit<PlannedTask, "base">;

function nameTasks(choices: Choice[]): Named[] {
  const ids = new Map(choices.map((choice) => [choice, newId(choice.target)]));
  return choices.map((choice) => {
    const { parent } = choice;
    return {
      id: ids.get(choice)!,
      ...choice,
      parent: parent && typeof parent === "object" ? ids.get(parent)! : parent,
    };
  });
}

/** The random end keeps apart campaigns that start in the same second, on one machine or on many. */
function newId({ file, symbol }: Anchor): string {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "").replace("T", "-");
  const words = symbol?.replace(/(?<=[a-z])(?=[A-Z])/g, " ") ??
    file.replace(/\.\w+$/, "").split("/").slice(-2).join(" ");
  return `${time}-${slugOf(words, 4)}-${crypto.randomUUID().slice(0, 6)}`;
}

/** A task that plugins leave as it is keeps its id, so that its children still find it. */
async function askPlugins(
  project: Project,
  agent: string,
  tasks: Named[],
  { base, skipped }: { base: string; skipped: Skipped[] },
): Promise<Named[]> {
  if (!project.plugins.has("planDreams")) return tasks;
  const offered = tasks.map(({ id: _, sweep: __, ...task }) => ({ ...task, target: printAnchor(task.target) }));
  const ids = new Map(offered.map(({ target, category }, index) => [`${category} ${target}`, tasks[index].id]));
  const amended: Named[] = [];
  const answer = await project.plugins.sequence("planDreams", offered, { agent });
  for (const { target: name, category, reason, parent = null } of answer) {
    const id = ids.get(`${category} ${name}`);
    const anchor = parseAnchor(name);
    ids.delete(`${category} ${name}`);
    const target = id ? anchor : await locateAt(project, base, anchor).catch(unlessRefused(null));
    const sweep = tasks.find((task) => task.id === id)?.sweep;
    if (target) amended.push({ id: id ?? newId(target), category, target, ...sweep && { sweep }, reason, parent });
    else skipped.push({ target: name, reason: "A plugin planned it, but it is not in the committed code." });
  }
  return amended;
}

/** Gives each task the user's commit at the root of its chain. One whose parent cannot be built on is skipped. */
async function withBases(
  project: Project,
  named: Named[],
  { dreams, base, skipped }: { dreams: ListedDream[]; base: string; skipped: Skipped[] },
): Promise<PlannedTask[]> {
  const tasks = new Map<string, PlannedTask>();
  for (const task of named) {
    try {
      const parent = task.parent && (tasks.get(task.parent) ?? await parentNamed(project, dreams, task.parent));
      tasks.set(task.id, { ...task, ...parent ? { parent: parent.id, base: parent.base } : { parent: null, base } });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      skipped.push({ target: printAnchor(task.target), reason: error.message });
    }
  }
  return [...tasks.values()];
}
