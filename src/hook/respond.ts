/** Finds the shadow of an event, and loads no more than its answer needs: most files have no notes. */
import { knownFixes } from "../code/fixes/stored.ts";
import { userFolder } from "../environment.ts";
import { messageOf, UserError } from "../errors.ts";
import { readIfThere, realPathOf } from "../files.ts";
import { CONFIG_PATH, isSafePath, shadowPathOf } from "../format/paths.ts";
import { parseShadowFile } from "../format/shadow_file.ts";
import { headOf } from "../git/folders.ts";
import { lazy } from "../lazy.ts";
import { Referrers } from "../store/referrers.ts";
import { Shadow } from "../store/shadow.ts";
import { knownMoves } from "../upkeep/pending/look.ts";
import { type Moves, sendersTo } from "../upkeep/update/moves.ts";
import type { Answer } from "../agents/agent.ts";
import type { HookEvent } from "./event.ts";
import { backToParent, compacting, delegated, delegating, noticeCompaction } from "./memory.ts";
import { mayAddCall } from "./may_call.ts";
import { Session } from "./session.ts";
import type { FileChange, FileEdit, FileRead, Placed, Visit } from "./types.ts";

const starting = () => lazy<typeof import("./start.ts")>("./start.ts", import.meta);
const reading = () => lazy<typeof import("./read.ts")>("./read.ts", import.meta);
const moving = () => lazy<typeof import("./moves.ts")>("./moves.ts", import.meta);
const turning = () => lazy<typeof import("./turn.ts")>("./turn.ts", import.meta);
const prompting = () => lazy<typeof import("./prompt.ts")>("./prompt.ts", import.meta);
const stopping = () => lazy<typeof import("./stop.ts")>("./stop.ts", import.meta);
const editing = () => lazy<typeof import("./edit.ts")>("./edit.ts", import.meta);

export async function respond(event: HookEvent): Promise<Answer | null> {
  switch (event.kind) {
    case "read":
      return await inEachShadow(event, event.reads, answerRead);
    case "edit":
      return await inEachShadow(event, event.edits, (visit, edits) => answerEdit(visit, edits, event));
    case "edited":
      return await inEachShadow(event, event.edits, ({ session }) => takeWaiting(session));
  }
  const shadow = Shadow.around(event.cwd, event.cwd);
  if (!isServed(shadow)) return null;
  const visit = await visitTo(shadow, event, 1);
  switch (event.kind) {
    case "start":
      return (await Promise.all([greet(visit, event.forgot), event.isMidTurn || beginTurn(visit)]))[0];
    case "prompt":
      return (await Promise.all([answerPrompt(visit, event.prompt), beginTurn(visit)]))[0];
    case "stop":
      return isDream() ? null : await inEachShadow(event, await (await turning()).changesOfTurn(visit), answerStop);
    case "compacting":
      await compacting(visit.session, event.perhaps, event.transcript);
      return null;
    default:
      await visit.session.tell(event.kind === "delegating" ? delegating : delegated);
      return null;
  }
}

function joined(given: (Answer | null)[]): Answer | null {
  const answers = given.filter((answer) => answer !== null);
  if (answers.length === 0) return null;
  return { text: answers.map(({ text }) => text).join("\n"), deny: answers.some(({ deny }) => deny) };
}

/** The user's links count in every repository. Reading the settings properly would slow each call where there is none. */
function isServed(shadow: Shadow): boolean {
  if (shadow.exists()) return true;
  return shadow.git !== null && (readIfThere(`${userFolder("config")}/config.json`)?.includes('"links"') ?? false);
}

/** A dream's edits are an experiment, which leaves the user's notes as they are. */
function isDream(): boolean {
  return Deno.env.has("SHADOW_DREAM_TASK");
}

async function greet(visit: Visit, forgot: boolean): Promise<Answer | null> {
  return await (await starting()).greet(visit, forgot);
}

/** A failure costs only the word at the turn's end. */
async function beginTurn(visit: Visit): Promise<void> {
  await (await turning()).beginTurn(visit).catch((error) =>
    visit.warn(`this turn's changes will not be checked: ${messageOf(error)}`)
  );
}

