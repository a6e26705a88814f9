/** Finds the shadow of an event, and loads no more than its answer needs: most files have no notes. */
import { userFolder } from "../environment.ts";
import { UserError } from "../errors.ts";
import { readIfThere, realPathOf } from "../files.ts";
import { CONFIG_PATH, isSafePath, shadowPathOf } from "../format/paths.ts";
import { parseShadowFile } from "../format/shadow_file.ts";
import { headOf } from "../git/folders.ts";
import { lazy } from "../lazy.ts";
import { Links } from "../store/links.ts";
import { Shadow } from "../store/shadow.ts";
import { knownMoves } from "../upkeep/pending/look.ts";
import { type Moves, sendersTo } from "../upkeep/update/moves.ts";
import type { Answer } from "../agents/agent.ts";
import type { HookEvent } from "./event.ts";
import { Session } from "./session.ts";
import type { FileEdit, FileRead, Placed, Visit } from "./types.ts";

const starting = () => lazy<typeof import("./start.ts")>("./start.ts", import.meta);
const reading = () => lazy<typeof import("./read.ts")>("./read.ts", import.meta);
const moving = () => lazy<typeof import("./moves.ts")>("./moves.ts", import.meta);
const editing = () => lazy<typeof import("./edit.ts")>("./edit.ts", import.meta);

export async function respond(event: HookEvent): Promise<Answer | null> {
  if (event.kind === "start") {
    const shadow = Shadow.around(event.cwd, event.cwd);
    return shadow.exists() ? await (await starting()).greet(visitTo(shadow, event, 1), event.forgot) : null;
  }
  const answers = event.kind === "read"
    ? await inEachShadow(event, event.reads, answerRead)
    : await inEachShadow(event, event.edits, (visit, edits) => {
      if (event.kind === "edited") return takeWaiting(visit.session);
      return answerEdit(visit, edits, event);
    });
  if (answers.length === 0) return null;
  return { text: answers.map(({ text }) => text).join("\n"), deny: answers.some(({ deny }) => deny) };
}

/** Those of an event's files that are under a shadow. */
export function placed<T extends { path: string }>(items: T[], cwd: string): Placed<T>[] {
  return items.flatMap((item) => {
    const path = realPathOf(item.path, cwd);
    const shadow = Shadow.around(path, path);
    const file = shadow.relative(path);
    return shadow.exists() && file && isSafePath(file) ? [{ ...item, shadow, file }] : [];
  });
}

/** One patch may reach into packages that have a shadow each. */
async function inEachShadow<T extends { path: string }>(
  event: HookEvent,
  items: T[],
  answer: (visit: Visit, items: Placed<T>[]) => Promise<Answer | null>,
): Promise<Answer[]> {
  const groups = [...Map.groupBy(placed(items, event.cwd), ({ shadow }) => shadow.root).values()];
  const answers = groups.map((group) => answer(visitTo(group[0].shadow, event, groups.length), group));
  return (await Promise.all(answers)).filter((answer) => answer !== null);
}

function visitTo(shadow: Shadow, { session, cwd, pluginsUntil }: HookEvent, shares: number): Visit {
  return {
    shadow,
    links: new Links(shadow, true),
    session: new Session(shadow, session),
    cwd: realPathOf(cwd),
    pluginsUntil,
    shares,
  };
}

async function answerRead(visit: Visit, reads: Placed<FileRead>[]): Promise<Answer | null> {
  await visit.links.prepare();
  const moves = await movesFor(visit, reads);
  const noted = reads.filter(({ file }) => mayHaveNotes(visit, moves, file));
  return noted.length > 0 ? await (await reading()).afterRead(visit, moves, noted) : null;
}

async function answerEdit(visit: Visit, edits: Placed<FileEdit>[], { readsAfterEdit }: HookEvent) {
  await visit.links.prepare();
  const moves = await movesFor(visit, edits);
  const noted = mayHavePlugins(visit.shadow) ? edits : edits.filter(({ file }) => mayHaveNotes(visit, moves, file));
  const reminder = await remind(visit);
  const plain = reminder ? { text: reminder, deny: false } : null;
  const answer = (noted.length > 0 && await (await editing()).beforeEdit(visit, moves, noted, reminder)) || plain;
  if (!answer || answer.deny || !readsAfterEdit) return answer;
  await visit.session.tell((told) => told.waiting = answer.text);
  return null;
}

/** Where the next `update` would move notes. No code is read unless a file with notes has changed since the last look. */
async function movesFor(visit: Visit, items: Placed<object>[]): Promise<Moves> {
  const files = items.map(({ file }) => file);
  return knownMoves(visit.shadow, visit.links, files) ?? await (await moving()).findMoves(visit, files);
}

function mayHaveNotes({ shadow, links }: Visit, moves: Moves, file: string): boolean {
  if (links.into(file).length > 0 || sendersTo(moves, file).length > 0) return true;
  try {
    const { sections, backPointers } = parseShadowFile(shadow.read(shadowPathOf(file)) ?? "");
    return backPointers.length > 0 || sections.some(({ entries }) => entries.length > 0);
  } catch (error) {
    // One unreadable shadow file must not hide the notes on the rest of a patch.
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** A plugin may guard a file that has no notes. */
function mayHavePlugins(shadow: Shadow): boolean {
  const files = [`${userFolder("config")}/config.json`, `${shadow.folder}/${CONFIG_PATH}`];
  return files.some((file) => readIfThere(file)?.includes('"plugins"'));
}

/** How far the shadow is behind, if HEAD has moved since the session last heard. */
async function remind({ shadow, session }: Visit): Promise<string> {
  const heard = session.peek().head;
  // A failure of git must not cost the edit its notes.
  const head = shadow.git && await headOf(shadow.git).catch(() => heard);
  if (head === heard) return "";
  const reminder = heard === undefined ? "" : await (await starting()).lagReminder(shadow);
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
