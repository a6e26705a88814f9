/** Commands that change what is shown, and nothing that is stored. */
import { UserError } from "../../errors.ts";
import { resolveSymbol } from "../../format/anchor.ts";
import { INDEX_PATH, SHADOW_FOLDER, shadowPathOf } from "../../format/paths.ts";
import { parseShadowFile } from "../../format/shadow_file.ts";
import { findNote, notesAt } from "../../notes/find.ts";
import { guardKey } from "../document.ts";
import { anchorOf, type Call } from "./call.ts";

export async function open(call: Call): Promise<void> {
  const { project, file, argument: { id } } = call;
  const { shadow } = project;
  if (id !== undefined) return await openEntry(call, await findNote(project, id, file ?? undefined));
  if (file === null && shadow.info(INDEX_PATH)) return await openEntry(call, { path: INDEX_PATH, line: 0 });
  const anchor = await anchorOf(call);
  const path = shadowPathOf(anchor.file);
  const text = shadow.read(path);
  const symbols = (await project.sources.get(anchor.file)?.outline())?.symbols ?? [];
  const section = parseShadowFile(text ?? "").sections.find(({ symbol }) =>
    symbol !== null && anchor.symbol !== null && resolveSymbol(symbols, symbol)[0]?.name === anchor.symbol
  );
  // A symbol with no notes of its own may be named by one that is kept elsewhere.
  const [elsewhere] = section?.entries.length || (text && anchor.symbol === null) ? [] : await notesAt(project, anchor);
  if (elsewhere) return await openEntry(call, elsewhere);
  if (text === null) throw new UserError(`${file} has no notes yet; record one first.`);
  await openEntry(call, { path, line: section?.start ?? 0 });
}

export function openEntry(
  { session, editor, served }: Call,
  { path, line }: { path: string; line: number },
): Promise<void> {
  return editor.open(session.workspace.uriOf(served, `${SHADOW_FOLDER}/${path}`), { line });
}

/** One warning by its id; else those at a position, or failing that in the file; with no file, in every open one. */
export async function dismiss({ session, editor, document, argument }: Call): Promise<{ dismissed: number }> {
  const { uri, id, position } = argument;
  const documents = uri === undefined ? [...session.workspace.documents.values()] : document ? [document] : [];
  let dismissed = 0;
  for (const each of documents) {
    const view = await each.view();
    if (!view) continue;
    const near = each.guardsIn(view, position);
    const keys = (near.length > 0 ? near : each.guardsIn(view)).map(guardKey);
    const chosen = keys.filter((key) => id === undefined || key === id);
    for (const key of chosen) each.dismissed.add(key);
    dismissed += chosen.length;
    if (chosen.length > 0) await session.display.publisher.publish(each);
  }
  editor.say(dismissed > 0 ? "Dismissed, until the file is closed." : "There is no edit warning to dismiss.");
  return { dismissed };
}
