import { AGENT_PROGRAMS } from "../../agents/mod.ts";
import { traitsOf } from "../../dream/dreamers/traits.ts";
import { describeFix, filesOf, readyFixOf } from "../../dream/fix/apply.ts";
import { fixOf } from "../../dream/fix/run.ts";
import { type ReadyFix, readyFixes } from "../../dream/fix/ready.ts";
import { whyUnfixable } from "../../dream/fix/subject.ts";
import { UserError } from "../../errors.ts";
import { readIfThere } from "../../files.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import fixNotes from "../../ops/fix.ts";
import apply from "../../ops/fix_apply.ts";
import { type Call, showPage } from "./call.ts";
import { chooseNote } from "./choose.ts";
import { perform } from "./perform.ts";

/** Has the agent fix a note, unless a fix is waiting already, and shows the diff. */
export async function fix(call: Call): Promise<object | null> {
  const { project, editor } = call;
  const note = await chooseNote(call, "fix", (note) => !whyUnfixable(note));
  if (!note) return null;
  const [waiting] = whyUnfixable(note) ? [] : await readyFixes(project, [note.id]);
  const value = waiting
    ? { fixes: [fixOf(note, "accepted", waiting)] }
    : await perform(call, fixNotes, { ids: [note.id], agent: await agentFor(call) });
  if (value.fixes[0].outcome !== "accepted") return value;
  const ready = waiting ?? await readyFixOf(project, note);
  await showPage(call, "fix.diff", await describeFix(project, ready));
  // Neovim's question would cover the diff, and allow no scrolling until it is answered.
  const hasPlugin = editor.name === "shadow.nvim";
  if (editor.canAsk && !hasPlugin && editor.name !== "neovim") {
    offerToApply(call, note, ready).catch((error) => editor.fail(error));
  } else editor.say(`To take it, use ${hasPlugin ? ":Shadow apply, or " : ""}the note's code action.`);
  return value;
}

/** The user is asked where the settings name no coding agent. With no answer, the operation says what to set. */
async function agentFor({ project, editor, argument: { agent } }: Call): Promise<string | undefined> {
  if (agent || !editor.canAsk || traitsOf(project.settings.dream.agent).usesModel) return agent;
  return await editor.ask("Which agent should fix it? That spends tokens.", Object.keys(AGENT_PROGRAMS), String);
}

async function offerToApply(call: Call, note: Note, ready: ReadyFix): Promise<void> {
  const answer = await call.editor.suggest(`Apply this fix? ${ready.title}`, "Apply", "Not now");
  if (answer === "Apply") await applyTo(call, note, ready);
}

/** With no id: the only fix that is waiting, or else that of a note at the cursor. */
export async function applyFix(call: Call): Promise<object | null> {
  const { project, argument: { id } } = call;
  const waiting = id === undefined ? await readyFixes(project) : [];
  const note = waiting.length === 1
    ? await findNote(project, waiting[0].id)
    : await chooseNote(call, "take a waiting fix for", (note) => waiting.some((fix) => fix.id === note.id));
  return note && await applyTo(call, note, await readyFixOf(project, note));
}

async function applyTo(call: Call, note: Note, ready: ReadyFix): Promise<object> {
  const { project, editor, served: { shadow } } = call;
  const unsaved = (await filesOf(project, ready)).map((path) => shadow.relative(path)).find((file) => {
    const [shown, saved] = [file && project.sources.get(file)?.text, readIfThere(`${shadow.root}/${file}`)];
    return shown && saved && shown.replace(/\r/g, "").trim() !== saved.replace(/\r/g, "").trim();
  });
  if (unsaved) throw new UserError(`${unsaved} has unsaved changes; save them, and apply the fix again.`);
  const value = await perform(call, apply, { id: note.id });
  if (editor.name === "helix") editor.say("Applied, and not committed; :reload-all shows it.");
  return value;
}
