/** Calls an operation for the user of an editor, and shows its answer. */
import { oneLine } from "../../format/claim.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { type Answer, joinLines, type Style } from "../../ops/core/answer.ts";
import { Context } from "../../ops/core/context.ts";
import type { Fields, Input } from "../../ops/core/input.ts";
import type { Operation } from "../../ops/core/operation.ts";
import { loadOperation } from "../../ops/core/table.ts";
import { withSettings } from "../advice.ts";
import { type Call, showPage } from "./call.ts";

const STYLE: Style = {
  paint: (_, text) => text,
  notes: (notes) =>
    joinLines(notes.map((note) => `  ${SHADOW_FOLDER}/${note.path}:${note.line + 1}: ${oneLine(note.text)}`)),
  command: (words) => `\`shadow-ls ${words}\``,
};

export async function perform<In extends Fields, Out extends Answer>(
  call: Call,
  operation: Operation<In, Out>,
  input: Input<In>,
): Promise<Out["value"]> {
  const { session, editor, served, project, file } = call;
  const { doing, canStop } = operation.editor ?? {};
  const stop = new AbortController();
  const shown = doing === undefined ? null : editor.progress(doing, canStop ? () => stop.abort() : undefined);
  await using context = new Context({
    actor: "person",
    cwd: project.shadow.root,
    project,
    near: file ?? undefined,
    warn: project.warn,
    progress: (what, done, total) => total ? shown?.count(done ?? 0, total) : shown?.report(what),
    signal: () => AbortSignal.any([stop.signal, session.leaving]),
  });
  const answer = await operation.run(context, input).finally(() => shown?.end());
  await session.refresh(served);
  await show(call, answer);
  return answer.value;
}

/** Says the first line, and opens a page where there is more. */
async function show(call: Call, answer: Answer): Promise<void> {
  const { editor, document, name } = call;
  const words = joinLines(await (answer.message ?? answer.text)(STYLE)).trim();
  const text = answer.failed || name === "dreams" ? withSettings(words) : words;
  const [first, ...more] = text.split("\n");
  if ("note" in answer) {
    const reload = editor.name === "helix" && document?.shadowPath ? " (:reload shows it)" : "";
    const message = first.replace(": ", `${reload}: `);
    if (name !== "forget") return editor.say(editor.brief(message));
    return offerToUndo(call, message, answer.note as Note);
  }
  if (more.length > 0) await showPage(call, `${name === "run" ? "plugin" : name}.txt`, text);
  editor.say(more.length > 0 ? editor.brief(first) : first);
}

/** Neovim would stop until a question is answered. */
function offerToUndo(call: Call, message: string, { id }: Note): void {
  const { session, editor } = call;
  if (!editor.isVsCode) {
    return editor.say(editor.brief(message, editor.name === "shadow.nvim" ? " (:Shadow undo)" : " (shadow.undo)"));
  }
  editor.suggest(editor.brief(message), "Undo").then(async (answer) => {
    const project = await call.served.project;
    if (answer) await session.writing(perform({ ...call, project, name: "undo" }, await loadOperation("undo"), { id }));
  }).catch((error) => editor.fail(error));
}
