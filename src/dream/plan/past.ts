/** What earlier dreams mean for a plan. */
import { UserError } from "../../errors.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { DREAM_CATEGORIES, isOneOf } from "../../format/vocabulary.ts";
import { mergeBase } from "../../git/commit.ts";
import { isObjectId } from "../../git/run.ts";
import type { Project } from "../../notes/project.ts";
import { dreamBranches, lineageOf, type ListedDream } from "../archive/list.ts";
import { traitsOf } from "../dreamers/traits.ts";
import type { Attempt } from "./types.ts";

export const categoryOf = ({ category }: ListedDream) =>
  isOneOf(DREAM_CATEGORIES, category) ? category : "investigation";

/** The dreams' attempts on files that have not changed since, newest first. ShadowFrog's dreams name no commit, so all of them count. */
export async function attemptsOf(project: Project, dreams: ListedDream[], head: string): Promise<Attempt[]> {
  const { past, shadow } = project;
  const parents = new Set(dreams.map(({ parent }) => parent));
  const local = new Set((await dreamBranches(shadow)).filter(({ remote }) => !remote).map(({ id }) => id));
  const attempts = dreams.toReversed().flatMap((dream) => {
    const { id, verdict, base, tip, reconciled } = dream;
    const depth = lineageOf(id, dreams).length - 1;
    // A branch that someone else pushed is not run unasked before the user has taken it in.
    const fertile = verdict === "useful" && !parents.has(id) && Boolean(tip && base) && (reconciled || local.has(id));
    return dream.targets.map(parseAnchor).map(async (target, index) => {
      const [then, now] = await Promise.all([past.idAt(base ?? head, target.file), past.idAt(head, target.file)]);
      const attempt = { id, target, category: categoryOf(dream), verdict, depth, fertile: fertile && index === 0 };
      const swept = index > 0 && dream.agent !== null && !traitsOf(dream.agent).takesWholeFiles;
      return now !== null && then === now ? [{ ...attempt, swept }] : [];
    });
  });
  return (await Promise.all(attempts)).flat();
}

/** A dream that another can start from, with the user's commit at the root of its chain. */
export async function parentNamed(
  project: Project,
  dreams: ListedDream[],
  name: string,
): Promise<ListedDream & { tip: string; base: string }> {
  const dream = dreams.find(({ id, branch }) => id === name || branch === name);
  if (!dream) {
    throw new UserError(`No finished dream is called ${JSON.stringify(name)}; \`shadow-ls dream list\` shows them.`);
  }
  const { id, tip, agent, branch } = dream;
  if (traitsOf(agent).breaksCode) {
    throw new UserError(`The branch of dream ${id} holds code that ${agent} broke on purpose; build on another dream.`);
  }
  if (!tip) throw new UserError(`The branch ${branch} is gone; fetch it, or build on another dream.`);
  const base = isObjectId(dream.base) ? dream.base : await mergeBase(project.shadow.root, tip, "HEAD");
  if (!base) throw new UserError(`Dream ${id} shares no commit with this branch; build on another dream.`);
  return { ...dream, tip, base };
}