async function answerPrompt(visit: Visit, prompt: string): Promise<Answer | null> {
  const { session } = visit;
  if (session.peek().parent) await session.tell(backToParent);
  const { lostGreeting } = session.peek();
  const share = { ...visit, shares: lostGreeting ? 2 : 1 };
  return joined([
    lostGreeting ? await greet(share, false) : null,
    await (await prompting()).afterPrompt(share, prompt),
  ]);
}

async function answerStop(visit: Visit, changes: Placed<FileChange>[]): Promise<Answer | null> {
  await visit.referrers.prepare();
  return await (await stopping()).beforeStop(visit, await movesFor(visit, changes), changes);
}

/** The files under a shadow that an event reads or edits. */
export function filesOf(event: HookEvent): Placed<object>[] {
  return placed<{ path: string }>("reads" in event ? event.reads : "edits" in event ? event.edits : [], event.cwd);
}

function placed<T extends { path: string }>(items: T[], cwd: string): Placed<T>[] {
  return items.flatMap((item) => {
    const path = realPathOf(item.path, cwd);
    const shadow = Shadow.around(path, path);
    const file = shadow.relative(path);
    return isServed(shadow) && file && isSafePath(file) ? [{ ...item, shadow, file }] : [];
  });
}

/** One patch may reach into packages that have a shadow each. */
async function inEachShadow<T extends { path: string }>(
  event: HookEvent,
  items: T[],
  answer: (visit: Visit, items: Placed<T>[]) => Promise<Answer | null>,
): Promise<Answer | null> {
  const groups = [...Map.groupBy(placed(items, event.cwd), ({ shadow }) => shadow.root).values()];
  const answers = groups.map(async (group) => answer(await visitTo(group[0].shadow, event, groups.length), group));
  return joined(await Promise.all(answers));
}

async function visitTo(shadow: Shadow, event: HookEvent, shares: number): Promise<Visit> {
  const { cwd, pluginsUntil, transcript, warn } = event;
  const session = new Session(shadow, event.session, event.until);
  if (transcript) await noticeCompaction(session, transcript);
  const referrers = new Referrers(shadow, true);
  return { shadow, referrers, session, cwd: realPathOf(cwd), pluginsUntil, warn, shares };
}

async function answerRead(visit: Visit, reads: Placed<FileRead>[]): Promise<Answer | null> {
  await visit.referrers.prepare();
  const moves = await movesFor(visit, reads);
  const noted = reads.filter(({ file }) => mayHaveNotes(visit, moves, file));
  return noted.length > 0 ? await (await reading()).afterRead(visit, moves, noted) : null;
}

async function answerEdit(visit: Visit, edits: Placed<FileEdit>[], { readsAfterEdit }: HookEvent) {
  await visit.referrers.prepare();
  const moves = await movesFor(visit, edits);
  const noted = mayHavePlugins(visit.shadow) || edits.some(({ file }) => knownFixes(visit.shadow, file).length > 0) ||
      edits.some(mayAddCall)
    ? edits
    : edits.filter(({ file }) => mayHaveNotes(visit, moves, file));
  const reminder = await remind(visit);
  const plain = reminder ? { text: reminder, deny: false } : null;
  const answer = (noted.length > 0 && await (await editing()).beforeEdit(visit, moves, noted, reminder)) || plain;
  const isHeld = answer?.deny ?? false;
  if (isHeld || visit.session.peek().awaitsRetry) await visit.session.tell((told) => told.awaitsRetry = isHeld);
  if (!answer || isHeld || !readsAfterEdit) return answer;
  await visit.session.tell((told) => told.waiting = answer.text);
  return null;
}

/** Where the next `update` would move notes. No code is read unless a file with notes has changed since the last look. */
async function movesFor(visit: Visit, items: Placed<object>[]): Promise<Moves> {
  const files = items.map(({ file }) => file);
  return knownMoves(visit.shadow, visit.referrers, files) ?? await (await moving()).findMoves(visit, files);
}

function mayHaveNotes({ shadow, referrers }: Visit, moves: Moves, file: string): boolean {
  if (referrers.into(file).length > 0 || sendersTo(moves, file).length > 0) return true;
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
