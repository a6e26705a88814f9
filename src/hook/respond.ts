/** Finds the shadow of an event, and loads no more than its answer needs: most files have no notes. */
import { realPathOf } from "../files.ts";
import { isSafePath } from "../format/paths.ts";
import { headOf } from "../git/folders.ts";
import { lazy } from "../lazy.ts";
import { openProject, type Project } from "../knowledge/project.ts";
import { storedAbout } from "../knowledge/notes.ts";
import { Shadow } from "../store/shadow.ts";
import type { Answer } from "./agents.ts";
import type { HookEvent } from "./event.ts";
import { Session } from "./session.ts";

/** One event's business with one shadow. */
export interface Visit {
  project: Project;
  session: Session;
  cwd: string;
  maxChars: number;
}

/** With its path as anchors name it. */
export type Placed<T> = T & { file: string };

const start = () => lazy<typeof import("./start.ts")>("./start.ts", import.meta);
const reading = () => lazy<typeof import("./read.ts")>("./read.ts", import.meta);
const editing = () => lazy<typeof import("./edit.ts")>("./edit.ts", import.meta);

export async function respond(event: HookEvent): Promise<Answer | null> {
  if (event.kind === "start") {
    const shadow = Shadow.around(event.cwd, event.cwd);
    return shadow.exists() ? await (await start()).greet(await visit(shadow, event, 1), event.forgot) : null;
  }
  const answers = event.kind === "read"
    ? await inEachShadow(event, event.reads, async (visit, reads) => {
      const noted = reads.filter(({ file }) => storedAbout(visit.project, file).length > 0);
      return noted.length > 0 ? await (await reading()).afterRead(visit, noted) : null;
    })
    : await inEachShadow(event, event.edits, async (visit, edits) => {
      if (event.kind === "edited") return await takeWaiting(visit.session);
      const { project } = visit, reminder = await remind(visit);
      const noted = edits.filter(({ file }) => project.plugins.has("beforeEdit") || storedAbout(project, file).length);
      const answer = noted.length > 0
        ? await (await editing()).beforeEdit(visit, noted, reminder)
        : reminder && { text: reminder, deny: false };
      if (!answer || answer.deny || event.agent !== "gemini") return answer || null;
      // Gemini drops context that comes before a tool.
      await visit.session.tell((told) => told.waiting = answer.text);
      return null;
    });
  if (answers.length === 0) return null;
  return { text: answers.map(({ text }) => text).join("\n"), deny: answers.some(({ deny }) => deny) };
}

/** One patch may reach into packages that have a shadow each. */
async function inEachShadow<T extends { path: string }>(
  event: HookEvent,
  items: T[],
  answer: (visit: Visit, items: Placed<T>[]) => Promise<Answer | null>,
): Promise<Answer[]> {
  const placed = items.flatMap((item) => {
    const path = realPathOf(item.path, event.cwd), shadow = Shadow.around(path, path), file = shadow.relative(path);
    return shadow.exists() && file && isSafePath(file) ? [{ ...item, shadow, file }] : [];
  });
  const groups = [...Map.groupBy(placed, ({ shadow }) => shadow.root).values()];
  const answers = groups.map(async (group) => answer(await visit(group[0].shadow, event, groups.length), group));
  return (await Promise.all(answers)).filter((answer) => answer !== null);
}

async function visit(shadow: Shadow, { session, cwd }: HookEvent, shares: number): Promise<Visit> {
  const project = await openProject(shadow, { interactive: true });
  const maxChars = Math.floor((project.settings.hook.maxChars + 1) / shares) - 1;
  return { project, session: new Session(shadow, session), cwd: realPathOf(cwd), maxChars };
}

/** How far the shadow is behind, if HEAD has moved since the session last heard. */
async function remind({ project, session }: Visit): Promise<string> {
  const { git } = project.shadow, heard = session.peek().head, head = git && await headOf(git);
  if (head === heard) return "";
  const reminder = heard === undefined ? "" : await (await start()).describeLag(project);
  return await session.tell((told) => {
    const isNews = told.head !== head;
    told.head = head;
    return isNews && reminder ? `shadow-ls: ${reminder}` : "";
  });
}

async function takeWaiting(session: Session): Promise<Answer | null> {
  const text = session.peek().waiting && await session.tell((told) => {
    const { waiting } = told;
    delete told.waiting;
    return waiting;
  });
  return text ? { text, deny: false } : null;
}
