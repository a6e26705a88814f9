import { operationUnderWay } from "../../git/refs.ts";
import { Context } from "../../ops/core/context.ts";
import follow from "../../ops/follow_code.ts";
import renameFiles from "../../ops/rename_files.ts";
import type { Display } from "../display.ts";
import type { ServedShadow } from "../served_shadow.ts";

/** The editor has renamed files or folders, and their shadows follow. Paths are absolute. */
export async function followRenames(display: Display, renames: { from: string; to: string }[]): Promise<void> {
  for (const [served, here] of Map.groupBy(renames, ({ from }) => display.workspace.shadowOf(from))) {
    const context = Context.within(await served.project, "person");
    await renameFiles.run(context, { from: here.map(({ from }) => from), to: here.map(({ to }) => to) });
    await display.refresh(served);
  }
}

/** Code has been saved in other places, and its notes follow. Each pair of anchors is from where to where. */
export async function followCode(display: Display, served: ServedShadow, moves: [string, string][]): Promise<void> {
  const { editor, workspace } = display;
  // Git would not go on with a rebase past the changed files.
  if (served.shadow.git && operationUnderWay(served.shadow.git)) return;
  const context = Context.within(await served.project, "person");
  const { value } = await follow.run(context, { from: moves.map(([from]) => from), to: moves.map(([, to]) => to) });
  if (!value.message) return;
  for (const keys of workspace.documentsIn(served).flatMap(({ dismissed, repeated }) => [dismissed, repeated])) {
    for (const [was, is] of value.ids) if (keys.has(was)) keys.add(is);
  }
  editor.say(editor.brief(value.message));
  await display.refresh(served);
}
